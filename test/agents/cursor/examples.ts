import path from "node:path";
import { userFolderOf } from "../../../src/agents/editors";
import { writeDatabase } from "../../support/databases";
import { put } from "../../support/scratch";

const START = Date.parse("2026-09-01T10:00:00Z");
export const userFolderIn = (home: string) => userFolderOf("Cursor", { home, env: {}, platform: process.platform });

export const prompt = (text: string) => ({ type: 1, text });
export const call = (name: string, params, result = {}, more = {}) => ({
  type: 2,
  toolFormerData: {
    name,
    toolCallId: "tool_1",
    status: "completed",
    params: JSON.stringify(params),
    result: JSON.stringify(result),
    ...more,
  },
});

/** Strings are stored as text, and everything else as a blob of JSON. */
export const saveKeys = (file: string, table: string, values: Record<string, unknown>) =>
  writeDatabase(file, (database) => {
    for (const name of ["ItemTable", "cursorDiskKV"])
      database.exec(`CREATE TABLE IF NOT EXISTS ${name} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)`);
    for (const [key, value] of Object.entries(values)) {
      database.run(
        `INSERT INTO ${table} VALUES (?, ?)`,
        key,
        typeof value === "string" ? value : Buffer.from(JSON.stringify(value)),
      );
    }
  });

export function saveChat(home: string, id: string, bubbles, chat = {}, otherKeys = {}) {
  const rows = bubbles.map((bubble, i) => [
    `bubbleId:${id}:b${i}`,
    { createdAt: new Date(START + i * 1000).toISOString(), ...bubble },
  ]);
  const fullConversationHeadersOnly = bubbles.map((_, i) => ({ bubbleId: `b${i}` }));
  return saveKeys(path.join(userFolderIn(home), "globalStorage", "state.vscdb"), "cursorDiskKV", {
    [`composerData:${id}`]: {
      createdAt: START,
      modelConfig: { modelName: "gpt-5" },
      fullConversationHeadersOnly,
      ...chat,
    },
    ...Object.fromEntries(rows.reverse()),
    ...otherKeys,
  });
}

export const asked = (text: string) => ({
  role: "user",
  message: { content: [{ type: "text", text: `<user_query>\n${text}\n</user_query>` }] },
});
export const used = (name: string, input) => ({
  role: "assistant",
  message: {
    content: [
      { type: "text", text: "[REDACTED]" },
      { type: "tool_use", name, input },
    ],
  },
});

export const transcriptIn = (home: string, name: string) =>
  path.join(home, ".cursor", "projects", "work-my-app", "agent-transcripts", name);
export const saveTranscript = (home: string, name: string, records) =>
  put(transcriptIn(home, `${name}.jsonl`), records.map((record) => `${JSON.stringify(record)}\n`).join(""));

export function writeExamples(home: string) {
  const edit = call(
    "edit_file_v2",
    { relativeWorkspacePath: "a.ts" },
    { beforeContentId: "composer.content.1", afterContentId: "composer.content.2" },
  );
  const file = saveChat(
    home,
    "chat-1",
    [prompt("Rename x"), edit],
    {},
    { "composer.content.1": "x\n", "composer.content.2": "y\n" },
  );
  const header = {
    composerId: "chat-1",
    name: "Rename",
    workspaceIdentifier: { uri: { scheme: "file", path: "/work/my-app" } },
  };
  saveKeys(file, "ItemTable", { "composer.composerHeaders": { allComposers: [header, { composerId: "draft" }] } });
  const replace = used("StrReplace", { path: "/work/my-app/a.ts", old_string: "x", new_string: "y" });
  saveTranscript(home, "chat-1/chat-1", [asked("Rename x"), replace]);
  saveTranscript(home, "chat-2/chat-2", [asked("Rename it again"), replace, { type: "turn_ended", status: "success" }]);
  saveTranscript(home, "chat-2/subagents/sub-1", [asked("Look around"), used("Read", { path: "/work/my-app/b.ts" })]);
}
