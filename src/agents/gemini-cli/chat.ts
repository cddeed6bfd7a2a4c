import path from "node:path";
import type { LogFormat, Source, WholeFormat } from "../agent";
import { filled, isObject, isoTime, type Json, object, objects, parseDocument } from "../json";
import type { Recorder } from "../recorder";
import { type Chat, readMessage } from "./messages";
import { ownProjectFiles, parentOf, projectFiles, recordedRoot, rootInOpening, rootWithHash } from "./project";

interface State extends Chat {
  projectHash?: string;
  /** The time of the latest message so far. */
  latest?: string;
}

function start({ path: file, files }: Source, { meta }: Recorder): State {
  const parent = parentOf(file);
  const root = recordedRoot(file, files);
  const stem = path.parse(file).name;
  meta.sessionId = parent ?? stem;
  meta.cwd = root;
  if (parent) meta.isSubagent = true;
  return { root, subagent: parent && stem };
}

function take(message: Json, state: State, out: Recorder): void {
  const time = isoTime(message.timestamp);
  if (time && time > (state.latest ?? "")) state.latest = time;
  out.meta.cwd ??= rootWithHash(state.projectHash, [message]);
  readMessage(message, state, out);
}

/** The header, or a later change to it. */
function readFields(fields: Json, state: State, out: Recorder): void {
  const { meta } = out;
  if (state.subagent === undefined) meta.sessionId = filled(fields.sessionId) ?? meta.sessionId;
  if (fields.kind === "subagent") {
    state.subagent ??= meta.sessionId;
    meta.isSubagent = true;
  }
  // A subagent's summary is its report.
  if (!meta.isSubagent) meta.summary = filled(fields.summary) ?? meta.summary;
  state.projectHash = filled(fields.projectHash) ?? state.projectHash;
  out.time(fields.startTime);
  out.time(fields.lastUpdated);
  // A new list repeats earlier messages, at times with their output masked. The first version is the true one.
  const known = state.latest ?? "";
  for (const message of objects(fields.messages)) {
    if ((isoTime(message.timestamp) ?? known) >= known) take(message, state, out);
  }
}

export const logFormat: LogFormat<State> = {
  name: "gemini-cli",
  version: 1,
  owns: (relative) => /\/chats\/.+\.jsonl$/i.test(relative),
  recognises: ({ records }) =>
    records.some(({ sessionId, projectHash, type }) => (filled(sessionId) && filled(projectHash)) ?? type === "gemini"),
  sideFiles: projectFiles,
  keptWith: ownProjectFiles,

  start(source, out) {
    const state = start(source, out);
    out.meta.cwd = state.root ??= rootInOpening(source.path, source.files);
    return state;
  },

  record(record, state, out) {
    const target = filled(record.$rewindTo);
    if (target) {
      const id = `${target}#rewind@${String(out.offset)}`;
      out.add({ kind: "rewind", id, subagent: state.subagent, text: "Conversation rewound" });
    } else if (record.id !== undefined) take(record, state, out);
    else if (isObject(record.$set)) readFields(record.$set, state, out);
    else if (record.sessionId !== undefined) readFields(record, state, out);
    // A patch brings earlier messages into line with what the model is sent next. It adds nothing that happened.
    else if (record.$patch === undefined) out.unknownType(record.type ?? Object.keys(record)[0]);
  },

  describe(source, meta, state) {
    if (state.root === undefined) meta.cwd = recordedRoot(source.path, source.files) ?? meta.cwd;
  },
};

const WITH_HEADER = /^\s*\{(?=[^{}]*"projectHash"\s*:)[^{}]*"messages"\s*:/;
/** A tool that has written the document anew may have sorted its fields, or kept only the messages. */
const MESSAGES_FIRST = /^\s*\{[^{}]*"messages"\s*:\s*\[/;
const BY_GEMINI = /"type"\s*:\s*"gemini"/;

export const documentFormat: WholeFormat = {
  name: "gemini-cli-document",
  version: 1,
  owns: (relative) => /\/chats\/.+\.json$/i.test(relative),
  recognises: ({ text }) =>
    (WITH_HEADER.test(text) || (MESSAGES_FIRST.test(text) && BY_GEMINI.test(text))) && !/\}\s*\n\{/.test(text),
  sideFiles: projectFiles,
  keptWith: ownProjectFiles,
  replacedBy: (file) => `${file}l`,

  read(source, out) {
    const chat = object(parseDocument(source.files.text(source.path)));
    const state = start(source, out);
    out.meta.cwd = state.root ??= rootWithHash(filled(chat.projectHash), objects(chat.messages));
    readFields(chat, state, out);
  },
};
