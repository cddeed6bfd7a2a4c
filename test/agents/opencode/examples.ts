import path from "node:path";
import { writeDatabase } from "../../support/databases";
import { put } from "../../support/scratch";

export const START = Date.parse("2026-09-01T10:00:00Z");
export const rootIn = (home: string) => path.join(home, ".local", "share", "opencode");

export const user = (second: number, text: string, ...more) => ({
  role: "user",
  time: { created: START + second * 1000 },
  parts: [{ type: "text", text }, ...more],
});

export const assistant = (second: number, parts, more = {}) => ({
  role: "assistant",
  modelID: "gpt-5",
  path: { cwd: "/work/app", root: "/work/app" },
  time: { created: START + second * 1000, completed: START + second * 1000 + 900 },
  tokens: { input: 100, output: 30, reasoning: 8, cache: { read: 900, write: 5 } },
  parts,
  ...more,
});

export const tool = (name: string, input, state = {}) => ({
  type: "tool",
  tool: name,
  callID: "call_0",
  state: { status: "completed", input, output: "Done.", ...state },
});

export const edit = (filePath: string) => tool("edit", { filePath, oldString: "x", newString: "y" });

const TABLES = `
  CREATE TABLE IF NOT EXISTS credential (secret TEXT);
  CREATE TABLE IF NOT EXISTS project (id TEXT PRIMARY KEY, worktree TEXT);
  CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, project_id, parent_id, directory, title, revert, time_created);
  CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, time_created, time_updated, data);
  CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_created, time_updated, data);
  CREATE INDEX IF NOT EXISTS messages ON message (session_id, time_created);
  CREATE INDEX IF NOT EXISTS parts ON part (session_id);`;

export function insertSession(database, id: string, messages, options = {}) {
  const {
    title = "New session - 2026-09-01T10:00:00.000Z",
    parent,
    revert,
    second = 0,
  } = options as Record<string, never>;
  database.exec(TABLES);
  const row = [id, parent, title, revert, START + second * 1000];
  database.run("REPLACE INTO session VALUES (?, 'p1', ?, '/work/app', ?, ?, ?)", ...row);
  for (const [m, { parts, ...info }] of messages.entries()) {
    const [message, time] = [`msg_${id}_${m}`, info.time.created];
    database.run("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", message, id, time, time, JSON.stringify(info));
    for (const [p, part] of parts.entries()) {
      const values = [`prt_${id}_${m}_${p}`, message, id, time + p, time + p, JSON.stringify(part)];
      database.run("REPLACE INTO part VALUES (?, ?, ?, ?, ?, ?)", ...values);
    }
  }
}

export const saveSession = (home: string, id: string, messages, options = {}) =>
  writeDatabase(path.join(rootIn(home), "opencode.db"), (database) => {
    insertSession(database, id, messages, options);
  });

export function saveOldSession(home: string, id: string, messages, more = {}) {
  const save = (name: string, value) =>
    put(path.join(rootIn(home), "storage", `${name}.json`), JSON.stringify(value, null, 2));
  save("project/p1", { id: "p1", worktree: "/work/app" });
  for (const [m, { parts, ...info }] of messages.entries()) {
    const message = `msg_${id}_${m}`;
    save(`message/${id}/${message}`, { id: message, sessionID: id, ...info });
    for (const [p, part] of parts.entries()) save(`part/${message}/prt_${p}`, { sessionID: id, ...part });
  }
  return save(`session/p1/${id}`, { id, projectID: "p1", directory: "/work/app", time: { created: START }, ...more });
}

export function writeExamples(home: string) {
  saveSession(home, "ses_new", [
    user(1, "Rename x"),
    assistant(2, [{ type: "text", text: "Renaming." }, edit("a.ts")]),
  ]);
  saveSession(home, "ses_child", [user(3, "Look around"), assistant(4, [tool("read", { filePath: "b.ts" })])], {
    parent: "ses_new",
  });
  saveOldSession(home, "ses_old", [user(10, "Rename it here too"), assistant(11, [edit("c.ts")])], {
    title: "Second rename",
  });
}
