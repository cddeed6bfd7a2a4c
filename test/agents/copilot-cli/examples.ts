import path from "node:path";
import { uuid } from "../../support/claude";
import { put } from "../../support/scratch";
import { CWD, EventLog } from "./log";

export function writeHistory(home: string, sessionId: string) {
  const input = { command: "str_replace", path: `${CWD}/old.ts`, old_str: "a", new_str: "b" };
  const call = {
    id: "toolu_0123456789abcdef",
    function: { name: "str_replace_editor", arguments: JSON.stringify(input) },
  };
  const document = {
    sessionId,
    startTime: "2025-10-01T09:00:00.000Z",
    chatMessages: [
      { role: "user", content: "Rename a\n<reminder>Be brief</reminder>" },
      { role: "assistant", content: "Renaming.", tool_calls: [call] },
      { role: "tool", tool_call_id: call.id, content: "Updated" },
    ],
    timeline: [
      { type: "user", timestamp: "2025-10-01T09:00:01.000Z" },
      {
        type: "tool_call_completed",
        callId: call.id,
        timestamp: "2025-10-01T09:00:04.000Z",
        result: { type: "success" },
      },
    ],
  };
  return put(path.join(home, `.copilot/history-session-state/session_${sessionId}_1.json`), JSON.stringify(document));
}

export function writeExamples(home: string) {
  new EventLog()
    .prompt("Round 価格 🙂")
    .event("assistant.message", { content: "Looking.", reasoningText: "Where?", outputTokens: 5 })
    .call("view", { path: "cart.ts" }, { result: { content: "a" } })
    .begin("edit", { path: "cart.ts", old_str: "a", new_str: "b" }, "call_1")
    .event("permission.requested", { requestId: "r", permissionRequest: { toolCallId: "call_1" } })
    .event("permission.completed", { requestId: "r", result: { kind: "approved" } })
    .event("tool.execution_complete", { toolCallId: "call_1", success: true })
    .shutdown({ "gpt-5": [100, 40, 20] })
    .event("session.resume", { context: { cwd: `${CWD}/web` } })
    .call("bash", { command: "cat > note.txt <<'END'\nhello\nEND" })
    .call("apply_patch", "*** Begin Patch\n*** Add File: tax.ts\n+a\n*** End Patch", {}, { agentId: "helper" })
    .shutdown({ "gpt-5": [300, 90, 50] })
    .save(home, "name: 'Prices: rounding'\nuser_named: true\n");
  const flat = new EventLog("flat", {}).prompt("Add a file").call("create", { path: `${CWD}/a.ts`, file_text: "a\n" });
  put(path.join(home, ".copilot/session-state", `${flat.id}.jsonl`), flat.text);
  writeHistory(home, uuid("history"));
}
