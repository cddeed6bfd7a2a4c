import path from "node:path";
import { put } from "../../support/scratch";

export const ROOT = "/work/app";
export const at = (second: number) => Date.UTC(2026, 9, 1, 9, 0, second);
const save = (folder: string, name: string, value) => put(path.join(folder, name), JSON.stringify(value, null, 1));

export const text = (words: string) => ({ type: "text", text: words });
export const user = (second: number, ...content) => ({ id: `m${second}`, role: "user", ts: at(second), content });
const assistant = (second: number, ...content) => ({
  ...user(second, ...content),
  role: "assistant",
  modelInfo: { id: "gpt-5" },
  metrics: { inputTokens: 1000, outputTokens: 40, cacheReadTokens: 900, cacheWriteTokens: 30 },
});

/** A call and, a second later, its result. */
export const exchange = (second: number, name: string, input, content, more = {}) => [
  assistant(second, { type: "tool_use", id: `c${second}`, name, input }),
  user(second + 1, { type: "tool_result", tool_use_id: `c${second}`, content, ...more }),
];

const sessionFolder = (home: string, id: string) => path.join(home, ".cline/data/sessions", id);

export function saveSession(home: string, id: string, messages: unknown[], metadata = {}) {
  const folder = sessionFolder(home, id);
  save(folder, `${id}.json`, { version: 1, session_id: id, cwd: ROOT, metadata });
  return save(folder, `${id}.messages.json`, { version: 1, agent: "lead", sessionId: id, messages });
}

const row =
  (type: string) =>
  (second: number, kind: string, value, more = {}) => ({
    ...{ ts: at(second), type, [type]: kind, text: typeof value === "string" ? value : JSON.stringify(value) },
    ...more,
  });
export const [say, ask] = [row("say"), row("ask")];
export const request = (second: number, sent: string, more = {}) =>
  say(second, "api_req_started", { request: sent, tokensIn: 10, tokensOut: 5, cacheReads: 100 }, more);
export const blocks = (oldText: string, newText: string) =>
  `------- SEARCH\n${oldText}\n=======\n${newText}\n+++++++ REPLACE`;

const WORKSPACES = {
  workspaces: { [ROOT]: { associatedRemoteUrls: ["origin: https://me:secret@example.com/team/app.git"] } },
};
export const OPENING = [
  say(20, "task", "Rename the flag", { modelInfo: { modelId: "claude-sonnet-4" } }),
  request(
    21,
    `<environment_details>\n# Current Working Directory (${ROOT}) Files\na.ts\n\n` +
      `# Workspace Configuration\n${JSON.stringify(WORKSPACES, null, 2)}\n</environment_details>`,
  ),
];

export function saveTask(home: string, rows: unknown[], history?: unknown[]) {
  const folder = path.join(home, ".cline/data/tasks", String(at(20)));
  if (history) save(folder, "api_conversation_history.json", history);
  return save(folder, "ui_messages.json", rows);
}

export function writeExamples(home: string) {
  const edited = JSON.stringify({ result: "Edited a.ts", success: true });
  const shared = [
    user(1, text('<user_input mode="act">Raise the limit</user_input>')),
    ...exchange(2, "editor", { path: "a.ts", old_text: "1", new_text: "2" }, edited),
  ];
  const git = { url: "git@example.com:team/app.git", branch: "limits" };
  saveSession(home, "first", shared, { title: "Raise the limit", git });
  save(sessionFolder(home, "first"), "helper.messages.json", {
    ...{ version: 1, agent: "subagent", sessionId: "first__helper" },
    messages: [user(4, text("Check it")), ...exchange(5, "read_files", { files: [{ path: "a.ts" }] }, "2")],
  });
  saveSession(home, "fork", [...shared, user(10, text("Explain the limit")), assistant(11, text("It caps."))], {
    title: "Raise the limit (fork)",
    fork: { forkedFromSessionId: "first" },
  });
  saveTask(home, [
    ...OPENING,
    ask(22, "tool", { tool: "editedExistingFile", path: "a.ts", content: blocks("on", "enabled") }),
    request(23, "[replace_in_file for 'a.ts'] Result:\n\nThe content was successfully saved to a.ts."),
    say(24, "completion_result", "Renamed.HAS_CHANGES"),
    ask(25, "completion_result", ""),
  ]);
}
