import path from "node:path";
import type { Worktree } from "../../model/events";
import type { LogFormat } from "../agent";
import { count, filled, isoTime, type Json, object, objects } from "../json";
import { disk } from "../reading/bytes";
import type { Recorder } from "../recorder";
import { type Branches, isTurn, linkSubagent, readTurn, sidechainOf } from "./branches";
import { deliverEarlyResults, type EarlyResults, noteEarlyResults } from "./early-results";
import { idOf, type Envelope, readAssistant, readUser, readUserContent } from "./messages";
import { deliverQueued, type Queue, readQueueOperation } from "./queue";
import { unindexed } from "./unindexed";
import { readCostState } from "./usage";

interface State extends Branches {
  /** Set in a subagent's own file. */
  subagent?: string;
  /** The session's id is still to be taken from a record. */
  needsId: boolean;
  sawMessage: boolean;
  cwd?: string;
  aiTitle?: string;
  queue: Queue;
  earlyResults: EarlyResults;
  /** The worktree that the session has entered, until a call has carried it into the index. */
  worktree?: Worktree;
  /** Older titles, each with the record that it describes. It counts once that record turns up in this file. */
  waitingSummaries: [leaf: string, summary: string][];
}

const MOST_WAITING_SUMMARIES = 200;
const MOST_LINKS = 200;
const SUBAGENT_FILE = /(?:^|[\\/])([^\\/]+)[\\/]subagents[\\/](?:.*[\\/])?(?:agent-)?([^\\/]+)\.jsonl$/i;
const SESSION_FILE =
  /(?:[\\/]projects[\\/][^\\/]+[\\/][^\\/]+|[\\/][0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$/i;

/** Known, and of no use here. */
const BOOKKEEPING = new Set(
  (
    "file-history-snapshot file-history-delta agent-name agent-color agent-setting " +
    "bridge-session last-prompt tag mode permission-mode continued-in call-started tools-used atis-latch " +
    "api-request api-request-blob api-request-route api-request-shape attribution-snapshot content-replacement " +
    "derived-from memory-mode data-flow-records data-flow-incomplete"
  ).split(" "),
);

/** Ends the name of a session's earlier transcript, which the agent has set aside. */
const SET_ASIDE = /\.orphaned-[^\\/]*$/i;

const stemOf = (file: string) => path.basename(file).replace(/\.jsonl$/i, "");
/** Without `path.join`, since every command asks this of every transcript. */
const titleFile = (file: string) => `${file.replace(/\.jsonl$/i, "")}${path.sep}custom-title.json`;

/** The agent needs these to resume: a subagent's description, and output that was too long for the transcript. */
function keptWith(file: string): string[] {
  const own = path.join(path.dirname(file), stemOf(file));
  if (SUBAGENT_FILE.test(file)) return [`${own}.meta.json`];
  const results = path.join(own, "tool-results");
  return [titleFile(file), ...disk.namesIn(results).map((name) => path.join(results, name))];
}

function envelopeOf(
  record: Json,
  timestamp: string | undefined,
  subagent: string | undefined,
  { cwd }: State,
): Envelope {
  return { uuid: filled(object(record.forkedFrom).messageUuid ?? record.uuid), timestamp, subagent, cwd };
}

/** What every record of the conversation says about the session. */
function readEnvelope(record: Json, state: State, { meta }: Recorder): void {
  const sessionId = filled(record.sessionId);
  if (!state.sawMessage && record.message !== undefined) {
    state.sawMessage = true;
    if (record.isSidechain === true && state.subagent === undefined) {
      state.subagent = filled(record.agentId) ?? meta.sessionId;
      state.needsId = meta.isSubagent = true;
    }
  }
  if (state.needsId && sessionId) {
    meta.sessionId = sessionId;
    state.needsId = false;
  }
  const origin = filled(object(record.forkedFrom).sessionId ?? record.requestSessionId) ?? sessionId;
  if (origin !== undefined && origin !== meta.sessionId) meta.parentId = origin;
  state.cwd = filled(record.cwd) ?? state.cwd;
  meta.cwd ??= state.cwd;
  const branch = filled(record.gitBranch);
  if (branch && branch !== "HEAD") meta.branch = branch;
  if (record.entrypoint === "remote") meta.isRemote = true;
  if (state.waitingSummaries.length > 0) {
    meta.summary = state.waitingSummaries.findLast(([leaf]) => leaf === record.uuid)?.[1] ?? meta.summary;
  }
}

function readSummary(record: Json, state: State, out: Recorder): void {
  const leaf = filled(record.leafUuid);
  const summary = filled(record.summary);
  if (!leaf || !summary) return;
  if (out.sawEarlier("uuid", leaf)) out.meta.summary = summary;
  else state.waitingSummaries = [...state.waitingSummaries.slice(1 - MOST_WAITING_SUMMARIES), [leaf, summary]];
}

/** A pull request may be to another repository than the session's own, so its `prRepository` is not used. */
function readLink(record: Json, time: string | undefined, { meta }: Recorder): void {
  const number = count(record.prNumber);
  if (!number || !Number.isSafeInteger(number)) return;
  const url = filled(record.prUrl);
  const others = meta.links?.filter((link) => link.number !== number || link.url !== url) ?? [];
  meta.links = [...others.slice(1 - MOST_LINKS), { number, url, time }];
}

function readWorktree(record: Json, state: State): void {
  const { worktreePath, originalCwd } = object(record.worktreeSession);
  const root = filled(worktreePath);
  const namedIn = filled(originalCwd);
  if (root && namedIn) state.worktree = { root, namedIn };
}

/** The record that names a worktree is no event, so the next call stands for it. */
function handOnWorktree(record: Json, state: State, out: Recorder): void {
  if (!state.worktree) return;
  const block = objects(object(record.message).content).find(({ type }) => type === "tool_use");
  const call = out.amendCall(filled(block?.id) ?? "");
  if (!call) return;
  call.worktrees = [state.worktree];
  state.worktree = undefined;
}

function readSystem(record: Json, envelope: Envelope, out: Recorder): void {
  const { timestamp, subagent } = envelope;
  const id = idOf(envelope, out);
  if (record.subtype === "compact_boundary") {
    const before = count(object(record.compactMetadata).preTokens);
    const text = before ? `Conversation compacted at ${String(before)} tokens` : "Conversation compacted";
    out.add({ kind: "compaction", id, timestamp, subagent, text });
  } else if (record.subtype === "api_error") {
    const text = filled(object(record.error).message ?? record.content) ?? "A request to the model failed";
    out.add({ kind: "error", id, timestamp, subagent, text });
  } else if (record.subtype === "local_command" && filled(record.content)?.startsWith("<")) {
    readUserContent(record, record.content, envelope, out);
  }
}

function readAttachment(record: Json, envelope: Envelope, out: Recorder): void {
  const attachment = object(record.attachment);
  if (attachment.type === "queued_command") {
    const typed = attachment.commandMode === undefined || attachment.commandMode === "prompt";
    readUserContent(typed ? attachment : { isMeta: true }, attachment.prompt, envelope, out);
    return;
  }
  const text = objects(record.rendered).flatMap(({ content }) => filled(content) ?? []);
  readUserContent({ isMeta: true }, text.length > 0 ? text.join("\n\n") : undefined, envelope, out);
}

/** A subagent's record, echoed in its parent's file. Older versions keep it nowhere else. */
function readProgress(record: Json, timestamp: string | undefined, state: State, out: Recorder): void {
  const data = object(record.data);
  if (data.type !== "agent_progress") return;
  const inner = object(data.message);
  const parentCall = filled(record.parentToolUseID);
  const subagent = filled(data.agentId) ?? parentCall ?? "subagent";
  if (parentCall) linkSubagent(parentCall, subagent, state, out);
  const envelope = envelopeOf(inner, isoTime(inner.timestamp) ?? timestamp, subagent, state);
  if (inner.type === "assistant") readAssistant(inner, envelope, out);
  else if (inner.type === "user") readUser(inner, envelope, out);
}

function subagentOf(record: Json, state: State, out: Recorder): string | undefined {
  if (record.isSidechain !== true) return undefined;
  return filled(record.agentId) ?? sidechainOf(record, state, out) ?? "subagent";
}

const CONVERSATION = new Map([
  ["user", readUser],
  ["assistant", readAssistant],
  ["system", readSystem],
  ["attachment", readAttachment],
]);

export const transcriptFormat: LogFormat<State> = {
  name: "claude-code",
  version: 2,
  owns: (relative) => /\.jsonl$/i.test(relative),
  recognises: ({ records }) =>
    records.some(
      ({ type, message, leafUuid }) =>
        ((type === "user" || type === "assistant") && object(message).content !== undefined) ||
        (type === "summary" && leafUuid !== undefined) ||
        type === "file-history-snapshot",
    ),
  sideFiles: (file) => (SUBAGENT_FILE.test(file) ? [] : [titleFile(file)]),
  keptWith,
  unindexed,

  start({ path: file }, { meta }) {
    const [, parent, subagent] = SUBAGENT_FILE.exec(file) ?? [];
    meta.sessionId = parent ?? stemOf(file).replace(SET_ASIDE, "");
    if (subagent) meta.isSubagent = true;
    // A copy kept elsewhere under a name such as "full.jsonl" is known by the id in its records.
    const needsId = !subagent && !SESSION_FILE.test(file.replace(SET_ASIDE, ".jsonl"));
    return {
      subagent,
      needsId,
      sawMessage: false,
      waitingSummaries: [],
      prompts: [],
      sidechains: [],
      linked: [],
      queue: { waiting: [], handedOver: [] },
      earlyResults: [],
    };
  },

  record(record, state, out, source) {
    const { meta } = out;
    const timestamp = out.time(record.timestamp);
    const read = CONVERSATION.get(record.type as string);
    if (read || record.type === "progress") readEnvelope(record, state, out);
    if (read) {
      const envelope = envelopeOf(record, timestamp, state.subagent ?? subagentOf(record, state, out), state);
      // A version that records queued input as an attachment has said it all.
      if (object(record.attachment).type === "queued_command") state.queue.handedOver = [];
      if (read === readAssistant && envelope.subagent === undefined) deliverQueued(state.queue, out);
      if (read === readUser) noteEarlyResults(record, state.earlyResults, out);
      if (read === readUser && isTurn(record, envelope)) readTurn(record, envelope, state, out);
      else read(record, envelope, out);
      handOnWorktree(record, state, out);
      if (read === readAssistant && state.earlyResults.length > 0) {
        deliverEarlyResults(state.earlyResults, source, out, (result) => {
          readUser(result, envelopeOf(result, isoTime(result.timestamp), envelope.subagent, state), out);
        });
      }
    } else if (record.type === "progress") readProgress(record, timestamp, state, out);
    else if (record.type === "queue-operation") readQueueOperation(record, timestamp, state.queue, out);
    else if (record.type === "custom-title") meta.name = filled(record.customTitle);
    else if (record.type === "ai-title") state.aiTitle = filled(record.aiTitle);
    else if (record.type === "summary") readSummary(record, state, out);
    else if (record.type === "relocated") meta.resumeCwd = filled(record.relocatedCwd);
    else if (record.type === "worktree-state") readWorktree(record, state);
    else if (record.type === "pr-link") readLink(record, timestamp, out);
    else if (record.type === "cost-state") readCostState(record, out);
    else if (!BOOKKEEPING.has(record.type as string)) out.unknownType(record.type);
  },

  describe({ path: file, files }, meta, state) {
    meta.summary = state.aiTitle ?? meta.summary;
    if (!meta.isSubagent) meta.name ??= filled(object(files.sideJson(titleFile(file))).customTitle);
  },
};
