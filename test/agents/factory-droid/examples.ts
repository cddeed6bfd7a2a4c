import path from "node:path";
import { put } from "../../support/scratch";

export const ROOT = "/work/app";

export const header = (id: string, more = {}) => ({
  type: "session_start",
  id,
  title: "New Session",
  cwd: ROOT,
  ...more,
});

export function message(second: number, role: string, content: object[], more = {}) {
  const timestamp = new Date(Date.UTC(2026, 9, 1, 9, 0, second)).toISOString();
  return { type: "message", id: `message-of-second-${second}`, timestamp, message: { role, content, ...more } };
}

export const user = (second: number, text: string, more = {}) =>
  message(second, "user", [{ type: "text", text }], more);

/** A call and its result. */
export const call = (second: number, name: string, input: object, content = "Done.", is_error?: boolean) => [
  message(second, "assistant", [{ type: "tool_use", id: `call_${second}`, name, input }]),
  message(second + 1, "user", [{ type: "tool_result", tool_use_id: `call_${second}`, content, is_error }]),
];

export function save(home: string, id: string, records: object[], outputTokens?: number) {
  const stem = path.join(home, ".factory/sessions/-work-app", id);
  const settings = { model: "gpt-5", tokenUsage: { inputTokens: 100, cacheReadTokens: 900, outputTokens } };
  if (outputTokens) put(`${stem}.settings.json`, JSON.stringify(settings));
  return put(`${stem}.jsonl`, records.map((one) => `${JSON.stringify(one)}\n`).join(""));
}

export function writeExamples(home: string) {
  const history = [
    user(0, "<system-reminder>Tools</system-reminder>", { visibility: "llm_only" }),
    user(1, "Raise the limit"),
    ...call(2, "Edit", { file_path: `${ROOT}/a.ts`, old_str: "1", new_str: "2" }),
  ];
  const delegated = [...call(4, "Task", { description: "Note it" }), { type: "todo_state" }];
  save(home, "one", [header("one", { sessionTitle: "A higher limit" }), ...history, ...delegated], 40);
  const fork = header("fork", { parent: "one", title: "Raise the limit" });
  save(home, "fork", [fork, ...history, user(20, "Try another way")], 5);
  const helper = header("helper", { callingSessionId: "one", callingToolUseId: "call_4" });
  const work = call(7, "Create", { file_path: `${ROOT}/b.md`, content: "Two\n" });
  save(home, "helper", [helper, user(6, "Note it"), ...work], 2);
}
