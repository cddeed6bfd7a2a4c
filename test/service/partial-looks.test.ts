import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { setTimeout } from "node:timers/promises";
import { AGENTS } from "../../src/agents/agents";
import type { Indexer } from "../../src/service/indexing/indexer";
import type { IndexStore } from "../../src/store/index-store";
import { filesUnder, writeExamples } from "../faults/world";
import { ClaudeSession, uuid } from "../support/claude";
import { saveSubagent } from "../support/claude-work";
import { useIndexers } from "../support/indexer";
import { seeded } from "../support/random";
import { put, scratch } from "../support/scratch";

const LONG_AGO = new Date("2020-01-01T00:00:00Z");

const sessionIn = (project: string, name = project) =>
  new ClaudeSession({ id: uuid(name), cwd: `/dev/${project}` }).prompt(`Begin ${name}`);

function aged(file: string) {
  fs.utimesSync(file, LONG_AGO, LONG_AGO);
  return file;
}

const addSubagent = (parent: ClaudeSession, home: string, name: string) =>
  saveSubagent(home, parent, new ClaudeSession({ id: name }).prompt(name));

/** A folder's time is trusted only some seconds after it changed, so the clock is put forward. */
const letFoldersSettle = () => mock.method(Date, "now", () => new Date().getTime() + 10_000);
/** With that clock, a change must not fall into the same tick of the file system as the look before it. */
const nextTick = () => setTimeout(15);

const rowsOf = ({ indexer, index }: { indexer: Indexer; index: IndexStore }, file = "") =>
  index.sources
    .all(indexer.folderIds.all)
    .flatMap((source) => (source.path.includes(file) ? (source.session ?? []) : []));

/** The paths below `home` that are looked at from now on. */
function noteLooks(home: string) {
  const spies = [mock.method(fs, "statSync"), mock.method(fs, "readdirSync"), mock.method(fs, "openSync")];
  return () =>
    spies
      .flatMap((spy) => spy.mock.calls.map((call) => String(call.arguments[0])))
      .filter((one) => one.startsWith(home));
}

describe("a partial look", function () {
  this.timeout(60_000);
  const open = useIndexers();
  afterEach(() => mock.restoreAll());

  async function indexed(home: string, options = {}) {
    const opened = open(home, options);
    await opened.indexer.reconcile();
    await nextTick();
    return opened;
  }

  it("leaves alone the old transcripts and session folders of other projects", async () => {
    letFoldersSettle();
    const home = scratch();
    const [own, ...others] = ["app", "shop", "blog"].map((project) => sessionIn(project));
    for (const session of [own, ...others]) {
      aged(session.save(home));
      aged(addSubagent(session, home, `first-${session.id}`));
    }
    const opened = await indexed(home);
    aged(own.prompt("More").save(home));
    aged(addSubagent(own, home, "second"));
    const looks = noteLooks(home);
    assert.equal((await opened.indexer.catchUp()).filesRead, 0);
    assert.equal((await opened.indexer.refreshSessions(rowsOf(opened, own.id))).filesRead, 2);
    assert.deepEqual(
      looks().filter((file) => others.some(({ id }) => file.includes(id))),
      [],
    );
  });

  it("finds whatever can bring a session or an edit into a project", async () => {
    letFoldersSettle();
    const home = scratch();
    const [recent, empty] = [sessionIn("recent"), sessionIn("empty")];
    recent.save(home);
    aged(put(empty.fileIn(home), ""));
    const titles = aged(put(path.join(home, ".codex/session_index.jsonl"), ""));
    writeExamples("codex", home);
    for (const file of filesUnder(path.join(home, ".codex"))) aged(file);
    const { indexer } = await indexed(home);
    const changes = {
      "a new session": () => aged(sessionIn("recent", "second").save(home)),
      "a new project": () => aged(sessionIn("new").save(home)),
      "a recent session that goes on": () => recent.prompt("More").save(home),
      "its first subagent": () => addSubagent(recent, home, "one"),
      "its second subagent": () => addSubagent(recent, home, "two"),
      "an old, empty file that is filled": () => aged(empty.save(home)),
      "a side file that old sessions share": () => fs.appendFileSync(titles, "{}\n"),
      "a new agent": () => writeExamples("cursor", home),
    };
    for (const [name, change] of Object.entries(changes)) {
      change();
      assert.notEqual((await indexer.catchUp()).filesRead, 0, name);
      assert.equal((await indexer.reconcile()).filesRead, 0, name);
      await nextTick();
    }
  });

  it("lists again a folder that changed just before it was listed, since its time may be coarse", async () => {
    const home = scratch();
    const folder = path.dirname(aged(sessionIn("app").save(home)));
    const { statSync } = fs;
    const frozen = statSync(folder);
    mock.method(fs, "statSync", (file: string, options: object) =>
      file === folder ? frozen : statSync(file, options),
    );
    const { indexer } = await indexed(home);
    aged(sessionIn("app", "second").save(home));
    assert.equal((await indexer.catchUp()).filesRead, 1);
  });

  it("takes the whole walk for folders that the index has not seen, and keeps another process's apart", async () => {
    letFoldersSettle();
    const [home, named, store] = [scratch(), scratch(), scratch()];
    aged(sessionIn("app").save(home));
    aged(put(path.join(named, "deep/down/b.jsonl"), sessionIn("shop").text));
    const first = await indexed(home, { store });
    const second = open(home, { store, named: [named] });
    assert.equal((await second.indexer.refreshSessions([])).filesRead, 1);
    assert.deepEqual([rowsOf(first).length, rowsOf(second).length], [1, 2]);
  });

  it("reads what a walk that was stopped had only listed", async () => {
    letFoldersSettle();
    const [home, store] = [scratch(), scratch()];
    aged(sessionIn("app").save(home));
    const { indexer } = await indexed(home, { store });
    aged(sessionIn("app", "second").save(home));
    await Promise.all([indexer.reconcile(), indexer.close()]);
    assert.equal((await open(home, { store }).indexer.catchUp()).filesRead, 1);
  });

  it("tells of what another process wrote, and of a session that went", async () => {
    const [home, store, session] = [scratch(), scratch(), sessionIn("app").edit("old.ts")];
    const file = session.save(home);
    const [writer, reader] = [await indexed(home, { store }), await indexed(home, { store })];
    session.edit("new.ts").save(home);
    await writer.indexer.refresh([file]);
    assert.equal((await reader.indexer.catchUp()).filesRead, 0);
    fs.rmSync(file);
    await reader.indexer.refresh([file]);
    assert.deepEqual(reader.changes, [
      { sessions: [session.id], paths: ["/dev/app/new.ts"] },
      { sessions: [session.id], paths: ["/dev/app/old.ts", "/dev/app/new.ts"] },
    ]);
  });

  for (const agent of AGENTS) {
    it(`leaves nothing for the whole walk as ${agent.id}'s files come, grow and go`, async () => {
      letFoldersSettle();
      const home = scratch();
      writeExamples(agent.id, home);
      const examples = filesUnder(home).map((file) => ({ file, bytes: fs.readFileSync(file) }));
      for (const name of fs.readdirSync(home)) fs.rmSync(path.join(home, name), { recursive: true });
      const opened = await indexed(home);
      const { indexer } = opened;
      const random = seeded(12);
      for (let step = 0; step < 30; step++) {
        const { file, bytes } = random.pick(examples);
        const action = random.pick(["whole", "whole", "whole", "half", "delete"]);
        if (action === "delete") fs.rmSync(file, { force: true });
        else aged(put(file, action === "half" ? bytes.subarray(0, bytes.length / 2) : bytes));
        await indexer.catchUp();
        await indexer.refreshSessions(rowsOf(opened));
        const { sources } = opened.index;
        const revision = sources.revision();
        const { filesRemoved } = await indexer.reconcile();
        assert.deepEqual(
          [sources.journal.since(revision).change, filesRemoved],
          [undefined, 0],
          `${step}: ${action} ${file}`,
        );
        await nextTick();
      }
    });
  }
});
