import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { writeDatabase } from "../support/databases";
import { seeded } from "../support/random";
import {
  answersIn,
  answersOf,
  BLAMED_FILE,
  busySession,
  describeOnUnix,
  filesUnder,
  ROOT,
  using,
  World,
} from "./world";

const PAGE = 4096;
const NOBODY = 65534;

/** Root may read and write anything, so there the CLI runs as another user, from a copy that this user can reach. */
function asUser(world: World) {
  if (process.getuid() !== 0) return {};
  for (const name of ["dist", "prebuilds"]) {
    fs.cpSync(path.join(ROOT, name), path.join(world.folder, name), { recursive: true });
  }
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, world.folder]);
  // Node itself may be where only root can reach it, so it starts as root and changes its user at once.
  const becomeNobody = `if (process.getuid() === 0) { process.setgroups([]); process.setgid(${NOBODY}); process.setuid(${NOBODY}); }`;
  const through = [process.execPath, "--import", `data:text/javascript,${becomeNobody}`];
  return { through, cli: path.join(world.folder, "dist/cli.js") };
}

/** No file may grow past so many blocks of 512 bytes. */
const withRoom = (blocks: number) => ({
  through: ["sh", "-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath],
});

function assertOneMessage({ status, stdout, stderr }, world: World) {
  assert.deepEqual([status, stdout], [1, ""], stderr);
  assert.equal(stderr.trimEnd().split("\n").length, 1, stderr);
  assert.ok(stderr.includes(world.store), stderr);
  assert.match(stderr, /full|read-only/);
}

async function marked(world = new World()) {
  const { id } = busySession(1);
  for (const args of [["index"], ["rename", id, "Rounding, for good"], ["pin", id]]) await world.json(args);
  return world;
}

describeOnUnix("a corrupt index", () => {
  const { below } = seeded(1);
  const noise = (length: number) => Buffer.from(Array.from({ length }, () => below(256)));
  const DAMAGE: Record<string, (bytes: Buffer) => Buffer> = {
    "is empty": () => Buffer.alloc(0),
    "is no database": () => noise(PAGE),
    "is cut in half": (bytes) => bytes.subarray(0, bytes.length / 2),
    "has a header of an unknown format": (bytes) => bytes.fill(9, 44, 48),
    "has lost its version": (bytes) => bytes.fill(0, 60, 64),
    "has a damaged list of tables": (bytes) => bytes.fill(noise(100), 100, PAGE),
    "is zeros after its first page": (bytes) => bytes.fill(0, PAGE),
    "is noise in its second half": (bytes) => bytes.fill(noise(999), bytes.length / 2),
    "has a column renamed": (bytes) =>
      Buffer.from(bytes.toString("latin1").replaceAll("stamp TEXT", "stump TEXT"), "latin1"),
    "has damaged edits in sound pages": (bytes) =>
      Buffer.from(bytes.toString("latin1").replaceAll('"hunks":', '"hunks"#'), "latin1"),
    "has damaged lists of models in sound pages": (bytes) =>
      Buffer.from(bytes.toString("latin1").replaceAll('["claude-', '#"claude-'), "latin1"),
  };
  let world: World;
  let expected: Awaited<ReturnType<typeof answersIn>>;
  let sound: { file: string; bytes: Buffer };

  before(async () => {
    world = await marked();
    expected = await world.answers();
    assert.ok(expected.sessions.some(({ title }) => title === "Rounding, for good"));
    const { history, ranges } = expected.files.find(({ file }) => file === BLAMED_FILE);
    assert.deepEqual([history.length, ranges.length], [3, 4]);
    // From here on only the archive has this one.
    fs.rmSync(busySession(2).fileIn(world.home));
    await world.json(["index"]);
    const [file] = world.indexFiles();
    const copy = path.join(world.folder, "sound.db");
    writeDatabase(file, (database) => database.run("VACUUM INTO ?", copy));
    sound = { file, bytes: fs.readFileSync(copy) };
  });

  for (const [name, damage] of Object.entries(DAMAGE)) {
    it(`is rebuilt with names, pins and archive if it ${name}`, async () => {
      for (const file of world.indexFiles()) fs.rmSync(file);
      const damaged = damage(Buffer.from(sound.bytes));
      assert.ok(!damaged.equals(sound.bytes));
      fs.writeFileSync(sound.file, damaged);
      // An editor's views ask at once, and each of them meets the damage.
      const answers = await using(world.home, world.store, (service) => Promise.all([service, service].map(answersOf)));
      assert.deepEqual(answers, [expected, expected]);
    });
  }
});

describeOnUnix("a full disk", () => {
  it("gives one clear message, and loses nothing", async () => {
    const world = await marked();
    const before = await world.archived();
    await world.json(["index"]);
    for (let seed = 1; seed < 6; seed++) busySession(seed, 400).save(world.home);
    for (const blocks of [0, 8, 128]) assertOneMessage(await world.run(["index"], withRoom(blocks)), world);
    assertOneMessage(await world.run(["rename", busySession(1).id, "Lost"], withRoom(0)), world);
    const ids = ({ sessions }) => sessions.map(({ id }) => id);
    const kept = ids(await world.archived());
    assert.deepEqual(
      ids(before).filter((id) => !kept.includes(id)),
      [],
    );

    const clean = await marked(Object.assign(new World(), { home: world.home }));
    await world.json(["index"]);
    assert.deepEqual(await world.answers(), await clean.answers());
    assert.deepEqual(await world.archived(), await clean.archived());
  });
});

describeOnUnix("no permission", () => {
  it("to write the store gives one clear message, and changes nothing", async () => {
    const world = new World();
    await world.json(["index"]);
    busySession(5).save(world.home);
    const user = asUser(world);
    const content = () => filesUnder(world.store).map((file) => [file, fs.readFileSync(file)]);
    const before = content();
    execFileSync("chmod", ["-R", "a-w", world.store]);
    const result = await world.run(["index"], user).finally(() => execFileSync("chmod", ["-R", "u+w", world.store]));
    assertOneMessage(result, world);
    assert.deepEqual(content(), before);
    await world.assertClean();
  });

  it("to read a file or a folder costs only that, until it is given", async () => {
    const world = new World();
    const expected = (await answersIn(world.home)).sessions.length;
    const elsewhere = path.join(world.home, ".claude/projects/-closed");
    fs.mkdirSync(elsewhere);
    fs.writeFileSync(path.join(elsewhere, `${busySession(6).id}.jsonl`), busySession(6).text);
    const closed = [busySession(5).save(world.home), elsewhere];
    const user = asUser(world);
    for (const one of closed) fs.chmodSync(one, 0);
    try {
      assert.equal((await world.json(["index"], user)).sessions, expected);
      const { warnings } = await world.json(["doctor"], user);
      for (const one of closed)
        assert.ok(
          warnings.some((line) => line.startsWith(`${one}: could not be read`)),
          one,
        );
    } finally {
      for (const one of closed) fs.chmodSync(one, 0o700);
    }
    assert.equal((await world.json(["index"], user)).sessions, expected + 2);
    await world.assertClean();
  });
});
