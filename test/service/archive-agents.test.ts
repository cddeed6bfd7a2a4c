// What the archive promises for the files of every agent. Databases are not archived, so they are left out.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { AGENTS } from "../../src/agents/agents";
import { scanFolders, transcriptFolders } from "../../src/service/indexing/scan";
import type { SessionService } from "../../src/service/session-service";
import { Rollout, jsonLines } from "../agents/codex/rollout";
import { header, saveDocument, saveLog, user } from "../agents/gemini-cli/examples";
import { filesUnder, useArchives } from "../support/archive";
import { put, scratch } from "../support/scratch";
import { idsOf } from "../support/service";

async function answersOf(service: SessionService) {
  await service.refresh();
  const answers = [];
  for (const { id, title, cwd, promptCount, toolCalls } of await service.listSessions()) {
    const events = (await service.transcript(id)).events.map((event) => JSON.stringify(event));
    answers.push({ id, title, cwd, promptCount, toolCalls, events: events.sort() });
  }
  return answers.sort((a, b) => a.id.localeCompare(b.id));
}

describe("the archive", () => {
  const { open, archived } = useArchives();

  for (const agent of AGENTS) {
    async function examples() {
      const home = scratch();
      const store = path.join(scratch(), "store");
      createRequire(__filename)(`../agents/${agent.id}/examples`).writeExamples(home);
      for (const file of filesUnder(home)) if (/\.(?:db|vscdb)(?:-\w+)?$/.test(file)) fs.rmSync(file);
      const service = await open(home, { store });
      const whole = await answersOf(service);
      assert.ok(whole.length > 0);
      return { home, store, service, whole };
    }

    it(`is not hidden by stubs of ${agent.id}`, async () => {
      const { home, service, whole } = await examples();
      const { files } = scanFolders(transcriptFolders({ home, env: {}, platform: process.platform }, []));
      for (const file of files.keys()) fs.writeFileSync(file, "{}\n");
      assert.deepEqual(await answersOf(service), whole);
    });

    it(`takes the sessions of ${agent.id} to another home, and restores them there`, async () => {
      const { home, store, service, whole } = await examples();
      await service.close();
      fs.rmSync(home, { recursive: true });
      const newHome = scratch();
      const moved = await open(newHome, { store });
      assert.deepEqual(await answersOf(moved), whole);
      for (const { id } of whole) {
        const { restored } = await moved.restore(id);
        assert.ok(restored.length > 0 && restored.every((file) => file.startsWith(newHome)), id);
      }
      assert.deepEqual(await answersOf(moved), whole);
      assert.deepEqual(
        (await moved.listSessions()).filter((session) => session.archived),
        [],
      );
      assert.equal(fs.existsSync(home), false);
    });
  }

  const turns = [user(1, "Remember the quince"), user(2, "And the medlar")];
  const laterLogs: Record<string, [records: object[], prompts: number]> = {
    "is empty": [[], 2],
    "has only a header": [[header("chat")], 2],
    "was cut short": [[header("chat"), turns[0]], 2],
    "starts afresh": [[header("chat"), user(3, "Go on"), user(4, "Further")], 4],
    "holds it all under other ids": [[header("chat"), user(3, "Remember the quince"), user(4, "And the medlar")], 2],
  };
  for (const [what, [records, prompts]] of Object.entries(laterLogs)) {
    it(`shows each prompt of a document once, when the log that takes over ${what}`, async () => {
      const home = scratch();
      const document = saveDocument(home, "chat", turns, "app");
      const service = await open(home);
      await service.refresh();
      const log = saveLog(home, records);
      for (const deleted of [undefined, document, log]) {
        if (deleted) fs.rmSync(deleted);
        await service.refresh();
        assert.deepEqual(idsOf(await service.search("medlar")), ["chat"]);
        assert.equal((await service.requireSession("chat")).promptCount, prompts);
      }
    });
  }

  it("goes with a store that is copied to another home, though the old home stays", async () => {
    const { store, file, service } = await archived();
    await service.close();
    fs.rmSync(file);
    const copied = path.join(scratch(), "store");
    fs.cpSync(store, copied, { recursive: true });
    assert.deepEqual(idsOf(await (await open(scratch(), { store: copied })).search("zyxqwv")), ["one"]);
  });

  it("follows an agent's folder whose link now leads elsewhere", async () => {
    const home = scratch();
    const store = path.join(scratch(), "store");
    const link = path.join(home, ".codex");
    fs.symlinkSync(scratch(), link, "junction");
    const rollout = new Rollout(0).turn().prompt("Remember the quince");
    rollout.save(home);
    const service = await open(home, { store });
    await service.refresh();
    fs.rmSync(link);
    fs.symlinkSync(scratch(), link, "junction");
    await service.refresh();
    assert.deepEqual(idsOf(await service.search("quince")), [rollout.id]);
  });

  it("takes in no copy from a named folder that is gone, unless that folder is given", async () => {
    const { store, original } = await archived();
    const named = path.join(scratch(), "projects");
    put(path.join(named, "-work", "three.jsonl"), original);
    await (await open(scratch(), { store, transcriptFolders: [named] })).refresh();
    fs.rmSync(named, { recursive: true });
    assert.deepEqual(await (await open(scratch(), { store })).listSessions(), []);
    assert.deepEqual(idsOf(await (await open(scratch(), { store, transcriptFolders: [named] })).listSessions()), [
      "three",
    ]);
  });

  it("writes only the copy of the Codex thread that was named, which keeps its name once restored", async () => {
    const home = scratch();
    const store = path.join(scratch(), "store");
    const threads = [0, 1, 2].map((minute) => new Rollout(minute).turn().prompt(`Rule ${minute}`));
    for (const thread of threads) thread.save(home);
    const names = put(
      path.join(home, ".codex/session_index.jsonl"),
      jsonLines([{ id: threads[0].id, thread_name: "First" }]),
    );
    const service = await open(home, { store });
    await service.refresh();
    const manifests = () =>
      filesUnder(store)
        .filter((file) => file.endsWith("manifest.json"))
        .map((file) => fs.readFileSync(file, "utf8"));
    const before = manifests();
    fs.appendFileSync(names, jsonLines([{ id: threads[1].id, thread_name: "Second" }]));
    await service.refresh();
    assert.equal(manifests().filter((manifest) => !before.includes(manifest)).length, 1);

    fs.rmSync(path.join(home, ".codex"), { recursive: true });
    await service.refresh();
    for (const { id } of threads) await service.restore(id);
    const titles = () => Promise.all(threads.map(async ({ id }) => (await service.requireSession(id)).title));
    assert.deepEqual(await titles(), ["First", "Second", "Rule 2"]);
    put(names, jsonLines([{ id: threads[0].id, thread_name: "Renamed" }]));
    await service.refresh();
    assert.deepEqual(await titles(), ["Renamed", "Second", "Rule 2"]);
  });
});
