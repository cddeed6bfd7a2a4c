import path from "node:path";
import { put } from "../../support/scratch";

export const ROOT = "/work/app";
export const USAGE = {
  promptTokenCount: 1000,
  cachedContentTokenCount: 600,
  candidatesTokenCount: 50,
  thoughtsTokenCount: 10,
  totalTokenCount: 1050,
};

export function record(second: number, type: string, parts?: object[], more = {}) {
  const timestamp = new Date(Date.UTC(2026, 9, 1, 9, 0, second)).toISOString();
  const message = parts && { role: type === "assistant" ? "model" : "user", parts };
  return { uuid: `record-of-second-${second}`, sessionId: "one", timestamp, type, cwd: ROOT, message, ...more };
}

export const user = (second: number, text: string, more = {}) => record(second, "user", [{ text }], more);
export const system = (second: number, subtype: string, systemPayload = {}) =>
  record(second, "system", undefined, { subtype, systemPayload });

/** A call and its result. */
export function call(second: number, name: string, args: object, response: object = { output: "Done." }, result = {}) {
  const id = `call_${second}`;
  return [
    record(second, "assistant", [{ functionCall: { id, name, args } }], { usageMetadata: USAGE }),
    record(second + 1, "tool_result", [{ functionResponse: { id, name, response } }], {
      toolCallResult: { callId: id, ...result },
    }),
  ];
}

export const save = (home: string, records: object[], name = "chats/one.jsonl") =>
  put(path.join(home, ".qwen/projects/-work-app", name), records.map((one) => `${JSON.stringify(one)}\n`).join(""));

export function writeExamples(home: string) {
  const shown = { originalContent: "limit = 1\n", newContent: "limit = 2\n" };
  const edit = { file_path: `${ROOT}/a.ts`, old_string: "1", new_string: "2" };
  const history = [user(1, "Raise the limit"), ...call(2, "edit", edit, undefined, { resultDisplay: shown })];
  save(home, [
    ...history,
    ...call(4, "agent", { description: "Note it", subagent_type: "writer" }),
    record(9, "assistant", [{ text: "Hm.", thought: true }, { text: "Raised." }], { model: "qwen3-coder-plus" }),
    system(10, "file_history_snapshot"),
  ]);
  const copied = history.map((one) => ({ ...one, forkedFrom: { sessionId: "one", messageUuid: one.uuid } }));
  const fork = [...copied, user(20, "Try another way")].map((one) => ({ ...one, sessionId: "fork" }));
  save(home, fork, "chats/archive/fork.jsonl");
  const work = [user(6, "Note it"), ...call(7, "write_file", { file_path: `${ROOT}/b.md`, content: "Two\n" })];
  const own = work.map((one) => ({ ...one, isSidechain: true, agentId: "writer-call_4" }));
  save(home, own, "subagents/one/agent-writer-call_4.jsonl");
  save(home, [{ persistedCliFlags: { model: "qwen3-coder-flash" } }], "subagents/one/agent-writer-call_4.meta.json");
  save(home, [{ promptId: "p1" }], "chats/one.ledger.jsonl");
}
