// A session is a log, but it is read whole: its first line is rewritten, and its tokens are in a file beside it.
import path from "node:path";
import type { Opening, Source, WholeFormat } from "../agent";
import { idOf } from "../claude-code/messages";
import { count, filled, type Json, object } from "../json";
import { readAllLines } from "../reading/rows";
import { checkVersion } from "../reading/unread";
import type { Recorder } from "../recorder";
import { modelNamed, readAssistant, readUser } from "./messages";

interface State {
  title?: string;
  subagent?: string;
  /** Of this file, also where it is a subagent's. */
  ownId: string;
}

const NEWEST_VERSION = 2;
const BOOKKEEPING = new Set<unknown>(["todo_state", "agent_turn_outcome", "session_end"]);
const NO_TITLE = /^(?:New Session|Generating title…)$/;

const settingsFile = (file: string) => `${file.replace(/\.jsonl$/i, "")}.settings.json`;

const hasHeader = ({ records }: Opening) =>
  records.some(
    ({ type, id, title, owner }) => type === "session_start" && filled(id) && (title ?? owner) !== undefined,
  );

function readHeader(header: Json, state: State, out: Recorder): void {
  const { meta } = out;
  checkVersion(out, header.version, NEWEST_VERSION);
  meta.sessionId = state.ownId = filled(header.id) ?? state.ownId;
  meta.cwd = filled(header.cwd);
  const caller = filled(header.callingSessionId);
  state.subagent = caller && filled(header.callingToolUseId);
  if (state.subagent) {
    Object.assign(meta, { sessionId: caller, isSubagent: true });
    return;
  }
  meta.parentId = filled(header.parent);
  state.title = filled(header.sessionTitle) ?? filled(header.title);
  if (header.isSessionTitleManuallySet === true) meta.name = state.title;
}

function readRecord(record: Json, state: State, out: Recorder): void {
  const { subagent } = state;
  const timestamp = out.time(record.timestamp);
  const envelope = { uuid: filled(record.id), timestamp, subagent, cwd: out.meta.cwd };
  const message = object(record.message);
  if (record.type === "session_start") readHeader(record, state, out);
  else if (record.type === "message") (message.role === "assistant" ? readAssistant : readUser)(message, envelope, out);
  else if (record.type === "compaction_state") {
    const text = filled(record.summaryText) ?? "Conversation compacted";
    out.add({ kind: "compaction", id: idOf(envelope, out), timestamp, subagent, text });
  } else if (!BOOKKEEPING.has(record.type)) out.unknownType(record.type);
}

/** Until it has made a title, the agent puts the start of the first prompt in its place. */
function madeTitle(title: string | undefined, out: Recorder): string | undefined {
  if (title === undefined || NO_TITLE.test(title)) return undefined;
  const bare = (text: string) => text.replace(/\s+|\.\.\.$|…$/g, "");
  const first = [...out.recorded.values()].find(({ event }) => event.kind === "prompt")?.event;
  return first?.kind === "prompt" && bare(first.text).startsWith(bare(title)) ? undefined : title;
}

/** `tokenUsage` is this file's own: it leaves out its subagents, and the history that a fork copied. */
function readSettings({ path: file, files }: Source, { ownId, subagent }: State, out: Recorder): void {
  const settings = object(files.sideJson(settingsFile(file)));
  const lastModel = modelNamed(settings.model);
  const { meta } = out;
  if (lastModel) meta.models ??= [lastModel];
  const tokens = object(settings.tokenUsage);
  if (!count(tokens.inputTokens) && !count(tokens.outputTokens)) return;
  out.add({
    kind: "usage",
    id: `factory-droid:${ownId}#usage`,
    timestamp: meta.endTime,
    subagent,
    // The sum is not split by model.
    model: meta.models?.length === 1 ? meta.models[0] : undefined,
    input: count(tokens.inputTokens),
    cacheRead: count(tokens.cacheReadTokens),
    cacheWrite: count(tokens.cacheCreationTokens),
    output: count(tokens.outputTokens),
    isTotal: true,
  });
}

export const sessionFormat: WholeFormat = {
  name: "factory-droid",
  version: 1,
  owns: (relative) => /\.jsonl$/i.test(relative),
  recognises: hasHeader,
  isSigned: hasHeader,
  isAppendOnly: () => true,
  sideFiles: (file) => [settingsFile(file)],

  read(source, out) {
    const state: State = { ownId: path.parse(source.path).name };
    out.meta.sessionId = state.ownId;
    readAllLines(source.path, source.files, out, (record) => {
      readRecord(record, state, out);
    });
    out.meta.summary = madeTitle(state.title, out);
    readSettings(source, state, out);
  },
};
