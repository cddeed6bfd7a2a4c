import path from "node:path";
import { put } from "../../support/scratch";
import { ask, at, ROOT, say, text } from "../cline/examples";

const details = (model: string) =>
  text(
    `<environment_details>\n<model>${model}</model>\n\n# Current Workspace Directory (${ROOT}) Files\na.ts\n</environment_details>`,
  );

export const request = (second: number, more = {}) =>
  say(second, "api_req_started", {
    apiProtocol: "openai",
    tokensIn: 1000,
    tokensOut: 40,
    cacheReads: 600,
    cost: 0.01,
    ...more,
  });
export const sent = (second: number, ...content) => ({ role: "user", ts: at(second), content });
export const answered = (second: number, ...content) => ({ role: "assistant", ts: at(second), content });
export const opening = (model = "claude-sonnet-4") => sent(1, text("<task>\nRaise the limit\n</task>"), details(model));
export const ROWS = [say(0, "text", "Raise the limit"), request(1)];

export const diff = (oldText: string, newText: string) =>
  `<<<<<<< SEARCH\n:start_line:3\n-------\n${oldText}\n=======\n${newText}\n>>>>>>> REPLACE`;
export const written = (file: string, operation = "modified") => JSON.stringify({ path: file, operation, notice: "" });

/** A call and its result. */
export const exchange = (second: number, name: string, input, content, more = {}) => [
  answered(second, { type: "tool_use", id: `c${second}`, name, input }),
  sent(second + 2, { type: "tool_result", tool_use_id: `c${second}`, content, ...more }),
];

export function saveTask(
  home: string,
  id: string,
  files: Record<string, unknown>,
  extension = "rooveterinaryinc.roo-cline",
) {
  const folder = path.join(home, ".vscode-server/data/User/globalStorage", extension, "tasks", id);
  for (const [name, value] of Object.entries(files)) {
    if (value) put(path.join(folder, `${name}.json`), JSON.stringify(value, null, 1));
  }
  return path.join(folder, "ui_messages.json");
}

export function writeExamples(home: string) {
  saveTask(home, "0199-parent", {
    ui_messages: [
      ...ROWS,
      ask(3, "tool", { tool: "appliedDiff", path: "a.ts", diff: diff("1", "2"), content: "@@ -3,1 +3,1 @@\n-1\n+2\n" }),
      request(4),
      ask(6, "tool", { tool: "newTask", mode: "Code", content: "Check it" }),
      say(20, "subtask_result", "Checked."),
      request(21),
      say(22, "completion_result", "Raised."),
    ],
    api_conversation_history: [
      opening(),
      ...exchange(2, "apply_diff", { path: "a.ts", diff: diff("1", "2") }, written("a.ts")),
      ...exchange(
        5,
        "new_task",
        { mode: "code", message: "Check it" },
        "Subtask 0199-child completed.\n\nResult:\nChecked.",
      ),
      answered(22, { type: "tool_use", id: "end", name: "attempt_completion", input: { result: "Raised." } }),
    ],
    history_item: { id: "0199-parent", workspace: ROOT },
  });
  saveTask(home, "0199-child", {
    ui_messages: [
      say(10, "text", "Check it"),
      request(11),
      ask(13, "tool", { tool: "readFile", path: "a.ts" }),
      request(14),
    ],
    api_conversation_history: [opening(), ...exchange(12, "read_file", { path: "a.ts" }, "File: a.ts\n1 | 2")],
    history_item: { id: "0199-child", parentTaskId: "0199-parent", workspace: ROOT },
  });
}
