// Reads Backstory's own format for a shared session. No user sees this as an agent: a file names the one that did the work.
import { createHash } from "node:crypto";
import type { SessionEvent, Usage } from "../../model/events";
import { baseName, parentOf, slashed } from "../../model/paths";
import { SHARED_FORMAT, SHARED_SESSION_ID, SHARED_VERSION } from "../../model/shared-format";
import { SHARE_LEVELS } from "../../model/sharing";
import { present } from "../../model/text";
import type { ReaderOwner, LogFormat } from "../agent";
import { count, filled, type Json, objects, string } from "../json";
import type { Recorder } from "../recorder";
import { callFrom } from "./calls";
import { pullRequestFrom } from "./git-actions";
import { branchName, commitId, flag, label, matching, oneOf, optionalPathIn, required, whole } from "./values";

interface State {
  /** The folder that holds the file stands for the repository's root. */
  root: string;
  /** Absent until a valid header has been read. */
  header?: { sessionId: string; span: number[]; branch?: string };
  isRefused?: true;
  /** The names of the first files that it wrote, for a title. */
  written: string[];
  /** A prompt or a commit gives a better title. */
  hasTitle?: true;
}

const MESSAGES = [
  "prompt",
  "reply",
  "thinking",
  "command",
  "feedback",
  "compaction",
  "rewind",
  "interruption",
  "error",
] as const;
const NAMES_IN_TITLE = 3;

function readHeader(record: Json, state: State, out: Recorder): void {
  const version = required(record.format === SHARED_FORMAT ? whole(record.version) : undefined, "the header");
  if (version > SHARED_VERSION) {
    throw new Error(
      `shared by a newer Backstory, in version ${String(version)} of the format. ` +
        `This one reads up to version ${String(SHARED_VERSION)}. Update Backstory to read it`,
    );
  }
  const sessionId = required(matching(SHARED_SESSION_ID, record.session), "the session's id");
  Object.assign(out.meta, {
    sessionId,
    agent: required(matching(/^[a-z][a-z0-9-]{0,39}$/, record.agent), "the agent"),
    sharedLevel: required(oneOf(SHARE_LEVELS, record.level), "the level"),
    gitRoot: state.root,
    cwd: optionalPathIn(state.root, record.folder) ?? state.root,
    summary: label(record.title),
    commit: commitId(record.commit),
    links: objects(record.pullRequests).flatMap(pullRequestFrom),
  });
  out.time(record.start);
  out.time(record.end);
  state.header = { sessionId, span: [out.offset, out.length], branch: branchName(record.branch) };
}

/** A file cannot choose its events' identities, or it could pass another session's events off as copies of its own. */
const identityOf = (sessionId: string, id: string) =>
  createHash("sha256").update(`${sessionId}\n${id}`).digest("base64url").slice(0, 22);

const usageFrom = (record: Json, id: string, timestamp: string | undefined) =>
  present<Usage>({
    kind: "usage",
    id,
    timestamp,
    subagent: label(record.subagent),
    model: label(record.model),
    input: whole(record.input),
    cacheRead: whole(record.cacheRead),
    cacheWrite: whole(record.cacheWrite),
    cacheWriteHour: whole(record.cacheWriteHour),
    output: whole(record.output),
    costUsd: count(record.costUsd),
    isTotal: flag(record.isTotal),
    isFast: flag(record.isFast),
    isPartial: flag(record.isPartial),
  });

function eventFrom(record: Json, sessionId: string, root: string, out: Recorder): SessionEvent | undefined {
  const kind = oneOf(MESSAGES, record.type);
  if (!kind && record.type !== "call") return undefined;
  const id = identityOf(sessionId, required(label(record.id), "an event's id"));
  const common = present<Pick<SessionEvent, "id" | "timestamp" | "subagent">>({
    id,
    timestamp: out.time(record.time),
    subagent: label(record.subagent),
  });
  if (!kind) return callFrom(record, common, root);
  const text = required(string(record.text), "a message's text");
  if (kind === "reply" || kind === "thinking") return { ...common, kind, text, model: label(record.model) };
  return { ...common, kind, text };
}

function noteForTitle(event: SessionEvent, state: State): void {
  if (event.kind === "prompt" || event.kind === "command") state.hasTitle = true;
  if (event.kind !== "tool") return;
  if (event.gitActions?.some((action) => action.kind === "commit" && action.subject)) state.hasTitle = true;
  const names = event.files.flatMap(({ path, operation }) => (operation === "write" ? baseName(path) : []));
  state.written = [...new Set([...state.written, ...names])].slice(0, NAMES_IN_TITLE + 1);
}

function readRecord(record: Json, state: State, out: Recorder): void {
  if (state.isRefused) return;
  if (!state.header) {
    // Without a header that is understood, nothing after it can be.
    state.isRefused = true;
    readHeader(record, state, out);
    state.isRefused = undefined;
    return;
  }
  const { sessionId, span } = state.header;
  out.basis = span;
  if (record.type === "branch") out.meta.branch = required(branchName(record.name), "a branch's name");
  else if (record.type === "usage") {
    out.add(usageFrom(record, identityOf(sessionId, `\n${String(out.offset)}`), out.time(record.time)));
  } else {
    const event = eventFrom(record, sessionId, state.root, out);
    if (!event) {
      out.unknownType(record.type);
      return;
    }
    out.add(event);
    // The recorder guesses this from the last reply, but the file may lack the reply that was answered.
    if (event.kind === "prompt" || event.kind === "feedback") event.approves = filled(record.approves);
    noteForTitle(event, state);
  }
}

const format: LogFormat<State> = {
  name: SHARED_FORMAT,
  version: 1,
  listsShellAccesses: true,
  owns: () => false,
  recognises: ({ records }) => records[0]?.format === SHARED_FORMAT,
  start: ({ path }) => ({ root: parentOf(slashed(path)) ?? "/", written: [] }),
  record: readRecord,
  describe(_, meta, { header, written, hasTitle }) {
    meta.branch = header?.branch ?? meta.branch;
    if (hasTitle || written.length === 0) return;
    const more = written.length > NAMES_IN_TITLE ? " and more" : "";
    meta.summary ??= `Edits to ${written.slice(0, NAMES_IN_TITLE).join(", ")}${more}`;
  },
};

export const shared: ReaderOwner = { id: "shared", formats: [format] };
