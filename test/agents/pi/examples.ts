import path from "node:path";
import { put } from "../../support/scratch";

export const ROOT = "/home/dev/app";
export const at = (second: number) => new Date(Date.UTC(2026, 9, 1, 9, 0, second)).toISOString();
export const USAGE = { input: 100, output: 40, cacheRead: 900, cacheWrite: 10, reasoning: 8, cost: { total: 0.25 } };

const message = (role: string, fields: object) => ({ type: "message", message: { role, ...fields } });
export const user = (content: unknown) => message("user", { content });
export const system = (cwd: string) => message("system", { content: "", sections: { cwd: `<cwd>\n${cwd}\n</cwd>` } });
export const assistant = (content: object[], more = {}) =>
  message("assistant", { content, model: "gpt-5.5", usage: USAGE, stopReason: "stop", ...more });
export const calling = (name: string, input: object, more = {}) =>
  assistant([{ type: "toolCall", id: "call_0", name, arguments: input }], { stopReason: "toolUse", ...more });
export const result = (text: string, more = {}) =>
  message("toolResult", { toolCallId: "call_0", content: [{ type: "text", text }], isError: false, ...more });
export const call = (name: string, input: object, text = "Done.", more = {}) => [
  calling(name, input),
  result(text, more),
];

export const fileOf = (home: string, id: string) =>
  path.join(home, ".pi/agent/sessions/--home-dev-app--", `2026-10-01T09-00-00-000Z_${id}.jsonl`);

/** Each entry follows the one before it, a second later, unless it says otherwise. The first is "e1". */
export function saveSession(home: string, id: string, entries: object[], header = {}) {
  const records = [
    { type: "session", version: 3, id, timestamp: at(0), cwd: ROOT, ...header },
    ...entries.map((entry, i) => ({ id: `e${i + 1}`, parentId: i ? `e${i}` : null, timestamp: at(i + 1), ...entry })),
  ];
  return put(fileOf(home, id), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

export function writeExamples(home: string) {
  const helper = [user("Task: Check"), ...call("write", { path: "b.ts", content: "b\n" })].map((one) => one.message);
  const nested = { id: "call_0/1", name: "read", arguments: { path: "a.ts" }, status: "ok" };
  const shared = [
    { type: "model_change", provider: "openai", modelId: "gpt-5.5" },
    system(ROOT),
    user("Raise the limit"),
    assistant([{ type: "thinking", thinking: "It is in a.ts." }]),
    ...call("edit", { path: "a.ts", edits: [{ oldText: "1", newText: "2" }] }, "Done.", {
      details: { patch: "--- a.ts\n+++ a.ts\n@@ -1 +1 @@\n-limit = 1\n+limit = 2\n" },
    }),
  ];
  const first = saveSession(home, "first", [
    ...shared,
    ...call("subagent", { agent: "worker", task: "Check", cwd: "lib" }, "Fine.", {
      details: { results: [{ messages: helper }] },
    }),
    ...call("codemode", { code: "…" }, "Done.", { nestedCalls: { calls: [nested], complete: true } }),
    { type: "branch_summary", parentId: "e2", summary: "The limit was raised." },
    system("/home/dev/moved"),
    ...call("bash", { command: "echo 3 > c.ts" }),
    { type: "compaction", summary: "So far", usage: USAGE },
    { type: "session_info", name: "The limit" },
  ]);
  const own = { ...user("Try three"), timestamp: at(61) };
  saveSession(home, "fork", [...shared, own], { parentSession: first, timestamp: at(60) });
}
