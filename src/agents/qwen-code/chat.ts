// A chat's records have an envelope like Claude Code's, around messages in Google's form.
import path from "node:path";
import type { LogFormat, Opening, Source } from "../agent";
import { filled, isObject, type Json, object } from "../json";
import { identity, type Recorder } from "../recorder";
import { type Base, readAssistant, readResults, readUsage, readUser } from "./messages";
import { readSystem } from "./system";

interface State {
  /** Of a subagent, whose records name none. */
  model?: string;
  /** The usage of the reply that is being written. A reply in several records can repeat it. */
  usage?: string;
}

const SUBAGENT_FILE = /[\\/]subagents[\\/](?:[^\\/]+[\\/])?agent-[^\\/]+\.jsonl$/i;

const sideFiles = (file: string) => (SUBAGENT_FILE.test(file) ? [file.replace(/\.jsonl$/i, ".meta.json")] : []);

function modelOfSubagent({ path: file, files }: Source): string | undefined {
  const [about] = sideFiles(file).map((side) => object(files.sideJson(side)));
  return filled(about?.model) ?? filled(object(about?.persistedCliFlags).model);
}

const isChat = ({ records }: Opening) =>
  records.some(
    ({ uuid, sessionId, message }) => filled(uuid) && filled(sessionId) && Array.isArray(object(message).parts),
  );

function readEnvelope(record: Json, out: Recorder): Base {
  const { meta } = out;
  const subagent = record.isSidechain === true ? (filled(record.agentId) ?? "subagent") : undefined;
  // A file is a subagent's only if it is so from its first record on.
  meta.isSubagent = subagent !== undefined && (meta.isSubagent ?? true);
  meta.sessionId = filled(record.sessionId) ?? meta.sessionId;
  meta.parentId = filled(object(record.forkedFrom).sessionId) ?? meta.parentId;
  meta.cwd ??= filled(record.cwd);
  const branch = filled(record.gitBranch);
  if (branch && branch !== "HEAD") meta.branch = branch;
  const timestamp = out.time(record.timestamp);
  const uuid = filled(record.uuid) ?? `${meta.sessionId ?? ""}/${subagent ?? ""}@${String(out.offset)}`;
  return { id: identity(uuid, timestamp), timestamp, subagent };
}

function readAnswer(record: Json, base: Base, state: State, out: Recorder, source: Source): void {
  const model = filled(record.model) ?? (base.subagent && (state.model ??= modelOfSubagent(source)));
  readAssistant(record, base, model, out);
  if (!isObject(record.usageMetadata)) return;
  const usage = JSON.stringify(record.usageMetadata);
  if (usage !== state.usage) readUsage(record.usageMetadata, base, model, out);
  state.usage = usage;
}

export const chatFormat: LogFormat<State> = {
  name: "qwen-code",
  version: 1,
  // Beside a chat are logs of other kinds, named "<id>.<kind>.jsonl".
  owns: (relative) => /^[^/]+\/(?:chats\/(?:archive\/)?[^/.]+|subagents\/[^/]+\/agent-[^/]+)\.jsonl$/i.test(relative),
  recognises: isChat,
  isSigned: isChat,
  sideFiles,

  start({ path: file }, { meta }) {
    meta.sessionId = path.parse(file).name;
    return {};
  },

  record(record, state, out, source) {
    const { type } = record;
    if (type !== "user" && type !== "assistant" && type !== "tool_result" && type !== "system") {
      out.unknownType(type);
      return;
    }
    const base = readEnvelope(record, out);
    if (type === "assistant") {
      readAnswer(record, base, state, out, source);
      return;
    }
    state.usage = undefined;
    if (type === "user") readUser(record, base, out);
    else if (type === "tool_result") readResults(record, base, out);
    else readSystem(record, base, out);
  },
};
