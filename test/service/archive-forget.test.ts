import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { gzipSync } from "node:zlib";
import { filesUnder, holdersOf, killedAt, useArchives } from "../support/archive";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { idsOf } from "../support/service";

describe("forgetting", () => {
  const { open, archived } = useArchives();

  for (const next of ["index", "forget"]) {
    it(`that is killed at any point is finished by the next ${next}`, async () => {
      const { home, store: template, file, service: first } = await archived();
      await first.rename("one", "zyxqwv by name");
      fs.rmSync(file);
      await first.refresh();
      await first.close();
      // The first two changes make the mark. Before that, nothing has been forgotten.
      let step = 2;
      for (let wasKilled = true; wasKilled; step++) {
        const store = path.join(scratch(), "store");
        fs.cpSync(template, store, { recursive: true });
        const killed = await open(home, { store });
        wasKilled = await killedAt(step, store, () => killed.forget(["on"]));
        await killed.close();
        const service = await open(home, { store, archive: false });
        if (next === "index") await service.refresh();
        else await service.forget(["one"]);
        assert.deepEqual(holdersOf(store, "yxqwv"), [], `step ${step}`);
        assert.deepEqual(idsOf(await service.listSessions()), ["two"]);
        await service.close();
      }
      assert.ok(step > 7);
    });
  }

  it("can be given again by the same prefix after a kill", async () => {
    const { store, file, service } = await archived();
    fs.rmSync(file);
    assert.ok(await killedAt(4, store, () => service.forget(["on"])));
    assert.deepEqual(idsOf(await service.forget(["on"])), ["one"]);
    await assert.rejects(service.forget(["on"]), /No session/);
  });

  it("clears what a killed archiver left, and a copy whose manifest is damaged", async () => {
    const { store, service } = await archived();
    put(path.join(store, "archive", "0".repeat(32), `${"0".repeat(64)}.gz`), gzipSync("zyxqwv"));
    for (const file of holdersOf(store, '"sessionId": "one"')) fs.writeFileSync(file, "junk");
    await service.forget(["one"]);
    assert.deepEqual(holdersOf(store, "yxqwv"), []);
    assert.equal(holdersOf(path.join(store, "archive"), "Something else").length, 1);
  });
});

describe("excluding a project", () => {
  const { open } = useArchives();

  for (const [recorded, excluded] of [
    ["real", "link"],
    ["link", "real"],
  ]) {
    it(`by its ${excluded} path keeps out a session that recorded the ${recorded} one`, async () => {
      const home = scratch();
      const store = path.join(scratch(), "store");
      const folders = { real: scratch(), link: path.join(scratch(), "link") };
      fs.symlinkSync(folders.real, folders.link, "junction");
      new ClaudeSession({ id: "one", cwd: folders[recorded] }).prompt("The zyxqwv contract").save(home);
      const service = await open(home, { store });
      await service.excludeProjects({ add: [folders[excluded]] });
      await service.refresh();
      assert.deepEqual([await service.listSessions(), holdersOf(store, "yxqwv")], [[], []]);
      assert.deepEqual(await service.excludeProjects({ remove: [folders[recorded]] }), []);
      assert.deepEqual(idsOf(await service.listSessions()), ["one"]);
      assert.equal(holdersOf(path.join(store, "archive"), "yxqwv").length, 1);
    });
  }
});

describe("on a system that neither deletes nor replaces an open file", () => {
  const { archived } = useArchives();
  afterEach(() => mock.restoreAll());

  /** As if another program had opened each file that is in the store now. */
  function holdOpen(store: string, { writable = true } = {}) {
    const held = new Set(filesUnder(store).filter((file) => !path.basename(file).startsWith("index-v")));
    const refuse = (name: "renameSync" | "rmSync" | "truncateSync", target: number) => {
      const real = fs[name] as (...values: unknown[]) => unknown;
      mock.method(fs, name, (...values: string[]) => {
        if (held.has(values[target])) throw Object.assign(new Error("resource busy or locked"), { code: "EBUSY" });
        return real(...values);
      });
    };
    refuse("renameSync", 1);
    refuse("rmSync", 0);
    if (!writable) refuse("truncateSync", 0);
  }

  it("the archive goes on, marks change, and forget leaves no word", async () => {
    const { home, store, session, file, service } = await archived();
    await service.rename("one", "First name");
    await service.rename("two", "Other name");
    holdOpen(store);
    await service.rename("one", "zyxqwv by name");
    await service.rename("two", "");
    session.prompt("And the medlar").save(home);
    await service.refresh();
    fs.rmSync(file);
    await service.refresh();
    assert.deepEqual(idsOf(await service.search("medlar")), ["one"]);
    assert.equal((await service.requireSession("one")).name, "zyxqwv by name");
    assert.equal((await service.requireSession("two")).name, undefined);

    await service.forget(["one"]);
    assert.deepEqual(holdersOf(store, "yxqwv"), []);
    assert.deepEqual((await service.doctor()).warnings, []);
  });

  it("forget says what it could not even empty, and the next index removes that", async () => {
    const { store, service } = await archived();
    holdOpen(store, { writable: false });
    await assert.rejects(service.forget(["one"]), /cannot be removed/);
    assert.deepEqual(idsOf(await service.listSessions()), ["two"]);
    mock.restoreAll();
    await service.refresh();
    assert.deepEqual(holdersOf(store, "yxqwv"), []);
  });

  it("a kill while a manifest is written over loses nothing", async () => {
    const { store, file, service } = await archived();
    const [manifest] = holdersOf(store, '"sessionId": "one"');
    fs.copyFileSync(manifest, `${manifest}.draft.tmp`);
    fs.truncateSync(manifest, 30);
    fs.rmSync(file);
    await service.forget(["two"]);
    await service.refresh();
    assert.deepEqual(idsOf(await service.search("zyxqwv")), ["one"]);
  });
});
