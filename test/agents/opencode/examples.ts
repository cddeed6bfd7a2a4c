import path from "node:path";
import { writeDatabase } from "../../support/databases";
import { put } from "../../support/scratch";

export const START = Date.parse("2026-09-01T10:00:00Z");
export const rootIn = (home: string, program = "opencode") => path.join(home, ".local", "share", program);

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

export const saveSession = (home: string, id: string, messages, options = {}, program = "opencode") =>
  writeDatabase(path.join(rootIn(home, program), `${program}.db`), (database) => {
    insertSession(database, id, messages, options);
  });

export function saveOldSession(home: string, id: string, messages, more = {}, program = "opencode") {
  const save = (name: string, value) =>
    put(path.join(rootIn(home, program), "storage", `${name}.json`), JSON.stringify(value, null, 2));
  save("project/p1", { id: "p1", worktree: "/work/app" });
  for (const [m, { parts, ...info }] of messages.entries()) {
    const message = `msg_${id}_${m}`;
    save(`message/${id}/${message}`, { id: message, sessionID: id, ...info });
    for (const [p, part] of parts.entries()) save(`part/${message}/prt_${p}`, { sessionID: id, ...part });
  }
  return save(`session/p1/${id}`, { id, projectID: "p1", directory: "/work/app", time: { created: START }, ...more });
}

/** Records of OpenCode 2. */
export const record = (second: number, type: string, fields = {}) => ({
  type,
  time: { created: START + second * 1000 },
  ...fields,
});

export const reply = (second: number, content, more = {}) =>
  record(second, "assistant", { model: { id: "gpt-5" }, content, tokens: assistant(0, []).tokens, ...more });

export const call = (name: string, input, state = {}) => ({
  type: "tool",
  id: "call_0",
  name,
  state: { status: "completed", input, content: [{ type: "text", text: "Done." }], ...state },
});

const TABLES_OF_VERSION_2 = `
  CREATE TABLE IF NOT EXISTS project (id TEXT PRIMARY KEY, worktree TEXT);
  CREATE TABLE IF NOT EXISTS session_v2 (id TEXT PRIMARY KEY, project_id, fork_session_id, directory, path, time_created);
  CREATE TABLE IF NOT EXISTS session_message (id TEXT PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
  CREATE TABLE IF NOT EXISTS session_part (message_id, session_id, ordinal, time_updated, data);
  REPLACE INTO project VALUES ('p1', '/work/app');`;

export function saveVersion2(home: string, id: string, records, options = {}) {
  const { fork, directory = "/work/app", below = "", second = 0 } = options as Record<string, never>;
  return writeDatabase(path.join(rootIn(home), "opencode.db"), (database) => {
    database.exec(TABLES_OF_VERSION_2);
    const row = [id, fork, directory, below, START + second * 1000];
    database.run("REPLACE INTO session_v2 VALUES (?, 'p1', ?, ?, ?, ?)", ...row);
    for (const [seq, { id: own = `msg_${id}_v2_${seq}`, type, ...data }] of records.entries()) {
      const values = [own, id, type, seq, data.time.created, data.time.created, JSON.stringify(data)];
      database.run("REPLACE INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)", ...values);
    }
  });
}

export function writeExamples(home: string) {
  saveSession(home, "ses_new", [
    user(1, "Rename x"),
    assistant(2, [{ type: "text", text: "Renaming." }, edit("a.ts")]),
  ]);
  saveSession(home, "ses_child", [user(3, "Look around"), assistant(4, [tool("read", { filePath: "b.ts" })])], {
    parent: "ses_new",
  });
  saveVersion2(home, "ses_two", [
    record(20, "user", { text: "Add a file" }),
    reply(21, [call("write", { path: "d.ts", content: "d" })]),
  ]);
  saveOldSession(home, "ses_old", [user(10, "Rename it here too"), assistant(11, [edit("c.ts")])], {
    title: "Second rename",
  });
}
