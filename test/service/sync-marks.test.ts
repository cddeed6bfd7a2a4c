// Names, pins, forgetting and redaction on all of a user's machines.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Redactions } from "../../src/store/redactions";
import { filesUnder, holdersOf } from "../support/archive";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { problemsOn, promptsOn, subfoldersOf, useMachines } from "../support/sync";

const SECRET = "vQ7rk2Lm9xTz4wPa";
const REDACTED = ["Rename zyxqwv", "DB_PASSWORD=REDACTEDxxxxxxxx"];

describe("through the sync folder", () => {
  const { machine, pair } = useMachines();

  it("names and pins are set, changed and removed from either side", async () => {
    const { desktop, laptop } = await pair();
    await laptop.service.refresh();
    const marksOn = async ({ service }: typeof laptop) => {
      const { name, pinned } = await service.requireSession("one");
      return [name, pinned];
    };
    await desktop.service.rename("one", "Quince");
    await laptop.service.pin("one", true);
    for (const one of [desktop, laptop]) assert.deepEqual(await marksOn(one), ["Quince", true]);
    await laptop.service.rename("one", "Medlar");
    await desktop.service.pin("one", false);
    for (const one of [desktop, laptop]) assert.deepEqual(await marksOn(one), ["Medlar", undefined]);
    await desktop.service.rename("one", "");
    assert.deepEqual(await marksOn(laptop), [undefined, undefined]);
  });

  it("a name replaces one from a computer whose clock is ahead", async () => {
    const { folder, desktop, laptop } = await pair();
    await desktop.service.rename("one", "Quince");
    const file = holdersOf(folder, "Quince")[0] ?? "";
    fs.renameSync(file, file.replace(/\d+\.json$/, `${Date.now() + 86_400_000}.json`));
    await laptop.service.refresh();
    await laptop.service.rename("one", "Medlar");
    assert.equal((await desktop.service.requireSession("one")).name, "Medlar");
  });

  for (const by of ["desktop", "laptop"] as const) {
    it(`a session that the ${by} forgets leaves the folder and every store`, async () => {
      const world = await pair({ archive: true });
      const { folder, desktop, laptop, goOn } = world;
      await desktop.service.rename("one", "About zyxqwv");
      await laptop.service.refresh();
      await world[by].service.forget(["one"]);
      assert.deepEqual(holdersOf(folder, "zyxqwv"), []);
      await goOn("More zyxqwv");
      for (const one of [desktop, laptop]) assert.deepEqual(await promptsOn(one), {});
      for (const place of [folder, desktop.store, laptop.store]) assert.deepEqual(holdersOf(place, "zyxqwv"), []);
    });

    it(`a secret that the ${by} redacts leaves the folder and every store`, async () => {
      const world = await pair({ archive: true });
      const { folder, desktop, laptop, goOn } = world;
      await goOn(`DB_PASSWORD=${SECRET}`);
      await desktop.service.rename("one", `Use ${SECRET}`);
      await laptop.service.refresh();
      await world[by].service.redact({});
      assert.deepEqual(holdersOf(folder, SECRET), []);
      assert.deepEqual(await promptsOn(laptop), { one: REDACTED });
      await goOn("Third");
      for (const one of [laptop, desktop]) {
        assert.deepEqual(await promptsOn(one), { one: [...REDACTED, "Third"] });
        assert.equal((await one.service.requireSession("one")).name, "Use REDACTEDxxxxxxxx");
      }
      for (const place of [folder, desktop.store, laptop.store]) assert.deepEqual(holdersOf(place, SECRET), []);
      assert.deepEqual(
        subfoldersOf(folder)
          .filter((name) => name.includes(".by-"))
          .flatMap(filesUnder),
        [],
      );
    });
  }

  it("a dead container's session loses a secret and nothing else, also in files that arrive later", async () => {
    const { folder, desktop, laptop, goOn, sent } = await pair();
    await goOn(`DB_PASSWORD=${SECRET}`);
    await desktop.service.close();
    const late = scratch();
    fs.cpSync(sent, late, { recursive: true });
    await laptop.service.refresh();
    await laptop.service.redact({});
    fs.cpSync(late, sent, { recursive: true });
    assert.deepEqual(await promptsOn(laptop), { one: REDACTED });
    assert.deepEqual(await promptsOn(await machine(folder)), { one: REDACTED });
    assert.deepEqual(holdersOf(folder, SECRET), []);
  });

  it("a redaction that would damage a session here is refused by name", async () => {
    const { desktop, laptop } = await pair({ archive: true });
    new ClaudeSession({ id: "two", cwd: "/work/hunter22" }).prompt("Mine").save(laptop.home);
    new Redactions(desktop.store).add([{ bytes: Buffer.from("hunter22"), start: 0, end: 8 }]);
    await laptop.service.setSyncFolder(undefined);
    await laptop.service.refresh();
    await desktop.service.refresh();
    await laptop.service.setSyncFolder((await desktop.service.syncReport())?.folder);
    assert.equal((await laptop.service.requireSession("two")).cwd, "/work/hunter22");
    assert.match(await problemsOn(laptop), /redaction\.\w+\.json: this redaction was not made here, since session two/);
  });

  it("a forgotten fork leaves the folder, and is not sent again", async () => {
    const { folder, desktop, laptop, session, goOn } = await pair();
    const fork = new ClaudeSession({ id: "one", cwd: session.cwd }).prompt("Rename zyxqwv");
    fork.prompt("Medlar", { uuid: "other" }).save(laptop.home);
    await laptop.service.refresh();
    await goOn("Quince");
    const id = Object.keys(await promptsOn(desktop)).find((one) => one.includes("@")) ?? "";
    await desktop.service.forget([id]);
    await laptop.service.refresh();
    assert.deepEqual(holdersOf(folder, "Medlar"), []);
    assert.deepEqual(await promptsOn(desktop), { one: ["Rename zyxqwv", "Quince"] });
  });

  it("a mark that is damaged, misnamed or a newer release's does nothing", async () => {
    const { desktop, laptop, sent } = await pair();
    await desktop.service.rename("one", "Quince");
    const name = holdersOf(sent, "Quince")[0] ?? "";
    const session = path.basename(name).slice(0, 32);
    const mark = (file: string, fields: object) => put(path.join(sent, file), JSON.stringify(fields));
    mark(`${session}.name.${Date.now() + 1}.json`, { version: 1, sessionId: "one", value: "x".repeat(999) });
    mark(`${session}.name.${"9".repeat(15)}.json`, { version: 1, sessionId: "one", value: "For good" });
    mark(`${session}.pin.1.json`, { version: 1, sessionId: "two", value: true });
    mark(`forgotten.${session}.json`, { version: 2, sessionId: "one" });
    mark(`redaction.${"a".repeat(32)}.json`, { version: 1, salt: "../../escaped", fingerprints: [] });
    await laptop.service.refresh();
    const { title, pinned } = await laptop.service.requireSession("one");
    assert.deepEqual([title, pinned], ["Quince", undefined]);
    assert.equal((await problemsOn(laptop)).match(/could not be read/g)?.length, 5);
  });
});
