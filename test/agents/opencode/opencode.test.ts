import assert from "node:assert/strict";
import path from "node:path";
import { opencode } from "../../../src/agents/opencode";
import { databaseFormat } from "../../../src/agents/opencode/database";
import { readSource, writeDatabase } from "../../support/databases";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { assistant, edit, saveOldSession, saveSession, START, tool, user } from "./examples";

const read = (messages, options = {}) =>
  readSource(databaseFormat, saveSession(scratch(), "ses_a", messages, options), "ses_a");
const callsOf = (...parts) => read([assistant(1, parts)]).calls;

describe("OpenCode", () => {
  const { open } = useServices();
  async function sessionsIn(home: string) {
    const service = await open(home);
    await service.refresh();
    return service.listSessions();
  }

  it("reads an export in a named folder as it reads the database", async () => {
    const said = [user(1, "Rename x"), assistant(2, [edit("a.ts")])];
    const messages = said.map(({ parts, ...info }) => ({ info, parts }));
    const info = { id: "ses_a", directory: "/work/app", time: { created: START } };
    const folder = path.dirname(put(path.join(scratch(), "out.json"), JSON.stringify({ info, messages }, null, 2)));
    const service = await open(scratch(), { transcriptFolders: [folder] });
    const home = scratch();
    saveSession(home, "ses_a", said);
    const [exported, stored] = [await service.transcript("ses_a"), await (await open(home)).transcript("ses_a")];
    assert.deepEqual(exported.events, stored.events);
    assert.deepEqual([exported.session.agent, exported.session.cwd], ["opencode", "/work/app"]);
  });

  it("follows the variables that move its files", () => {
    const folders = opencode.folders({
      home: "/h",
      env: { XDG_DATA_HOME: "/data", OPENCODE_DB: "/else/o.db" },
      platform: "linux",
    });
    assert.deepEqual(
      folders.map((one) => path.resolve(one)),
      ["/data/opencode", "/data/opencode/storage/session", "/else/o.db"].map((one) => path.resolve(one)),
    );
  });

  it("tells what was typed from what was added, and notes what happened on the way", () => {
    const attached = [
      { type: "text", text: "File text", synthetic: true },
      { type: "file", url: "data:image/png;base64,AAAA" },
    ];
    const { events, meta } = read(
      [
        user(1, "Fix it", ...attached),
        assistant(2, [{ type: "reasoning", text: "Hm" }], {
          error: { name: "MessageAbortedError" },
          tokens: { input: 0, output: 0 },
        }),
        { ...user(3, ""), parts: [{ type: "compaction" }] },
        assistant(4, [{ type: "text", text: "So far" }], { summary: true, tokens: undefined }),
        user(5, "Again"),
      ],
      { revert: '{"messageID":"msg_ses_a_4"}' },
    );
    assert.deepEqual(
      events.map(({ kind }) => kind).join(" "),
      "context prompt thinking interruption compaction context rewind prompt",
    );
    assert.deepEqual([events[1].text, events[1].images], ["Fix it", [{ mediaType: "image/png", base64: "AAAA" }]]);
    assert.deepEqual([meta.summary, meta.cwd, meta.gitRoot], [undefined, "/work/app", "/work/app"]);
  });

  it("adds reasoning to the output, unless the total shows that it is in it", () => {
    const outputAt = (total) =>
      read([assistant(1, [], { tokens: { total, input: 100, output: 30, reasoning: 8 } })]).events[0].output;
    assert.deepEqual([outputAt(138), outputAt(undefined), outputAt(130)], [38, 38, 30]);
  });

  it("gives each call its outcome", () => {
    const failing = (error) => tool("read", {}, { status: "error", error });
    const calls = callsOf(
      tool(
        "bash",
        { command: "ls", workdir: "src" },
        { metadata: { exit: 0 }, time: { start: START + 1100, end: START + 1350 } },
      ),
      tool("bash", { command: "false" }, { metadata: { exit: 1 } }),
      tool("invalid", {}),
      failing("No such file"),
      failing("Error: The user rejected permission to use this specific tool call."),
      failing("Tool execution aborted"),
      tool("read", {}, { status: "running" }),
    );
    assert.equal(calls.map(({ outcome }) => outcome).join(" "), "ok failed failed failed rejected unknown unknown");
    assert.deepEqual([calls[0].scripts, calls[0].durationMs], [[{ text: "ls", cwd: "/work/app/src" }], 250]);
    assert.equal(calls[6].unanswered, "call_0");
  });

  it("keeps every recorded form of a change", () => {
    const metadata = {
      diff: "--- a\n+++ a\n@@ -3,1 +3,1 @@\n-x\n+y\n",
      filediff: { file: "/work/app/a.ts", before: "x", after: "y" },
    };
    const calls = callsOf(
      tool("edit", { filePath: "a.ts", oldString: "x", newString: "y" }, { metadata }),
      tool("write", { filePath: "b.ts", content: "b" }, { metadata: { exists: false } }),
      tool("write", { filePath: "b.ts", content: "c" }, { metadata: { exists: true } }),
      tool(
        "apply_patch",
        { patchText: "*** Begin Patch\n*** Delete File: b.ts\n*** End Patch" },
        { metadata: { files: [{ filePath: "/work/app/b.ts", before: "c", after: "" }] } },
      ),
    );
    const hunks = [{ oldStart: 3, newStart: 3, lines: ["-x", "+y"] }];
    assert.deepEqual(
      calls.map(({ files }) => files[0].change),
      [
        { kind: "update", replacements: [{ oldText: "x", newText: "y", all: false }], before: "x", after: "y", hunks },
        { kind: "create", after: "b" },
        { kind: "overwrite", after: "c" },
        { kind: "delete", before: "c" },
      ],
    );
  });

  it("loses only a bad row, and counts an unknown type", () => {
    const file = saveSession(scratch(), "ses_a", [assistant(1, [edit("a.ts"), edit("b.ts"), { type: "novel" }])]);
    writeDatabase(file, (database) => database.run("UPDATE part SET data = '{' WHERE id = 'prt_ses_a_0_0'"));
    const { calls, stats } = readSource(databaseFormat, file, "ses_a");
    assert.deepEqual(
      [calls.map(({ target }) => target), stats.skippedLines, stats.unknownTypes],
      [["/work/app/b.ts"], 1, { novel: 1 }],
    );
  });

  for (const [layout, save, key] of [
    ["database", saveSession, "parent"],
    ["older files", saveOldSession, "parentID"],
  ] as const) {
    it(`counts subagents of any depth with their session, in the ${layout}`, async () => {
      const home = scratch();
      save(home, "ses_a", [user(1, "Go"), assistant(2, [tool("task", {}, { metadata: { sessionId: "ses_b" } })])]);
      save(home, "ses_b", [user(3, "Brief"), assistant(4, [edit("b.ts")])], { [key]: "ses_a" });
      save(home, "ses_c", [user(3, "Brief"), assistant(4, [edit("c.ts")])], { [key]: "ses_b" });
      const sessions = await sessionsIn(home);
      assert.deepEqual(
        sessions.map((one) => [one.id, one.promptCount, one.toolCalls, one.tokens.input]),
        [["ses_a", 1, 3, 300]],
      );
    });
  }

  it("leaves copied history with the session that was forked, also if that goes on last", async () => {
    const home = scratch();
    const shared = [user(1, "Go"), assistant(2, [edit("a.ts")])];
    saveSession(home, "ses_z", [...shared, user(30, "Later")]);
    saveSession(home, "ses_fork", [...shared, user(11, "Otherwise"), assistant(12, [])], { second: 10 });
    const counts = (await sessionsIn(home)).map((one) => [one.id, one.promptCount, one.toolCalls, one.tokens.input]);
    assert.deepEqual(counts, [
      ["ses_z", 2, 1, 100],
      ["ses_fork", 1, 0, 100],
    ]);
  });

  it("prefers the database to the older files of the same session", async () => {
    const home = scratch();
    const messages = [user(1, "Go"), assistant(2, [edit("a.ts")])];
    saveOldSession(home, "ses_a", [...messages, user(3, "Undone since")], { title: "Old" });
    saveSession(home, "ses_a", messages, { title: "New" });
    assert.deepEqual(
      (await sessionsIn(home)).map((one) => [one.title, one.promptCount, one.toolCalls]),
      [["New", 1, 1]],
    );
  });
});
