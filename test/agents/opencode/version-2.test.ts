import assert from "node:assert/strict";
import path from "node:path";
import { databaseFormat } from "../../../src/agents/opencode/database";
import { exportFormat } from "../../../src/agents/opencode/export";
import { readSource, writeDatabase } from "../../support/databases";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { assistant, call, edit, record, reply, saveSession, saveVersion2, START, user } from "./examples";

const read = (records, options = {}) =>
  readSource(databaseFormat, saveVersion2(scratch(), "ses_a", records, options), "ses_a");
const callsOf = (...content) => read([reply(1, content)]).calls;
const kindsOf = ({ events }) => events.map(({ kind }) => kind).join(" ");
const failing = (type: string, message = "No") => ({ status: "error", error: { type, message } });

describe("OpenCode 2", () => {
  it("tells prompts from its other records, and counts a compaction's tokens", () => {
    const source = read([
      record(1, "user", { text: "Fix it", files: [{ mime: "image/png", data: "AAAA" }] }),
      record(2, "system", { text: "The date has changed" }),
      record(3, "model-switched"),
      reply(4, [{ type: "reasoning", text: "Hm" }], { error: { type: "aborted" }, tokens: undefined }),
      record(5, "idle", { outcome: "interrupted" }),
      record(6, "compaction", { status: "completed", summary: "So far", tokens: { input: 7 } }),
      record(7, "shell", { command: "touch a", status: "exited", exit: 0 }),
      record(8, "idle", { outcome: "failed", error: { type: "provider.auth", message: "No key" } }),
      record(9, "novel"),
    ]);
    assert.equal(kindsOf(source), "prompt context thinking interruption compaction context usage tool error");
    assert.deepEqual(source.events[0].images, [{ mediaType: "image/png", base64: "AAAA" }]);
    assert.deepEqual(source.stats.unknownTypes, { novel: 1 });
  });

  it("gives each call its outcome", () => {
    const shell = (metadata) => call("shell", { command: "ls" }, { metadata });
    const calls = callsOf(
      shell({ status: "completed", exit: 0 }),
      shell({ status: "completed", exit: 3 }),
      shell({ status: "completed", timeout: true }),
      shell({ status: "running" }),
      call("execute", {}, { metadata: { error: true } }),
      call("read", {}, failing("tool.execution")),
      call("read", {}, failing("permission.rejected")),
      call("read", {}, failing("aborted", "The user declined this tool call")),
      call("read", {}, failing("aborted", "Tool execution interrupted")),
      call("read", '{"pa', { status: "streaming" }),
    );
    assert.equal(
      calls.map(({ outcome }) => outcome).join(" "),
      "ok failed unknown unknown failed failed rejected rejected unknown unknown",
    );
  });

  it("takes the recorded diffs, and the files that a failed patch had written", () => {
    const metadata = { files: [{ file: "a.ts", patch: "@@ -3,1 +3,1 @@\n-x\n+y\n" }] };
    const patchText = "*** Begin Patch\n*** Update File: a.ts\n@@\n-x\n+y\n*** Add File: b.ts\n+b\n*** End Patch";
    const [edited, patched, written, halfDone] = callsOf(
      call("edit", { path: "a.ts", oldString: "x", newString: "y" }, { metadata }),
      call("patch", { patchText }, { metadata }),
      call("write", { path: "c.ts", content: "c" }, { content: [{ text: "Created file successfully: c.ts" }] }),
      call("patch", { patchText }, failing("tool.execution", "Failed to write b.ts. Completed before failure: a.ts")),
    );
    const hunks = [{ oldStart: 3, newStart: 3, lines: ["-x", "+y"] }];
    assert.deepEqual([edited.files[0].change.hunks, patched.files[0].change.hunks], [hunks, hunks]);
    assert.equal(written.files[0].change.kind, "create");
    assert.deepEqual(
      halfDone.files.map(({ outcome = halfDone.outcome }) => outcome),
      ["ok", "failed"],
    );
  });

  it("reads content that is kept in a table of its own, and sees it change", () => {
    const file = saveVersion2(scratch(), "ses_a", [reply(1, [])]);
    const before = databaseFormat.parts(file);
    const data = JSON.stringify(call("read", { path: "a.ts" }));
    writeDatabase(file, (database) =>
      database.run("INSERT INTO session_part VALUES ('msg_ses_a_v2_0', 'ses_a', 0, 0, ?)", data),
    );
    assert.notDeepEqual(databaseFormat.parts(file), before);
    assert.equal(readSource(databaseFormat, file, "ses_a").calls[0].target, "/work/app/a.ts");
  });

  it("takes a path from the folder that the session was in at the time", () => {
    const move = { location: { directory: "/work/new" }, previous: { location: { directory: "/work/app" } } };
    const reading = (second: number) => reply(second, [call("read", { path: "a.ts" })]);
    const { calls, meta } = read([reading(1), record(2, "location-switched", move), reading(3)], move.location);
    assert.deepEqual(
      [calls[0].target, calls[1].target, meta.cwd, meta.resumeCwd],
      ["/work/app/a.ts", "/work/new/a.ts", "/work/app", "/work/new"],
    );
  });

  it("has a linked worktree as its root, not the project's main checkout", () => {
    assert.equal(read([reply(1, [])], { directory: "/work/linked/src", below: "src" }).meta.gitRoot, "/work/linked");
  });

  it("has the cost that it recorded", () => {
    const costOf = (cost?: number) => read([reply(1, [], { cost })]).events[0].costUsd;
    assert.deepEqual([costOf(0.25), costOf(0), costOf()], [0.25, 0, undefined]);
  });

  it("reads an export as it reads the database", () => {
    const messages = [record(1, "user", { text: "Go" }), reply(2, [call("write", { path: "a.ts", content: "a" })])];
    const info = { id: "ses_a", location: { directory: "/work/app" }, fork: { sessionID: "ses_z" } };
    const exported = readSource(exportFormat, put(path.join(scratch(), "a.json"), JSON.stringify({ info, messages })));
    assert.deepEqual(exported.events, read(messages).events);
    assert.deepEqual([exported.meta.cwd, exported.meta.parentId], ["/work/app", "ses_z"]);
  });

  it("knows an export whose keys were put in another order", () => {
    const text = JSON.stringify({ messages: [], info: { projectID: "p1", id: "ses_a" } });
    assert.ok(exportFormat.recognises({ text, records: [] }, "a.json"));
  });

  it("warns of times in seconds and of counts that are text", () => {
    const { stats } = read([reply(1, [], { time: { created: START / 1000 }, tokens: { input: "100" } })]);
    assert.match(stats.warnings.join(), /in seconds.*no numbers/);
  });

  it("names a table of sessions that it does not know, or whose columns have changed, and reads the rest", () => {
    const home = scratch();
    saveSession(home, "ses_old", [user(1, "Go")]);
    const file = saveVersion2(home, "ses_a", [reply(1, [])]);
    assert.deepEqual(databaseFormat.unreadIn(file), []);
    writeDatabase(file, (database) => {
      database.exec("CREATE TABLE session_v3 AS SELECT 1 AS id; ALTER TABLE session_message RENAME data TO payload");
    });
    assert.deepEqual(databaseFormat.unreadIn(file), [
      "the table session_message is not known",
      "the table session_v3 is not known",
    ]);
    assert.equal(kindsOf(readSource(databaseFormat, file, "ses_old")), "prompt");
  });
});

describe("a session that was upgraded to OpenCode 2", () => {
  const { open } = useServices();
  const originals = [user(1, "Go"), assistant(2, [{ type: "step-start" }, edit("a.ts")])];
  const copies = [
    record(1, "user", { id: "msg_ses_a_0", text: "Go" }),
    reply(2, [call("edit", edit("a.ts").state.input)], { id: "msg_ses_a_1" }),
    record(2, "system", { text: "The available tools have changed." }),
  ];
  const goneOn = [...copies, record(20, "user", { text: "More" }), reply(21, [call("read", { path: "b.ts" })])];

  function upgraded(old, records, home = scratch()) {
    saveSession(home, "ses_a", old);
    return readSource(databaseFormat, saveVersion2(home, "ses_a", records), "ses_a");
  }
  const promptsOf = ({ events }) => events.flatMap(({ kind, text }) => (kind === "prompt" ? text : []));

  it("counts once, also when it goes on", () => {
    assert.equal(kindsOf(upgraded(originals, copies)), "prompt tool usage");
    assert.equal(kindsOf(upgraded(originals, goneOn)), "prompt tool usage prompt tool usage");
  });

  it("keeps the tokens of a compaction, which the upgrade drops", () => {
    const compaction = [{ ...user(3, ""), parts: [{ type: "compaction" }] }, assistant(4, [], { summary: true })];
    const copy = record(3, "compaction", { id: "msg_ses_a_2", status: "completed" });
    const source = upgraded([...originals, ...compaction], [...copies, copy, record(20, "user", { text: "More" })]);
    assert.equal(kindsOf(source), "prompt tool usage compaction usage prompt");
  });

  it("has what version 1 added afterwards, but not what version 2 undid", () => {
    assert.deepEqual(promptsOf(upgraded([...originals, user(30, "Back")], copies)), ["Go", "Back"]);
    assert.deepEqual(promptsOf(upgraded([...originals, user(30, "Back")], goneOn)), ["Go", "More", "Back"]);
    assert.deepEqual(promptsOf(upgraded([...originals, user(10, "Undone")], goneOn)), ["Go", "More"]);
  });

  it("keeps the history that a fork copies from it", async () => {
    const home = scratch();
    upgraded(originals, copies, home);
    const forked = goneOn.map((one) => ({ ...one, id: undefined }));
    saveVersion2(home, "ses_fork", forked, { fork: "ses_a", second: 15 });
    const sessions = await (await open(home)).listSessions();
    assert.deepEqual(
      sessions.map((one) => [one.id, one.promptCount, one.toolCalls, one.tokens.input]),
      [
        ["ses_fork", 1, 1, 100],
        ["ses_a", 1, 1, 100],
      ],
    );
  });

  it("is not doubled by a version 1 that writes to both tables", () => {
    const home = scratch();
    saveSession(home, "ses_a", originals);
    const echo = { ...record(1, "user", { text: "Go" }), time: { created: START + 1005 } };
    const file = saveVersion2(home, "ses_a", [echo]);
    writeDatabase(file, (database) => database.run("DROP TABLE session_v2"));
    assert.deepEqual(promptsOf(readSource(databaseFormat, file, "ses_a")), ["Go"]);
  });
});
