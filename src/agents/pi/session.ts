// A header, then entries that form a tree. An abandoned branch stays in the file, and its edits did happen.
import { baseName, isAbsolutePath, pathKey } from "../../model/paths";
import type { LogFormat } from "../agent";
import { count, filled, type Json, object, string } from "../json";
import { checkVersion } from "../reading/unread";
import { identity, type Recorder } from "../recorder";
import { contentOf } from "./content";
import { type Origin, readMessage, readUsage } from "./messages";

interface State {
  /** The folder that calls start from, and the record that names it. */
  folder?: { path: string; span: number[] };
  /** When the file was made. A fork's copied entries are older. */
  madeAt?: string;
  /** The entry before this one, and how many lines had been skipped by then. */
  previous?: { id: string; span: number[]; skippedLines: number };
}

const NEWEST_VERSION = 3;
const BOOKKEEPING = new Set<unknown>(["model_change", "thinking_level_change", "label", "custom", "context_edit"]);

const isHeader = ({ type, id, cwd }: Json) =>
  type === "session" && filled(id) !== undefined && string(cwd) !== undefined;

/** A file is named `<time>_<id>.jsonl`. */
export const idInName = (file: string) => baseName(file).replace(/^\d{4}-[\dTZ-]+_|\.jsonl$/gi, "");

function enter(folder: string, state: State, out: Recorder): void {
  state.folder = { path: folder, span: [out.offset, out.length] };
}

function readHeader(header: Json, state: State, out: Recorder): void {
  const { meta } = out;
  const parent = filled(header.parentSession ?? header.branchedFrom);
  checkVersion(out, header.version, NEWEST_VERSION);
  state.madeAt = out.time(header.timestamp);
  meta.sessionId = filled(header.id) ?? meta.sessionId;
  meta.parentId = parent && idInName(parent);
  meta.cwd = filled(header.cwd);
  if (meta.cwd) enter(meta.cwd, state, out);
}

/** The header keeps its folder when a session goes on in another, and a fork's names only its own. The prompt tells. */
function followFolder({ sections }: Json, { timestamp = "" }: Origin, state: State, out: Recorder): void {
  const folder = /^(?:<cwd>\n)?(.+)(?:\n<\/cwd>)?$/.exec(string(object(sections).cwd) ?? "")?.[1];
  if (!folder || !isAbsolutePath(folder) || pathKey(folder) === pathKey(state.folder?.path ?? "")) return;
  enter(folder, state, out);
  if (timestamp >= (state.madeAt ?? "")) out.meta.resumeCwd = folder;
}

/** An entry that does not follow the one before it starts a branch, unless a damaged line lies between them. */
function noteBranch(entry: Json, { id, timestamp }: Origin, state: State, out: Recorder): void {
  const { previous } = state;
  const { skippedLines } = out.stats;
  const entryId = filled(entry.id);
  if (entryId === undefined || entry.parentId === undefined || entryId === previous?.id) return;
  state.previous = { id: entryId, span: [out.offset, out.length], skippedLines };
  if (previous?.skippedLines !== skippedLines || entry.parentId === previous.id) return;
  out.add({ kind: "rewind", id: `${id}#rewind`, timestamp, text: "Conversation went on from another point" });
  // Reading the note back needs both entries.
  out.recorded.get(`${id}#rewind`)?.spans.unshift(...previous.span);
}

/** Entries of version 1 have no ids, and its forks keep only a message's own time. */
function identityOf(entry: Json, timestamp: string | undefined, { meta, offset }: Recorder): string {
  const entryId = filled(entry.id);
  if (entryId) return identity(entryId, timestamp ?? meta.sessionId);
  const message = object(entry.message);
  const kind = filled(message.role ?? entry.type) ?? "";
  return `${kind}@${count(message.timestamp) ?? timestamp ?? `${meta.sessionId ?? ""}:${offset}`}`;
}

function readEntry(entry: Json, state: State, out: Recorder): void {
  const { type } = entry;
  const message = object(entry.message);
  const timestamp = out.time(entry.timestamp) ?? out.time(message.timestamp);
  const origin: Origin = { id: identityOf(entry, timestamp, out), timestamp, cwd: state.folder?.path };
  const note = (kind: "compaction" | "context", text: string | undefined) => {
    if (text) out.add({ kind, id: origin.id, timestamp, text });
  };
  noteBranch(entry, origin, state, out);
  readUsage(entry, origin, out);

  if (type === "message" && message.role === "system") followFolder(message, origin, state, out);
  else if (type === "message") readMessage(message, origin, out);
  else if (type === "compaction") note("compaction", filled(entry.summary) ?? "Conversation compacted");
  else if (type === "branch_summary") note("context", filled(entry.summary));
  else if (type === "custom_message") note("context", contentOf(entry.content).text);
  else if (type === "session_info") out.meta.name = filled(entry.name);
  else if (type !== "usage" && !BOOKKEEPING.has(type)) out.unknownType(type);
}

export const sessionFormat: LogFormat<State> = {
  name: "pi",
  version: 1,
  // Extensions keep logs of their own further down.
  owns: (relative) => /^(?:[^/]+\/)?[^/]+\.jsonl$/i.test(relative),
  recognises: ({ records }) =>
    records.some((record) => isHeader(record) || object(record.message).role === "toolResult") &&
    // What `pi --mode json` prints begins with the same header.
    !records.some(({ type }) => type === "agent_start"),
  isSigned: ({ records }) => records.some(isHeader),

  start({ path: file }, { meta }) {
    meta.sessionId = idInName(file);
    return {};
  },

  record(record, state, out) {
    out.basis = state.folder?.span ?? [];
    if (record.type === "session") readHeader(record, state, out);
    else readEntry(record, state, out);
  },
};
