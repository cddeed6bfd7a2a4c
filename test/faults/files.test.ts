import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { scanFolders, transcriptFolders } from "../../src/service/indexing/scan";
import { put } from "../support/scratch";
import { answersIn, answersOf, busySession, describeOnUnix, using, World } from "./world";

const VICTIM = busySession(7, 20).read("big.ts", "x".repeat(1_500_000)).prompt("Round it up").edit("late.ts");
const OTHER = busySession(8, 20).read("big.ts", "y".repeat(2_000_000)).edit("other.ts");

const CHANGES: Record<string, (file: string) => void> = {
  shortened: (file) => fs.truncateSync(file, 5000),
  emptied: (file) => fs.truncateSync(file, 0),
  "rewritten in place": (file) => fs.writeFileSync(file, OTHER.text.replaceAll(OTHER.id, VICTIM.id)),
  replaced: (file) => fs.renameSync(put(`${file}.new`, OTHER.text.replaceAll(OTHER.id, VICTIM.id)), file),
  moved: (file) => {
    const folder = `${path.dirname(file)}-moved`;
    fs.mkdirSync(folder);
    fs.renameSync(file, path.join(folder, path.basename(file)));
  },
  deleted: (file) => fs.rmSync(file),
};

/** Runs `change` once, just before the file is opened or just after its first bytes were read. */
function interrupt(file: string, moment: "opened" | "read", change: () => void) {
  const { openSync, readSync } = fs;
  const { ino } = fs.statSync(file);
  const state = { happened: false };
  const happen = () => {
    mock.restoreAll();
    state.happened = true;
    change();
  };
  mock.method(fs, "openSync", (...args: Parameters<typeof openSync>) => {
    if (moment === "opened" && args[0] === file) happen();
    return openSync(...args);
  });
  mock.method(fs, "readSync", (...args: Parameters<typeof readSync>) => {
    const count = readSync(...args);
    if (fs.fstatSync(args[0]).ino === ino) happen();
    return count;
  });
  return state;
}

describeOnUnix("a transcript that changes under the reader", () => {
  afterEach(() => mock.restoreAll());

  for (const [name, change] of Object.entries(CHANGES)) {
    for (const moment of ["opened", "read"] as const) {
      it(`is ${name} as it is ${moment}`, async () => {
        const world = new World(1, 5);
        const file = VICTIM.save(world.home);
        const state = interrupt(file, moment, () => change(file));
        const answers = await using(world.home, world.store, async (service) => {
          await service.refresh();
          return answersOf(service);
        });
        assert.ok(state.happened);
        assert.deepEqual(answers, await answersIn(world.home));
      });
    }
  }
});

describeOnUnix("what is no plain file", () => {
  let world: World;
  let clean: Awaited<ReturnType<typeof answersIn>>;
  const at = (name: string) => path.join(path.dirname(VICTIM.fileIn(world.home)), name);
  beforeEach(async () => {
    world = new World().withEveryAgent();
    clean = await answersIn(world.home);
  });

  it("costs nothing: links that are broken, loop, or repeat a file or a folder", async () => {
    const links = {
      "broken.jsonl": "nowhere",
      "self.jsonl": "self.jsonl",
      ping: "pong",
      pong: "ping",
      up: "..",
      here: ".",
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at(name));
    fs.symlinkSync(path.dirname(at("any")), at("../-again"));
    fs.mkdirSync(at("../-other"));
    fs.symlinkSync(busySession(1).fileIn(world.home), at(`../-other/${busySession(1).id}.jsonl`));
    await world.json(["index"]);
    assert.deepEqual(await world.answers(), clean);
  });

  it("is named and not waited for: a pipe as a transcript, a side file or a database", async () => {
    const database = path.join(world.home, ".local/share/opencode/opencode-pipe.db");
    execFileSync("mkfifo", [at("pipe.jsonl"), at("sessions-index.json"), database]);
    await world.json(["index"], { timeout: 50_000 });
    const { warnings } = await world.json(["doctor"]);
    assert.ok(warnings.includes(`${at("pipe.jsonl")}: could not be read: not a regular file`), warnings.join("\n"));
    assert.deepEqual(await world.answers(), clean);
  });
});

describe("an agent's folder whose real path cannot be told", () => {
  afterEach(() => mock.restoreAll());

  it("is named, and costs no other agent its files", () => {
    const { home } = new World(1, 5).withEveryAgent();
    const scan = () => scanFolders(transcriptFolders({ home, env: {}, platform: process.platform }, []));
    const { folders, files } = scan();
    const broken = folders.find((folder) => folder.files.length > 0);
    const { native } = fs.realpathSync;
    mock.method(fs.realpathSync, "native", (folder: string) => {
      if (folder === broken.path) throw Object.assign(new Error("the drive does not say"), { code: "EIO" });
      return native(folder);
    });
    const after = scan();
    assert.deepEqual(after.unreadable, [{ path: broken.path, why: "the drive does not say" }]);
    const others = [...files.keys()].filter((file) => !broken.files.includes(file));
    assert.ok(others.length > 0);
    assert.deepEqual([...after.files.keys()], others);
  });
});
