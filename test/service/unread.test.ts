import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { AGENTS } from "../../src/agents/agents";
import { userFolderOf } from "../../src/agents/editors";
import { bugReport } from "../../src/report/bug-report";
import { diagnosisText } from "../../src/report/terminal/diagnosis";
import { asked, prompt, saveChat, saveTranscript, userFolderIn } from "../agents/cursor/examples";
import { writeDatabase } from "../support/databases";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const TALK = jsonl({ role: "user", text: "Go" }, { role: "assistant", text: "Done" });
const said = (fields = {}) => ({ type: "user", uuid: "u1", sessionId: "s1", message: { content: "Go" }, ...fields });

describe("what is not read", () => {
  const { open } = useServices();
  let home: string;
  beforeEach(() => (home = fs.realpathSync.native(scratch())));

  const write = (name: string, text: string) => put(path.join(home, name), text);
  const database = (name: string, sql: string) => writeDatabase(path.resolve(home, name), (one) => one.exec(sql));
  async function unread(options = {}) {
    const service = await open(home, options);
    return (await service.unread()).map(({ agent, path: file, why }) => `${agent} ${path.basename(file)}: ${why}`);
  }
  async function assertUnread(...expected: RegExp[]) {
    const found = (await unread()).sort();
    assert.equal(found.length, expected.length, found.join("\n"));
    expected.forEach((pattern, at) => assert.match(found[at], pattern));
  }

  for (const { id } of AGENTS) {
    it(`is nothing in a sound folder of ${id}`, async function () {
      const examples = path.join(__dirname, "../agents", id, "examples.ts");
      if (!fs.existsSync(examples)) this.skip();
      (await import(examples)).writeExamples(home);
      const recorded = path.join(__dirname, "../../fixtures/recordings", id, "home");
      if (fs.existsSync(recorded)) fs.cpSync(recorded, home, { recursive: true });
      await assertUnread();
    });
  }

  it("has a task that has lost its rows", async () => {
    for (const id of ["rooveterinaryinc.roo-cline", "kilocode.kilo-code", "saoudrizwan.claude-dev"]) {
      const task = `.vscode-server/data/User/globalStorage/${id}/tasks/${id.slice(0, 3)}`;
      write(`${task}/api_conversation_history.json`, '[{"role":"user","content":"Go"}]');
    }
    await assertUnread(/^cline api_conv/, /^kilo .*ui_messages.json is missing/, /^roo .*ui_messages.json is missing/);
  });

  it("has Oh My Pi's sessions", async () => {
    write(".omp/agent/sessions/--app--/2026-10-01T09-00-00-000Z_s1.jsonl", jsonl({ type: "session", id: "s1" }));
    await assertUnread(/^pi .*Oh My Pi/);
  });

  it("has a database's unknown tables and keys, if they are named like sessions and have rows", async () => {
    const keys = { "chatTurn:c:1": "{}", "chatTurn:c:2": "{}", "agentKv:blob:1": "", "composerVirtualRows:c": "" };
    const file = saveChat(home, "c", [prompt("Go")], {}, keys);
    database(file, "CREATE TABLE chats_v2 AS SELECT 1; CREATE TABLE threads (id); CREATE TABLE themes AS SELECT 1");
    await assertUnread(/^cursor state.vscdb: keys of the kind chatTurn/, /the table chats_v2/);
  });

  it("has a chat whose messages are kept elsewhere, unless a transcript gives it", async () => {
    saveChat(home, "c", [], { fullConversationHeadersOnly: [{ bubbleId: "b" }] });
    await assertUnread(/a chat lists messages/);
    saveTranscript(home, "c/c", [asked("Go")]);
    await assertUnread();
  });

  it("has the sessions of a store that is not read, but for those that are empty, read or forgotten", async () => {
    const tables = "CREATE TABLE meta AS SELECT 1; CREATE TABLE blobs (id);";
    database(".cursor/chats/p/empty1/store.db", tables);
    for (const id of ["read1", "forgotten1", "lacking1"]) {
      database(`.cursor/chats/p/${id}/store.db`, `${tables} INSERT INTO blobs VALUES (1)`);
      if (id !== "lacking1") saveTranscript(home, `${id}/${id}`, [asked("Go")]);
    }
    const service = await open(home);
    await service.forget(["forgotten1"]);
    assert.deepEqual(
      (await service.unread()).map((one) => path.basename(path.dirname(one.path))),
      ["lacking1"],
    );
    assert.deepEqual(await service.unread({ agent: "codex" }), []);
  });

  it("has Copilot's session-store.db only while it lists a session that has turns and no events", async () => {
    const said = (type, data) => ({ type, data, id: type, timestamp: "2026-01-01T00:00:00Z" });
    const save = (id) =>
      write(
        `.copilot/session-state/${id}/events.jsonl`,
        jsonl(said("session.start", { sessionId: id, version: 1 }), said("user.message", { content: id })),
      );
    database(
      ".copilot/session-store.db",
      `CREATE TABLE sessions (id); INSERT INTO sessions VALUES ('a1'), ('b2'), ('left');
      CREATE TABLE turns (session_id); INSERT INTO turns VALUES ('a1'), ('b2')`,
    );
    save("a1");
    await assertUnread(/^copilot-cli session-store.db: it lists sessions/);
    save("b2");
    await assertUnread();
  });

  it("has a file of a newer version", async () => {
    write(".copilot/session-state/a1/events.jsonl", jsonl({ type: "session.start", data: { version: 2 } }));
    write(".cline/data/sessions/b2/b2.messages.json", '{"version":2,"agent":"lead","messages":[]}');
    put(
      path.join(
        userFolderOf("Code", { home, env: {}, platform: process.platform }),
        "globalStorage/emptyWindowChatSessions/c3.json",
      ),
      '{"version":4,"requests":[]}',
    );
    await assertUnread(/^cline .*version is 2/, /^copilot-cli .*version is 2/, /^vscode-chat .*version is 4/);
  });

  it("has files like transcripts that no format owns, also in a folder that is not entered", async () => {
    write(".claude/projects/p/0a1b2c3d.ndjson", TALK);
    write(".codex/sessions/2026/rollout-2026-01-01.jsonl.gz", "packed");
    database(".codex/sessions/all.sqlite", "CREATE TABLE messages AS SELECT 1");
    write(".copilot/sessions-v2/a/log.jsonl", TALK);
    await assertUnread(
      /^claude-code 0a1b2c3d.ndjson: it looks like/,
      /^codex all.sqlite/,
      /^codex rollout/,
      /^copilot-cli log/,
    );
  });

  it("has none of the other files that agents keep", async () => {
    write(".claude/projects/p/s1.jsonl", jsonl(said()));
    write(".claude/projects/p/s1.jsonl.gz", "a copy");
    write(".claude/projects/p/s1/messages.json", TALK);
    write(".claude/projects/p/sessions-index.json", TALK);
    write(".claude/projects/p/left.jsonl", jsonl({ type: "summary", summary: "Earlier", leafUuid: "u0" }));
    write(".claude/projects/p/torn.jsonl", '{"type":"us');
    write(".claude/projects/p/empty.jsonl", "");
    write(".copilot/session-auth.json", TALK);
    write(".copilot/command-history-state.json", TALK);
    database(path.join(userFolderIn(home), "globalStorage/conversation-search.db"), "CREATE TABLE chats AS SELECT 1");
    put(path.join(userFolderIn(home), "globalStorage/some.extension/chat.jsonl"), TALK);
    await assertUnread();
  });

  it("has a file whose records are mostly unknown, and not one with a few", async () => {
    write(".claude/projects/p/s1.jsonl", jsonl(said(), { type: "novel" }));
    write(
      ".claude/projects/p/s2.jsonl",
      jsonl(said({ sessionId: "s2", uuid: "u2" }), { type: "turn" }, { type: "turn" }),
    );
    await assertUnread(/^claude-code s2.jsonl: most of its records/);
  });

  it("has a conversation that gives no session", async () => {
    const moved = { message: undefined, body: "Go" };
    write(".claude/projects/p/s1.jsonl", jsonl(said(moved), said({ ...moved, type: "assistant", uuid: "u2" })));
    await assertUnread(/^claude-code s1.jsonl: /);
  });

  it("has a file that cannot be read, until it can", async () => {
    write(".local/share/opencode/opencode.db", "no database");
    const service = await open(home, { refreshOnce: false });
    assert.match((await service.unread())[0].why, /^could not be read/);
    fs.rmSync(path.join(home, ".local/share/opencode/opencode.db"));
    await service.refresh();
    assert.deepEqual(await service.unread(), []);
  });

  it("has a folder that cannot be listed", async () => {
    const folder = path.dirname(write(".claude/projects/p/s1.jsonl", jsonl(said())));
    const { readdirSync } = fs;
    const refusing = (name, ...rest) => {
      if (name === folder) throw Object.assign(new Error("EACCES: permission denied"), { code: "EACCES" });
      return readdirSync(name, ...rest);
    };
    Object.assign(fs, { readdirSync: refusing });
    await assertUnread(/^claude-code p: could not be read: EACCES/).finally(() => Object.assign(fs, { readdirSync }));
  });

  it("has only what looks like a transcript in a folder that the user named", async () => {
    write("named/talk.jsonl", TALK);
    write("named/package.json", "{}");
    const found = await unread({ transcriptFolders: [path.join(home, "named")] });
    assert.deepEqual(
      found.map((line) => line.split(":")[0]),
      ["undefined talk.jsonl"],
    );
  });

  it("leads the diagnosis, once for each reason, and quotes nothing in a bug report", async () => {
    for (const name of ["0a1b2c3d", "1a1b2c3d"]) write(`.claude/projects/p/${name}.ndjson`, TALK);
    write(".gemini/tmp/p/chats/session-1.json", "private words");
    const diagnosis = await (await open(home)).doctor();
    const text = diagnosisText(diagnosis, 200);
    assert.match(text, /^Not read[^]*Claude Code: it looks like.*\n.*ndjson and 1 more/);
    assert.doesNotMatch(text, /No problems found|ndjson: it looks/);
    assert.equal(diagnosis.warnings.length, 3);
    const report = bugReport(diagnosis, [], home);
    assert.match(report, /Gemini CLI: could not be read\n +~.*session-1.json\n/);
    assert.doesNotMatch(report, /private/);
  });
});
