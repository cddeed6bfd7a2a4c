import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { holdersOf } from "../support/archive";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";

describe("a limit on the archive's age", () => {
  const { open } = useServices();

  /** Each session's prompt is "About <its id>", and its file was last changed so many days ago. */
  async function archived(ages: Record<string, number>) {
    const home = scratch();
    const store = path.join(scratch(), "store");
    const files = {};
    for (const [id, days] of Object.entries(ages)) {
      files[id] = new ClaudeSession({ id }).prompt(`About ${id}`).save(home);
      const time = new Date(Date.now() - days * 86_400_000);
      fs.utimesSync(files[id], time, time);
    }
    const service = await open(home, { store });
    await service.refresh();
    const copied = () =>
      Object.keys(ages).filter((id) => holdersOf(path.join(store, "archive"), `About ${id}`).length > 0);
    return { home, store, files, service, copied };
  }

  it("is off by default", async () => {
    const { service, copied } = await archived({ ancient: 4000 });
    assert.deepEqual([copied(), (await service.previewExpiry()).sessions], [["ancient"], 0]);
  });

  it("takes old sessions but not pinned ones, after a preview that changes nothing", async () => {
    const { service, store, files, copied } = await archived({ young: 10, gone: 100, present: 100, pinned: 100 });
    await service.pin("pinned", true);
    for (const id of ["gone", "pinned"]) fs.rmSync(files[id]);
    const expiry = { retentionDays: 90, sessions: 2, onlyInArchive: 1 };
    assert.deepEqual([await service.previewExpiry(90), copied().length], [expiry, 4]);
    assert.deepEqual(await service.setRetention(90), expiry);
    await service.refresh();
    assert.deepEqual(copied(), ["young", "pinned"]);
    assert.deepEqual(idsOf(await service.listSessions()).sort(), ["pinned", "present", "young"]);
    assert.deepEqual(holdersOf(store, "About gone"), []);
  });

  it("holds for another process, until a session is pinned or the limit is lifted", async () => {
    const { service, home, store, copied } = await archived({ one: 25, two: 25 });
    await service.setRetention(20);
    const other = await open(home, { store });
    await other.refresh();
    assert.deepEqual([copied(), (await other.archiveState()).atRisk], [[], 0]);
    await service.pin("one", true);
    await other.refresh();
    assert.deepEqual(copied(), ["one"]);
    await service.setRetention();
    await other.refresh();
    assert.deepEqual(copied(), ["one", "two"]);
  });

  it("keeps an old file of a session that went on in another", async () => {
    const { service, files, copied } = await archived({ one: 100 });
    const subagent = new ClaudeSession({ id: "one", start: "2026-10-02T09:00:00.000Z" }).prompt("Look", {
      isSidechain: true,
      agentId: "a1",
    });
    put(files["one"].replace(/\.jsonl$/, "/subagents/agent-a1.jsonl"), subagent.text);
    await service.refresh();
    assert.equal((await service.setRetention(90)).sessions, 0);
    assert.deepEqual(copied(), ["one"]);
  });

  it("keeps a session whose file cannot be looked at, and still takes the others", async () => {
    const { service, files, copied } = await archived({ old: 100, unreachable: 100 });
    fs.rmSync(files.unreachable);
    fs.symlinkSync(files.unreachable, files.unreachable);
    await service.setRetention(90);
    assert.deepEqual(copied(), ["unreachable"]);
  });

  it("deletes nothing if its file is damaged, and says so", async () => {
    const { service, store, copied } = await archived({ one: 100 });
    put(path.join(store, "settings-v1.json"), '{"retentionDays": -1}');
    await assert.rejects(service.refresh(), /settings-v1\.json is damaged/);
    assert.deepEqual(copied(), ["one"]);
  });
});
