import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { STEP_BYTES } from "../../src/service/indexing/read-job";
import { ClaudeSession } from "../support/claude";
import { parsed } from "../support/claude-work";
import { put, scratch } from "../support/scratch";
import { idsOf, openService, useServices } from "../support/service";

const INDEX_FILE = /^index-v\d+\.db\.\d+$/;
const asked = (id: string) => new ClaudeSession({ id }).prompt(`Task ${id}`);

describe("indexing", () => {
  const { open, serve } = useServices();

  it("reads only what is new, and without the archive drops what is gone", async () => {
    const session = asked("a").edit("a.ts", "a", "b", { answered: false });
    const home = scratch();
    for (const one of [session, asked("b")]) one.save(home);
    const service = await open(home, { archive: false });
    assert.equal((await service.refresh()).filesRead, 2);
    assert.equal((await service.refresh()).filesRead, 0);
    const before = session.text.length;
    session.prompt("More").save(home);
    fs.rmSync(asked("b").fileIn(home));
    const bytesRead = session.text.length - before;
    assert.deepEqual(await service.refresh(), { files: 1, sessions: 1, filesRead: 1, bytesRead, filesRemoved: 1 });
  });

  it("completes a call, and a half-written line, when the rest arrives", async () => {
    const session = asked("a").edit("a.ts");
    const { home, service } = await serve();
    const state = async (text: string) => {
      put(session.fileIn(home), text);
      await service.refresh();
      const [{ outcome }] = await service.extractFiles("a");
      const { totalLines, skippedLines, orphanedToolCalls } = await service.doctor("a");
      return [outcome, totalLines, skippedLines, orphanedToolCalls];
    };
    assert.deepEqual(await state(session.text.slice(0, -30)), ["unknown", 3, 1, 1]);
    assert.deepEqual(await state(session.text), ["ok", 3, 0, 0]);
  });

  it("reads a file of more than one step as if whole", async () => {
    const session = asked("long");
    // The results are the long records, so a step ends between a call and its result.
    for (let i = 0; i < 10; i++) session.read(`${i}.ts`, `${" ".repeat(STEP_BYTES / 9)}word${i}`);
    assert.ok(session.text.length > STEP_BYTES);
    const { service } = await serve(session);
    assert.deepEqual(await service.listSessions(), [(await parsed(session)).session]);
    assert.deepEqual(
      (await service.extractFiles("long")).map(({ outcome }) => outcome),
      Array(10).fill("ok"),
    );
    assert.match((await service.search("word9"))[0].hits[0].snippet, /word9/);
  });

  it("is not stopped by counts too large to add up exactly", async () => {
    const session = asked("huge");
    for (let i = 0; i < 2; i++) session.assistant([], { usage: { output_tokens: Number.MAX_SAFE_INTEGER } });
    assert.deepEqual(idsOf(await (await serve(session, asked("a"))).service.listSessions()), ["huge", "a"]);
  });

  it("starts a damaged index anew", async () => {
    const [home, store] = [scratch(), scratch()];
    asked("a").save(home);
    await (await open(home, { store, background: true })).refresh();
    const [index] = fs.readdirSync(store).filter((name) => INDEX_FILE.test(name));
    const damaged = path.dirname(put(path.join(scratch(), index), "no database ".repeat(100)));
    assert.deepEqual(idsOf(await (await open(home, { store: damaged })).listSessions()), ["a"]);
  });

  it("rebuilds an index whose damage shows only in use", async () => {
    const [home, store] = [scratch(), scratch()];
    asked("a").save(home);
    const first = await openService(home, { store });
    await first.refresh();
    await first.close();
    const index = path.join(
      store,
      fs.readdirSync(store).find((name) => INDEX_FILE.test(name)),
    );
    const bytes = fs.readFileSync(index);
    fs.writeFileSync(index, bytes.fill(7, 4096 * 2));
    assert.deepEqual(idsOf(await (await open(home, { store })).listSessions()), ["a"]);
  });

  it("counts once a session that is also in a named folder", async () => {
    const [home, folder, session] = [scratch(), scratch(), asked("a").edit("a.ts")];
    put(path.join(folder, "deep/full.jsonl"), session.text);
    session.edit("b.ts").save(home);
    const service = await open(home, { transcriptFolders: [folder, path.join(home, ".claude")] });
    assert.deepEqual(await service.listSessions(), [(await parsed(session)).session]);
  });
});

describe("two services on one store", () => {
  const { open } = useServices();

  it("answer from their own folders, and prune no others", async () => {
    const [store, first, second] = [scratch(), scratch(), scratch()];
    asked("a").edit("x.ts").save(first);
    put(path.join(second, "b.jsonl"), asked("b").edit("x.ts").text);
    const a = await open(first, { store });
    const b = await open(scratch(), { store, transcriptFolders: [second] });
    for (const service of [a, b]) await service.refresh();
    for (const [service, id, other] of [
      [a, "a", "b"],
      [b, "b", "a"],
    ] as const) {
      assert.equal((await service.refresh()).filesRead, 0);
      const answers = [service.listSessions(), service.sessionsByFile("x.ts"), service.search("task")];
      assert.deepEqual((await Promise.all(answers)).map(idsOf), [[id], [id], [id]]);
      assert.equal(await service.getSessionMetadata(other), undefined);
      assert.equal((await service.doctor()).totalLines, 3);
    }
  });

  it("count nothing twice when they read the same files at once", async () => {
    const [store, home] = [scratch(), scratch()];
    const sessions = ["a", "b", "c"].map(asked);
    const services = [await open(home, { store }), await open(home, { store })];
    for (const calls of [3, 6]) {
      for (const session of sessions) session.edit("x.ts").save(home);
      await Promise.all(services.map((service) => service.refresh()));
      for (const service of services) assert.equal((await service.analytics()).toolCalls, calls);
    }
  });
});

describe("doctor", () => {
  const { open, serve } = useServices();

  it("says what is wrong and where, and each fault costs only itself", async () => {
    const [home, named, session] = [scratch(), scratch(), asked("a").raw({ type: "novel" })];
    const beside = (name: string, text: string) => put(path.join(path.dirname(session.fileIn(home)), name), text);
    const good = beside("a.jsonl", `${session.text}bad\n{"cut`);
    const [empty, junk] = [beside("empty.jsonl", ""), beside("junk.jsonl", "junk\n")];
    beside("bookkeeping.jsonl", '{"type":"file-history-snapshot"}\n');
    beside("notes.txt", "not looked at");
    const stray = put(path.join(named, "package.json"), '{"name":"app"}');
    const service = await open(home, { transcriptFolders: [named, path.join(named, "missing")] });

    assert.deepEqual(idsOf(await service.listSessions()), ["a"]);
    const all = await service.doctor();
    const own = [`${good}: line 3: not a JSON record: bad`, `${good}: line 4: truncated final line: {"cut`];
    const others = [
      `${empty}: the file is empty`,
      `${junk}: no line is a record: not a transcript, or wholly malformed`,
      `${junk}: line 1: not a JSON record: junk`,
      `${stray}: not a transcript of a known agent`,
    ];
    assert.deepEqual(all.warnings.sort(), [...own, ...others].sort());
    assert.deepEqual([all.totalLines, all.skippedLines], [6, 3]);
    const folder = (at: string) => all.folders?.find((one) => one.path === at);
    const projects = path.join(home, ".claude", "projects");
    assert.deepEqual(folder(projects), { path: projects, agent: "claude-code", exists: true, files: 4, sessions: 1 });
    assert.equal(folder(path.join(named, "missing"))?.exists, false);
    assert.deepEqual(await service.doctor("a"), {
      ...{ totalLines: 4, skippedLines: 2, orphanedToolCalls: 0, warnings: own },
      unknownRecordTypes: { "claude-code: novel": 1 },
    });
  });

  it("names a file that cannot be read, which keeps its last good state", async function () {
    if (process.platform === "win32") this.skip();
    const session = asked("a");
    const { home, service } = await serve(session);
    const file = session.fileIn(home);
    await service.refresh();
    // Permissions do not bind root, but nobody reads a pipe as a file.
    fs.rmSync(file);
    execFileSync("mkfifo", [file]);
    await service.refresh();
    assert.deepEqual((await service.doctor()).warnings, [`${file}: could not be read: not a regular file`]);
    assert.deepEqual(idsOf(await service.listSessions()), ["a"]);
    fs.rmSync(file);
    session.prompt("More").save(home);
    await service.refresh();
    assert.deepEqual([(await service.doctor()).warnings, (await service.analytics()).promptCount], [[], 2]);
  });
});
