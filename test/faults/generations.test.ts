// The index's files under processes that stay open: damaged, deleted, replaced, outdated and scrubbed.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { Database } from "../../src/sqlite/database";
import { IndexStore } from "../../src/store/index-store";
import { SCHEMA_VERSION } from "../../src/store/schema";
import { writeFailure } from "../../src/store/write-failure";
import { writeDatabase } from "../support/databases";
import { lockOpenDatabases } from "../support/open-files";
import { put, scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";
import { answersIn, answersOf, busySession, describeOnUnix, World } from "./world";

const SECRET = "zyxqwv";
const generation = (number: number) => `index-v${SCHEMA_VERSION}.db.${number}`;
const NEWER = `index-v${SCHEMA_VERSION + 1}.db.1`;

const databasesIn = (store: string) => fs.readdirSync(store).filter((name) => /^index-v\d+\.db[.\d]*$/.test(name));

function thrownBy(work: () => unknown): Error {
  try {
    work();
  } catch (error) {
    return error as Error;
  }
  assert.fail("It did not throw");
}

/** Through SQLite, so that the connections that are open see it. */
const damage = (file: string) => writeDatabase(file, (database) => database.exec("DROP TABLE accesses"));

/** Call it in a `describe`. Opens what stands in for another release's index, which holds the secret. */
function useOtherReleases() {
  const opened: Database[] = [];
  afterEach(() => opened.splice(0).forEach((database) => database.close()));
  return (store: string, name: string) => {
    fs.mkdirSync(store, { recursive: true });
    const database = new Database(path.join(store, name));
    opened.push(database);
    database.exec(`PRAGMA journal_mode = WAL;
      CREATE TABLE IF NOT EXISTS prompts (text); INSERT INTO prompts VALUES ('${SECRET}');
      CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content='', contentless_delete=1);
      INSERT OR REPLACE INTO words (rowid, text) VALUES (1, '${SECRET}')`);
    return database;
  };
}

/** A world with one session that holds the secret. */
function withSecret() {
  const world = new World(1, 5);
  const session = busySession(7, 5).prompt(`The password is ${SECRET}`);
  session.save(world.home);
  const holders = () =>
    world.indexFiles().filter((file) => !file.endsWith("-shm") && fs.readFileSync(file).includes(SECRET.slice(1)));
  return { world, id: session.id, holders };
}

for (const system of ["a system that deletes open files", "a system that does not"]) {
  describeOnUnix(`the index on ${system}`, () => {
    if (system.endsWith("not")) lockOpenDatabases();
    const { open } = useServices();
    const otherRelease = useOtherReleases();
    const openIn = ({ home, store }: World) => open(home, { store });

    it("is cured by a new generation, which all follow, and the old one goes when the last has left it", async () => {
      const world = new World(2, 10);
      const service = await openIn(world);
      const expected = await answersOf(service);
      const asked = ["by-file", "/home/dev/app/a.ts"];
      const before = await world.json(asked);

      damage(path.join(world.store, generation(1)));
      assert.deepEqual(await world.json(asked), before);
      assert.deepEqual(databasesIn(world.store), [generation(1), generation(2)]);
      // This question does not meet the damage.
      await service.listSessions();
      // Elsewhere the bundled driver's closed connection keeps the file until garbage is collected.
      if (!system.endsWith("not")) assert.deepEqual(databasesIn(world.store), [generation(2)]);
      assert.deepEqual(await answersOf(service), expected);
    });

    it("of an earlier release goes once nothing uses it, and a newer release's stays", async () => {
      const world = new World(1, 5);
      const inUse = otherRelease(world.store, "index-v9.db");
      for (const name of ["index-v8.db", NEWER]) otherRelease(world.store, name).close();
      put(path.join(world.store, "index-v7.db"), "Not a database");
      put(path.join(world.store, "index-v6.db-wal"), "Left behind");

      await world.answers();
      assert.deepEqual(databasesIn(world.store), [generation(1), NEWER, "index-v9.db"].sort());
      inUse.close();
      await world.answers();
      const left = world.indexFiles().map((file) => path.basename(file));
      assert.deepEqual(
        left.filter((name) => !name.startsWith(generation(1))),
        [NEWER],
      );
      assert.equal(otherRelease(world.store, NEWER).all("SELECT * FROM prompts").length, 2);
    });

    it("keeps no word of a forgotten session in any file, whoever has it open", async () => {
      const { world, id, holders } = withSecret();
      const idle = await openIn(world);
      const busy = await openIn(world);
      assert.ok(idsOf(await idle.listSessions()).includes(id));
      damage(path.join(world.store, generation(1)));
      await answersOf(busy);
      const earlier = otherRelease(world.store, "index-v9.db");
      otherRelease(world.store, NEWER);
      otherRelease(world.store, "index-v8.db").exec("PRAGMA wal_checkpoint(TRUNCATE)");
      const broken = path.join(world.store, "index-v8.db");
      fs.writeFileSync(broken, fs.readFileSync(broken).fill(0xff, 0, 200));

      await busy.forget([id]);
      assert.deepEqual(holders(), []);
      assert.ok(!idsOf(await idle.listSessions()).includes(id));
      // The earlier release goes on, in a file that its other processes share.
      earlier.run("INSERT INTO prompts VALUES ('more')");
      writeDatabase(earlier.file, (again) => assert.equal(again.all("SELECT * FROM prompts").length, 1));
    });
  });
}

describe("forget", () => {
  const { open } = useServices();
  afterEach(() => mock.restoreAll());

  it("names an index that it can neither delete nor empty, scrubs the rest, and can be given again", async () => {
    const { world, id, holders } = withSecret();
    const service = await open(world.home, { store: world.store });
    const stuck = put(path.join(world.store, NEWER), SECRET);
    for (const name of ["rmSync", "truncateSync"] as const) {
      const original = fs[name] as (...args: unknown[]) => void;
      mock.method(fs, name, (...args: unknown[]) => (args[0] === stuck ? assert.fail("busy") : original(...args)));
    }
    await assert.rejects(service.forget([id]), (error: Error) => error.message.includes(stuck));
    assert.deepEqual(holders(), [stuck]);
    mock.restoreAll();
    await service.forget([id]);
    assert.deepEqual(holders(), []);
  });

  it("leaves no word in an index whose damage shows only while it is scrubbed", async () => {
    const { world, id, holders } = withSecret();
    const service = await open(world.home, { store: world.store });
    const before = idsOf(await service.listSessions());
    writeDatabase(path.join(world.store, generation(1)), (database) => database.exec("DROP TABLE cache"));
    await service.forget([id]);
    assert.deepEqual(holders(), []);
    assert.deepEqual(
      idsOf(await service.listSessions()),
      before.filter((other) => other !== id),
    );
  });
});

describeOnUnix("a process that stays open", () => {
  const { open } = useServices();
  const remove = (files: string[]) => files.forEach((file) => fs.rmSync(file));
  const FAULTS: Record<string, (world: World) => unknown> = {
    "is deleted": (world) => remove(world.indexFiles()),
    "is deleted, but not its log": (world) => remove([path.join(world.store, generation(1))]),
    "loses its log": (world) => remove(world.indexFiles().filter((file) => /-(?:wal|shm)$/.test(file))),
    "is replaced by a backup": (world) => {
      const file = path.join(world.store, generation(1));
      const backup = path.join(world.folder, "backup");
      writeDatabase(file, (database) => database.run("VACUUM INTO ?", backup));
      fs.renameSync(backup, file);
    },
    "goes with the whole store": (world) => fs.rmSync(world.store, { recursive: true }),
  };

  for (const [name, cause] of Object.entries(FAULTS)) {
    it(`sees what another process forgets after the index ${name}`, async () => {
      const { world, id, holders } = withSecret();
      // In the background, as in an editor, a question starts no refresh of its own.
      const service = await open(world.home, { store: world.store, background: true, archive: false });
      const { sessions } = await answersOf(service);
      cause(world);
      await world.json(["forget", id, "--yes"]);
      const others = idsOf(sessions).filter((other) => other !== id);
      assert.deepEqual(idsOf(await service.listSessions()).sort(), others.sort());
      assert.deepEqual(await answersOf(service), await world.answers());
      assert.deepEqual(holders(), []);
    });
  }

  it("reads a log from its start if its checkpoint in the index is damaged", async () => {
    const world = new World(2, 10);
    const service = await open(world.home, { store: world.store });
    await service.refresh();
    writeDatabase(path.join(world.store, generation(1)), (database) => {
      database.exec("UPDATE checkpoints SET checkpoint = '{damaged'");
    });
    const session = busySession(1, 10).prompt("And one more");
    fs.appendFileSync(session.fileIn(world.home), `${JSON.stringify(session.records.at(-1))}\n`);
    assert.deepEqual(await answersOf(service), await answersIn(world.home));
  });

  it("builds a deleted index again before its next answer", async () => {
    const world = new World(2, 10);
    const service = await open(world.home, { store: world.store, background: true });
    const { sessions } = await answersOf(service);
    remove(world.indexFiles());
    assert.equal((await service.listSessions()).length, sessions.length);
    assert.deepEqual(databasesIn(world.store), [generation(1)]);
    assert.deepEqual(await answersOf(service), await answersIn(world.home));
  });
});

describe("the store", () => {
  let index: IndexStore;
  let store: string;
  beforeEach(() => (index = new IndexStore((store = scratch()))));
  afterEach(() => index.close());

  it("takes no other error for its own damage, whatever its words", () => {
    const theirs = new Database(put(path.join(scratch(), "agent.db"), "Not a database. ".repeat(99)));
    const ours = new Database(path.join(store, generation(1)));
    const errors = [
      thrownBy(() => theirs.all("SELECT * FROM sqlite_master")),
      thrownBy(() => ours.all("SELECT misspelt FROM sessions")),
      thrownBy(() => JSON.parse("{")),
      thrownBy(() => fs.readFileSync("database disk image is malformed")),
      new Error("malformed JSON"),
    ];
    theirs.close();
    ours.close();
    assert.deepEqual(
      errors.filter((error) => index.recoverFrom(error)),
      [],
    );
    assert.deepEqual(databasesIn(store), [generation(1)]);
  });

  it("takes only its own files' errors for a failure to write it", () => {
    const denied = (file: string) => Object.assign(new Error("Denied"), { code: "EACCES", path: file });
    const cannotOpen = (folder: string) => thrownBy(() => new Database(path.join(folder, "missing", "a.db")));
    for (const error of [denied(path.join(store, "names")), cannotOpen(store)]) {
      assert.match(writeFailure(store, error).message, /read-only/);
    }
    for (const error of [denied(`${store}-other`), cannotOpen(scratch()), new Error("disk is full")]) {
      assert.equal(writeFailure(store, error), undefined);
    }
  });

  it("drops the result of work under which the index moved, since row ids are a generation's own", async () => {
    const steps: string[] = [];
    const work = async () => {
      steps.push("work");
      if (steps.length === 1) {
        put(path.join(store, generation(2)), "");
        assert.ok(index.followGeneration());
      }
      return steps.length;
    };
    assert.equal(await index.recovering(work, async () => steps.push("refill")), 3);
    assert.deepEqual(steps, ["work", "refill", "work"]);
  });

  it("answers nothing from a generation that it could not fill", async () => {
    put(path.join(store, generation(2)), "");
    const work = async () => "answer";
    const failing = () => Promise.reject(new Error("No room"));
    await assert.rejects(index.recovering(work, failing), /No room/);
    await assert.rejects(index.recovering(work, failing), /No room/);
    assert.equal(await index.recovering(work, async () => undefined), "answer");
  });
});
