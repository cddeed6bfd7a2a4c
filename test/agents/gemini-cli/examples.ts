import { createHash } from "node:crypto";
import path from "node:path";
import { put } from "../../support/scratch";

export const ROOT = "/work/app";
const HASH = createHash("sha256").update(ROOT).digest("hex");
export const at = (second: number) => new Date(Date.UTC(2026, 9, 1, 9, 0, second)).toISOString();
export const header = (sessionId: string, more = {}) => ({ sessionId, projectHash: HASH, startTime: at(0), ...more });

const message = (type: string, second: number) => ({ id: `message-of-second-${second}`, timestamp: at(second), type });
export const user = (second: number, content, more = {}) => ({ ...message("user", second), content, ...more });
export const gemini = (second: number, more) => ({ ...message("gemini", second), model: "gemini-2.5-pro", ...more });

export function call(name: string, args, output = "Done.", more = {}) {
  const result = [{ functionResponse: { id: name, name, response: { output } } }];
  return { id: name, name, args, status: "success", result, ...more };
}

export function saveLog(home: string, records: unknown[], name = "session-1.jsonl") {
  const project = path.join(home, ".gemini/tmp/app");
  put(path.join(project, ".project_root"), ROOT);
  return put(path.join(project, "chats", name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

export const saveDocument = (home: string, sessionId: string, messages: unknown[], project = HASH) =>
  put(
    path.join(home, ".gemini/tmp", project, "chats/session-1.json"),
    JSON.stringify(header(sessionId, { messages }), null, 2),
  );

export function writeExamples(home: string) {
  const tokens = { input: 1000, output: 40, cached: 900, thoughts: 8, tool: 0 };
  const edit = call("replace", { file_path: "a.ts", old_string: "1", new_string: "2" }, "Done.", { timestamp: at(4) });
  const prompt = user(1, [{ text: "Raise the limit" }]);
  saveLog(home, [
    header("current"),
    { $set: { messages: [user(0, [{ text: "<session_context>Today</session_context>" }])] } },
    prompt,
    gemini(2, { content: "Raising it.", tokens: null }),
    gemini(2, { content: "Raising it.", tokens, toolCalls: [{ ...edit, status: "scheduled", result: undefined }] }),
    gemini(2, { content: "Raising it.", tokens, toolCalls: [edit] }),
    user(4, edit.result),
    gemini(5, { toolCalls: [call("invoke_agent", { agent_name: "checker" }, "Fine.", { agentId: "helper" })] }),
    user(8, "Undo it"),
    { $rewindTo: "message-of-second-8" },
    { $set: { messages: [prompt], lastUpdated: at(9) } },
    { $patch: { updates: [] } },
  ]);
  saveLog(
    home,
    [
      header("helper", { kind: "subagent" }),
      user(6, "Check the limit"),
      gemini(7, { tokens, toolCalls: [call("read_file", { file_path: "a.ts" })] }),
      { $set: { summary: "It is fine" } },
    ],
    "current/helper.jsonl",
  );
  saveDocument(home, "older", [
    user(20, "Start a changelog"),
    gemini(21, { tokens, toolCalls: [call("write_file", { file_path: `${ROOT}/docs/log.md`, content: "# Log\n" })] }),
  ]);
}
