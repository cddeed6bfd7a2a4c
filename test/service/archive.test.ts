import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { gunzipSync } from "node:zlib";
import { sha256 } from "../../src/store/sha256";
import { filesUnder, lineOf, useArchives } from "../support/archive";
import { scratch } from "../support/scratch";
import { idsOf } from "../support/service";

describe("the archive", () => {
  const { open, archived } = useArchives();
  afterEach(() => mock.restoreAll());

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

  it("has doctor name damaged copies, and make them again", async () => {
    const { file, side, service, original, chunkOf, cleanUp } = await withSide();
    const whole = fs.readFileSync(file);
    for (const data of [original, "long output"]) fs.writeFileSync(chunkOf(data), "junk");
    assert.deepEqual(
      (await service.doctor()).warnings,
      [file, side].map((one) => `${one}: its copy was damaged, and has been made again from the original`),
    );
    assert.deepEqual((await service.doctor()).warnings, []);
    await cleanUp();
    await service.restore("one");
    assert.deepEqual([fs.readFileSync(file), fs.readFileSync(side, "utf8")], [whole, "long output"]);
  });

  it("has doctor go on naming damage that it cannot mend", async () => {
    const { side, service, chunkOf, goOn } = await withSide();
    fs.rmSync(side);
    fs.writeFileSync(chunkOf("long output"), "junk");
    for (let i = 0; i < 2; i++) {
      assert.deepEqual((await service.doctor()).warnings, [`${side}: part of its copy is missing or damaged`]);
      await goOn();
    }
  });

  it("mends a copy from what is left of its original, or else makes it anew", async () => {
    const { session, file, service, original, chunkOf } = await withSide();
    fs.writeFileSync(file, original);
    await service.refresh();
    fs.writeFileSync(chunkOf(original), "junk");
    assert.match((await service.doctor()).warnings.join(), /made again/);
    assert.match(JSON.stringify(await service.transcript("one")), /See the file/);

    fs.writeFileSync(chunkOf(original), "junk");
    fs.writeFileSync(file, lineOf(session.prompt("Afresh")));
    await service.refresh();
    fs.rmSync(file);
    await service.refresh();
    assert.deepEqual(idsOf(await service.search("afresh")), ["one"]);
  });

  it("reads a copy again only after a week, and then mends it unasked", async () => {
    const { home, store, original, chunkOf } = await withSide();
    const chunk = chunkOf(original);
    fs.writeFileSync(chunk, "junk");
    await (await open(home, { store })).refresh();
    assert.equal(fs.readFileSync(chunk, "utf8"), "junk");
    const longAgo = new Date(Date.now() - 8 * 24 * 3600_000);
    fs.utimesSync(path.join(path.dirname(chunk), "manifest.json"), longAgo, longAgo);
    await (await open(home, { store })).refresh();
    assert.deepEqual(gunzipSync(fs.readFileSync(chunk)), original);
  });

  it("syncs a copy's folder before and after it names the manifest", async function () {
    if (process.platform === "win32") this.skip();
    const { fsyncSync, renameSync } = fs;
    const steps: (string | number)[] = [];
    mock.method(fs, "fsyncSync", (handle: number) => {
      if (fs.fstatSync(handle).isDirectory()) steps.push(fs.fstatSync(handle).ino);
      fsyncSync(handle);
    });
    mock.method(fs, "renameSync", (from: string, to: string) => {
      steps.push(to);
      renameSync(from, to);
    });
    const { store, chunks } = await archived();
    const [chunk] = chunks();
    const [folder, manifest] = [fs.statSync(path.dirname(chunk)).ino, path.join(path.dirname(chunk), "manifest.json")];
    assert.deepEqual(
      steps.filter((step) => [chunk, folder, manifest].includes(step)),
      [chunk, folder, manifest, folder],
    );
    for (const parent of [store, path.join(store, "archive")]) assert.ok(steps.includes(fs.statSync(parent).ino));
  });

  for (const rival of [undefined, "the agent's own"]) {
    it(`restores without hard links${rival ? ", but not over a file that appears meanwhile" : ""}`, async () => {
      const { file, service, original } = await archived();
      fs.rmSync(file);
      await service.refresh();
      mock.method(fs, "linkSync", () => {
        if (rival) fs.writeFileSync(file, rival);
        throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
      });
      assert.deepEqual((await service.restore("one")).restored, rival ? [] : [file]);
      assert.equal(fs.readFileSync(file, "utf8"), rival ?? original.toString());
      assert.deepEqual(fs.readdirSync(path.dirname(file)), [path.basename(file)]);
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
    assert.deepEqual((await service.doctor()).warnings, []);
  });
});
