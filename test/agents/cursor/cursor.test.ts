import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { readStep } from "../../../src/agents/reading/read-source";
import { cursor } from "../../../src/agents/cursor";
import { databaseFormat } from "../../../src/agents/cursor/database";
import { transcriptFormat } from "../../../src/agents/cursor/transcript";
import { readSource, writeDatabase } from "../../support/databases";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { asked, call, prompt, saveChat, saveKeys, saveTranscript, transcriptIn, used, userFolderIn } from "./examples";

const read = (bubbles, chat = {}, keys = {}) =>
  readSource(databaseFormat, saveChat(scratch(), "c", bubbles, chat, keys), "c");
const IN_APP = { workspaceIdentifier: { uri: "file:///work/app" } };

describe("Cursor's database", () => {
  it("gives bubbles in the chat's order, with one that its list lacks in its place in time", () => {
    const stray = { "bubbleId:c:stray": { type: 2, capabilityType: 22, createdAt: "2026-09-01T10:00:01.500Z" } };
    const reply = {
      type: 2,
      text: "Done",
      modelInfo: { modelName: "sonnet" },
      tokenCount: { inputTokens: 0, outputTokens: 0 },
    };
    const { events } = read([prompt("Go"), { type: 2, thinking: { text: "Hm" } }, reply], {}, stray);
    assert.deepEqual(
      events.map(({ kind, model }) => [kind, model]),
      [
        ["prompt", undefined],
        ["thinking", "gpt-5"],
        ["compaction", undefined],
        ["reply", "sonnet"],
      ],
    );
  });

  it("keeps every recorded form of a change, and reads no other key for one", () => {
    const edit = (afterContentId) =>
      call(
        "edit_file_v2",
        { relativeWorkspacePath: "a.ts" },
        { beforeContentId: "composer.content.1", afterContentId },
      );
    const diff = { chunks: [{ oldStart: 4, newStart: 4, diffString: "  a\n- x\n+  y" }] };
    const rawArgs = JSON.stringify({ file_path: "a.ts", old_string: "x", new_string: " y" });
    const keys = { "composer.content.1": "x\r\n", "composer.content.2": "y\r\n", other: "private" };
    const { calls } = read(
      [edit("composer.content.2"), edit("other"), call("search_replace", {}, { diff }, { rawArgs })],
      IN_APP,
      keys,
    );
    assert.equal(calls[0].files[0].path, "/work/app/a.ts");
    assert.deepEqual(
      calls.map(({ files }) => files[0].change),
      [
        { kind: "update", before: "x\r\n", after: "y\r\n" },
        { kind: "update", before: "x\r\n" },
        {
          kind: "update",
          replacements: [{ oldText: "x", newText: " y", all: false }],
          hunks: [{ oldStart: 4, newStart: 4, lines: [" a", "-x", "+ y"] }],
        },
      ],
    );
  });

  it("gives each call its outcome", () => {
    const run = (result, more = {}) => call("run_terminal_command_v2", { command: "make", cwd: "" }, result, more);
    const bubbles = [
      run({ output: "ok" }),
      run({ exitCode: 2 }),
      run({ rejected: true }),
      run({}, { status: "error" }),
      run({}, { status: "cancelled" }),
      run({}, { userDecision: "rejected" }),
    ];
    const { calls } = read(bubbles, IN_APP);
    assert.equal(calls.map(({ outcome }) => outcome).join(" "), "ok failed rejected failed unknown rejected");
    assert.deepEqual([calls[0].scripts, calls[0].output], [[{ text: "make", cwd: "/work/app" }], "ok"]);
  });

  it("finds the folder and the branch wherever a version keeps them", () => {
    const layout = JSON.stringify({ listDirV2Result: { directoryTreeRoot: { absPath: "/work/sent" } } });
    const { meta } = read(
      [prompt("Go")],
      {},
      { "messageRequestContext:c:b0": { gitStatusRaw: "On branch fix/a\n", projectLayouts: [layout] } },
    );
    assert.deepEqual([meta.cwd, meta.branch], ["/work/sent", "fix/a"]);

    const home = scratch();
    const file = saveChat(home, "c", [], { conversation: [{ ...prompt("Inline"), bubbleId: "b" }] });
    const workspace = path.join(userFolderIn(home), "workspaceStorage", "1");
    put(path.join(workspace, "workspace.json"), '{"folder":"file:///work/old%20app"}');
    saveKeys(path.join(workspace, "state.vscdb"), "ItemTable", {
      "composer.composerData": { allComposers: [{ composerId: "c" }] },
    });
    const old = readSource(databaseFormat, file, "c");
    assert.deepEqual([old.meta.cwd, old.events[0].text], ["/work/old app", "Inline"]);

    writeDatabase(file, (database) => {
      database.exec("CREATE TABLE composerHeaders (composerId TEXT PRIMARY KEY, value TEXT)");
      database.run("INSERT INTO composerHeaders VALUES ('c', ?)", JSON.stringify(IN_APP));
    });
    assert.equal(readSource(databaseFormat, file, "c").meta.cwd, "/work/app");
  });

  it("gives each turn the branch of its prompt", () => {
    const sent = (branch) => ({ gitStatusRaw: `On branch ${branch}\n` });
    const keys = { "messageRequestContext:c:b0": sent("fix"), "messageRequestContext:c:b2": sent("main") };
    const path = saveChat(scratch(), "c", [prompt("Go"), prompt("On"), prompt("Merge")], {}, keys);
    const { recorded } = readStep(databaseFormat, { path, part: "c" });
    assert.deepEqual(
      recorded.map(({ branch }) => branch),
      ["fix", "fix", "main"],
    );
  });

  it("times a call by its start and its end, where it has both", () => {
    const at = Date.parse("2026-09-01T10:00:05Z");
    const run = (times) => ({ ...call("run_terminal_command_v2", { command: "make" }), ...times });
    const { calls, meta } = read([
      run({ startedAtMs: at, completedAtMs: at + 90_000 }),
      run({ startedAtMs: at + 1 }),
      run({ startedAtMs: 0, completedAtMs: at }),
    ]);
    assert.deepEqual(
      calls.map(({ timestamp, durationMs }) => [timestamp.slice(17), durationMs]),
      [
        ["05.000Z", 90_000],
        ["05.001Z", undefined],
        ["02.000Z", undefined],
      ],
    );
    assert.equal(meta.endTime, "2026-09-01T10:01:35.000Z");
  });

  it("loses only a bad bubble", () => {
    const { events, stats } = read([prompt("Go"), prompt("Lost"), prompt("On")], {}, { "bubbleId:c:b1": "{" });
    assert.deepEqual([events.map(({ text }) => text), stats.skippedLines], [["Go", "On"], 1]);
  });
});

describe("Cursor's transcripts", () => {
  it("give attempts, and the folder that the project's name stands for", () => {
    const patch = "*** Begin Patch\n*** Add File: b.ts\n+b\n*** End Patch";
    const file = saveTranscript(scratch(), "c", [
      asked("Go"),
      used("ApplyPatch", patch),
      used("Delete", { path: "/work/my.app/src/a.ts" }),
    ]);
    const { meta, events, calls } = readSource(transcriptFormat, file);
    assert.deepEqual([meta, events.length, events[0].text], [{ sessionId: "c", cwd: "/work/my.app" }, 3, "Go"]);
    assert.deepEqual(
      calls.map(({ outcome, files }) => [outcome, files[0].path, files[0].change.kind]),
      [
        ["unknown", "/work/my.app/b.ts", "create"],
        ["unknown", "/work/my.app/src/a.ts", "delete"],
      ],
    );
  });

  it("date each turn by the time that it begins with", () => {
    const timeOf = (written) => {
      const text = `<timestamp>${written}</timestamp>\n<user_query>\nGo\n</user_query>`;
      const records = [{ role: "user", message: { content: text } }, used("Read", { path: "/a.ts" })];
      const { meta, events } = readSource(transcriptFormat, saveTranscript(scratch(), "c", records));
      assert.deepEqual(
        events.map(({ kind, timestamp }) => [kind, timestamp]),
        [
          ["prompt", meta.startTime],
          ["tool", undefined],
        ],
      );
      return meta.startTime?.slice(0, 16);
    };
    assert.equal(timeOf("Monday, Jul 6, 2026, 2:15 PM (UTC+2)"), "2026-07-06T12:15");
    assert.equal(timeOf("Monday, Jul 6, 2026, 12:05\u202fAM (UTC+5:30)"), "2026-07-05T18:35");
    assert.equal(timeOf("Thursday, December 31, 2026, 12:05 PM (UTC-3:30)"), "2026-12-31T15:35");
    assert.equal(timeOf("Monday, Jul 6, 2026, 23:15 (UTC)"), "2026-07-06T23:15");
    assert.equal(timeOf("Monday, Jul 6, 2026, 2:15 PM"), undefined);
  });

  it("take no time from what the person typed", () => {
    const typed = "Parse <timestamp>Monday, Jul 6, 2026, 2:15 PM (UTC+2)</timestamp>";
    const records = [asked(typed), { role: "user", message: { content: typed } }];
    const { meta, events } = readSource(transcriptFormat, saveTranscript(scratch(), "c", records));
    assert.deepEqual([meta.startTime, ...events.map(({ text }) => text)], [undefined, typed, typed]);
  });

  it("find their folder on the disk if no call names it, and only one folder fits", () => {
    const home = fs.realpathSync.native(scratch());
    for (const name of ["my_app.v2/.git/a", "my_app.v2/文档/a", "my_app.v2/web/a", "a/b/c", "a-b/c", "src/магазин/a"])
      put(path.join(home, name), "");
    const folderOf = (name) => {
      const project = path
        .join(home, name)
        .replace(/[^a-z0-9]+/gi, "-")
        .replace(/^-|-$/g, "");
      const file = path.join(scratch(), project, "agent-transcripts", "c.jsonl");
      const { cwd } = readSource(transcriptFormat, put(file, `${JSON.stringify(asked("Why"))}\n`)).meta;
      return cwd && path.relative(home, cwd).replaceAll("\\", "/");
    };
    assert.deepEqual(["my_app.v2", "my_app.v2/web", "my_app.v2-admin", "a-b", "src/магазин"].map(folderOf), [
      "my_app.v2",
      "my_app.v2/web",
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("are read in their older form, as plain text", () => {
    const text =
      "user:\n<user_query>\nGo\n</user_query>\n\nassistant:\n[Thinking] Hm\n[Tool call] Read\n  path: /work/my-app/a.ts\n[Tool result] Read\n\nassistant:\nDone\n";
    const { events } = readSource(transcriptFormat, put(transcriptIn(scratch(), "c.txt"), text));
    assert.deepEqual(
      events.map((one) => `${one.kind} ${one.text ?? one.target}`),
      ["prompt Go", "thinking Hm", "tool /work/my-app/a.ts", "reply Done"],
    );
  });

  it("are the only chats that can be resumed", () => {
    assert.deepEqual(cursor.resume("c", transcriptFormat.name).args, ["--resume", "c"]);
    assert.equal(cursor.resume("c", databaseFormat.name), undefined);
  });
});

describe("a Cursor chat", () => {
  const { open } = useServices();

  it("counts once, by the database, for as long as that has it", async () => {
    const home = scratch();
    const service = await open(home);
    const seen = async () => {
      await service.refresh();
      const sessions = (await service.listSessions()).map(({ id, promptCount }) => `${id}:${promptCount}`);
      return [...sessions, ...(await service.extractFiles("c")).map(({ outcome }) => outcome)].join(" ");
    };
    const records = [asked("Go"), used("Write", { path: "/work/my-app/a.ts", contents: "a" })];
    saveTranscript(home, "c/c", records);
    saveChat(home, "c", []);
    assert.equal(await seen(), "c:1 unknown");
    const file = saveChat(home, "c", [prompt("Go"), call("write", { relativeWorkspacePath: "/work/my-app/a.ts" })]);
    assert.equal(await seen(), "c:1 ok");
    saveTranscript(home, "c/c", [...records, asked("More")]);
    assert.equal(await seen(), "c:1 ok");
    writeDatabase(file, (database) => database.run("DELETE FROM cursorDiskKV"));
    assert.equal(await seen(), "c:2 unknown");
  });

  it("holds the chats in subComposerIds, without the history that a rival copied", async () => {
    const home = scratch();
    const before = [prompt("Go"), call("read_file_v2", { targetFile: "/a.ts" })];
    saveChat(home, "c", before, { subComposerIds: ["sub", "rival"] });
    saveChat(home, "sub", [prompt("Brief"), call("read_file_v2", { targetFile: "/b.ts" })]);
    saveChat(home, "rival", [...before, call("read_file_v2", { targetFile: "/c.ts" })], { isBestOfNSubcomposer: true });
    const service = await open(home);
    assert.deepEqual(
      (await service.listSessions()).map(({ id }) => id),
      ["c"],
    );
    assert.deepEqual((await service.extractFiles("c")).map((one) => one.path).sort(), ["/a.ts", "/b.ts", "/c.ts"]);
  });

  it("counts each call of a transcript in the period of its prompt", async () => {
    const home = scratch();
    const turn = (day) => [
      { role: "user", message: { content: `<timestamp>Jul ${day}, 2026, 12:00 PM (UTC)</timestamp>\nGo` } },
      used("Read", { path: "/a.ts" }),
    ];
    saveTranscript(home, "c", [...turn(6), ...turn(20)]);
    const { promptCount, toolCalls } = await (await open(home)).analytics({ since: "2026-07-10" });
    assert.deepEqual([promptCount, toolCalls], [1, 1]);
  });

  it("holds its subagents' work, once", async () => {
    const home = scratch();
    saveChat(home, "c", [prompt("Go")], { subagentComposerIds: ["sub"] });
    saveChat(home, "sub", [prompt("Brief"), call("read_file_v2", { targetFile: "/a.ts" })]);
    saveChat(home, "deeper", [call("read_file_v2", { targetFile: "/b.ts" })], {
      subagentInfo: { parentComposerId: "sub" },
    });
    saveTranscript(home, "c/subagents/sub", [used("Read", { path: "/a.ts" })]);
    const service = await open(home);
    await service.refresh();
    assert.deepEqual(
      (await service.listSessions()).map((one) => [one.id, one.promptCount, one.toolCalls]),
      [["c", 1, 2]],
    );
  });
});
