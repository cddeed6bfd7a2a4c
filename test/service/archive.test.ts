import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { sha256 } from "../../src/store/sha256";
import { ClaudeSession } from "../support/claude";
import { scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";

const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.statSync(file).isFile());

describe("the archive", () => {
  const { open } = useServices();

  async function archived(options = {}) {
    const [home, store] = [scratch(), path.join(scratch(), "store")];
    const session = new ClaudeSession({ id: "one", cwd: "/work/shop" });
    session.prompt("Rename zyxqwv");
    session.edit("/work/shop/zyxqwv.ts", "a", "zyxqwv");
    session.reply("It is zyxqwv now");
    const other = new ClaudeSession({ id: "two", cwd: "/work/blog" });
    other.prompt("Something else");
    const file = session.save(home);
    other.save(home);
    const service = await open(home, { store, ...options });
    await service.refresh();
    const chunks = () => filesUnder(store).filter((name) => name.endsWith(".gz"));
    return { home, store, session, file, service, chunks, original: fs.readFileSync(file) };
  }

  it("answers for a deleted transcript, also from a new index, but only for the folders given", async () => {
    const { home, store, file, service } = await archived();
    const { events } = await service.transcript("one");
    fs.rmSync(file);
    const copied = path.join(scratch(), "store");
    fs.cpSync(path.join(store, "archive"), path.join(copied, "archive"), { recursive: true });
    await service.refresh();
    for (const asked of [service, await open(home, { store: copied })]) {
      assert.equal((await asked.requireSession("one")).archived, true);
      assert.equal((await asked.requireSession("two")).archived, undefined);
      assert.deepEqual(idsOf(await asked.search("zyxqwv")), ["one"]);
      assert.deepEqual((await asked.transcript("one")).events, events);
    }
    assert.deepEqual(await (await open(scratch(), { store })).listSessions(), []);
  });

  async function withSide() {
    const world = await archived();
    const { home, session, file, service, chunks } = world;
    const side = path.join(path.dirname(file), "one", "tool-results", "long.txt");
    fs.mkdirSync(path.dirname(side), { recursive: true });
    fs.writeFileSync(side, "long output");
    const goOn = async () => {
      session.reply("See the file");
      session.save(home);
      await service.refresh();
    };
    const cleanUp = async () => {
      fs.rmSync(path.join(home, ".claude"), { recursive: true });
      await service.refresh();
    };
    const chunkOf = (data: Buffer | string) => chunks().find((chunk) => chunk.includes(sha256(data))) ?? "";
    await goOn();
    return { ...world, side, goOn, cleanUp, chunkOf };
  }

  it("restores side files too, whole though they were cut short since", async () => {
    const { file, service, side, goOn, cleanUp } = await withSide();
    fs.truncateSync(side, 4);
    await goOn();
    await cleanUp();
    assert.deepEqual((await service.restore("one")).restored, [side, file]);
    assert.equal(fs.readFileSync(side, "utf8"), "long output");
  });

  it("sets aside a side file that a smaller one replaces", async () => {
    const { side, goOn, chunkOf } = await withSide();
    fs.writeFileSync(side, "junk");
    await goOn();
    assert.ok(chunkOf("long output"));
  });

  it("keeps a deleted side file when it mends another part of the copy", async () => {
    const { side, goOn, chunkOf, original } = await withSide();
    fs.rmSync(side);
    fs.rmSync(chunkOf(original));
    await goOn();
    assert.ok(chunkOf("long output"));
  });

  it("keeps a side file that did not move with its transcript", async () => {
    const { file, side, service, chunkOf } = await withSide();
    fs.rmSync(side);
    fs.renameSync(path.dirname(file), `${path.dirname(file)}-moved`);
    await service.refresh();
    assert.ok(chunkOf("long output"));
    assert.equal((await service.listSessions()).length, 2);
  });

  it("restores a transcript though the copy of its side file is damaged", async () => {
    const { file, service, cleanUp, chunkOf } = await withSide();
    const whole = fs.readFileSync(file);
    await cleanUp();
    fs.writeFileSync(chunkOf("long output"), "junk");
    await assert.rejects(service.restore("one"), /long\.txt could not be restored.*other files were restored/);
    assert.deepEqual(fs.readFileSync(file), whole);
  });

  it("makes no copy when it is off", async () => {
    assert.deepEqual((await archived({ archive: false })).chunks(), []);
  });

  it("adds a chunk for an append, and joins many small ones", async () => {
    const { home, session, file, service, chunks } = await archived();
    const before = chunks();
    for (let i = 0; i < 70; i++) {
      session.reply(`more ${i}`);
      session.save(home);
      await service.refresh();
      if (i === 0) assert.ok(chunks().length === 3 && before.every((chunk) => chunks().includes(chunk)));
    }
    assert.ok(chunks().length < 12);
    const grown = fs.readFileSync(file);
    fs.rmSync(file);
    await service.refresh();
    await service.restore("one");
    assert.deepEqual(fs.readFileSync(file), grown);
  }).timeout(60_000);

  for (const [name, spoil] of Object.entries({
    shortened: (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1),
    emptied: () => Buffer.alloc(0),
    zeroed: (bytes: Buffer) => Buffer.alloc(bytes.length + 10),
  })) {
    it(`keeps the copy of an original that was ${name}, and does not restore over that`, async () => {
      const { file, service, original } = await archived();
      fs.writeFileSync(file, spoil(original));
      await service.refresh();
      assert.equal((await service.requireSession("one")).toolCalls, 1);
      await assert.rejects(service.restore("one"), /Move it away/);
      assert.deepEqual(fs.readFileSync(file), spoil(original));
      fs.rmSync(file);
      await service.refresh();
      assert.deepEqual(await service.restore("one"), { id: "one", restored: [file], existing: [] });
      assert.deepEqual(fs.readFileSync(file), original);
      assert.equal((await service.requireSession("one")).archived, undefined);
    });
  }

  it("counts a moved transcript once", async () => {
    const { file, service, chunks } = await archived();
    const { totalLines } = await service.doctor();
    fs.renameSync(path.dirname(file), `${path.dirname(file)}-moved`);
    await service.refresh();
    assert.equal((await service.doctor()).totalLines, totalLines);
    assert.equal(chunks().length, 2);
  });

  it("leaves no word of a forgotten session, which does not come back", async () => {
    const { home, store, session, file, service, chunks } = await archived();
    await service.rename("one", "zyxqwv by name");
    fs.writeFileSync(path.join(store, "index-v1.db"), "zyxqwv");
    const holders = () =>
      filesUnder(store).filter((one) => !one.endsWith("-shm") && fs.readFileSync(one).includes("yxqwv"));
    assert.deepEqual(await service.forget(["on"]), [
      { id: "one", copiesRemoved: 1, originals: [file], sharedWith: [] },
    ]);
    assert.deepEqual(holders(), []);
    session.reply("zyxqwv again");
    session.save(home);
    await service.refresh();
    assert.deepEqual(idsOf(await service.listSessions()), ["two"]);
    assert.deepEqual([holders(), chunks().length], [[], 1]);
  });

  it("leaves out an excluded project until it is included again", async () => {
    const { service } = await archived();
    await service.excludeProjects({ add: ["/work/shop"] });
    await service.refresh();
    assert.deepEqual(idsOf(await service.listSessions()), ["two"]);
    await service.excludeProjects({ remove: ["/work/shop"] });
    assert.equal((await service.listSessions()).length, 2);
  });

  it("opens the first format", async () => {
    const store = path.join(scratch(), "store");
    fs.cpSync(path.join(__dirname, "../../fixtures/stores/archive-v1"), store, { recursive: true });
    const service = await open("/backstory-fixture", { store });
    const { title, archived: isArchived, toolCalls } = await service.requireSession("fixture");
    assert.deepEqual([title, isArchived, toolCalls], ["Rounding in the cart", true, 1]);
    assert.match(JSON.stringify(await service.transcript("fixture")), /Totals are now rounded/);
  });
});
