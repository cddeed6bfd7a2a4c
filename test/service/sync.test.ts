// Transcripts on their way through the sync folder.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { mock } from "node:test";
import { AGENTS } from "../../src/agents/agents";
import { SessionService } from "../../src/service/session-service";
import { MOST_WATCHED } from "../../src/service/sync/sync-folder";
import { header, saveLog, user } from "../agents/gemini-cli/examples";
import { filesUnder, holdersOf } from "../support/archive";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { idsOf, inHome } from "../support/service";
import { chunksIn, problemsOn, promptsOn, statesIn, subfoldersOf, useMachines } from "../support/sync";
import { until } from "../support/until";

async function answersOf(service: SessionService) {
  await service.refresh();
  const answers = [];
  for (const { id, agent, title, cwd, promptCount, toolCalls, tokens } of await service.listSessions()) {
    const events = (await service.transcript(id)).events.map((event) => JSON.stringify(event));
    answers.push({ id, agent, title, cwd, promptCount, toolCalls, tokens, events: events.sort() });
  }
  return answers.sort((a, b) => a.id.localeCompare(b.id));
}

const writeExamples = (agent: string, home: string) =>
  createRequire(__filename)(`../agents/${agent}/examples`).writeExamples(home);
const contentsOf = (folder: string) => new Map(filesUnder(folder).map((file) => [file, fs.readFileSync(file)]));

describe("the sync folder", () => {
  const { machine, pair } = useMachines();

  for (const agent of AGENTS) {
    for (const from of ["files", "archive"]) {
      it(`carries the sessions of ${agent.id} from its ${from}`, async () => {
        const [folder, home] = [scratch(), scratch()];
        writeExamples(agent.id, home);
        for (const file of filesUnder(home)) if (/\.(?:db|vscdb)(?:-\w+)?$/.test(file)) fs.rmSync(file);
        const { service } = await machine(scratch(), { archive: from === "archive" }, home);
        const whole = await answersOf(service);
        assert.ok(whole.length > 0);
        if (from === "archive") for (const file of filesUnder(home)) fs.rmSync(file);
        await service.setSyncFolder(folder);
        await service.refresh();
        fs.rmSync(home, { recursive: true });
        assert.deepEqual(await answersOf((await machine(folder)).service), whole);
      });
    }
  }

  it("gets no database, and doctor says so", async () => {
    const [folder, home] = [scratch(), scratch()];
    writeExamples("opencode", home);
    const desktop = await machine(folder, {}, home);
    await desktop.service.refresh();
    assert.deepEqual(holdersOf(folder, "SQLite format"), []);
    assert.match(await problemsOn(desktop), /in OpenCode's database, which .* is not synced/);
  });

  it("gets only what is new of a log that grows, and no file of it ever changes", async () => {
    const { folder, laptop, goOn } = await pair();
    await goOn(randomBytes(1_500_000).toString("base64"));
    await laptop.service.refresh();
    const before = contentsOf(folder);
    await goOn("And then");
    const added = [...contentsOf(folder)].filter(([file, bytes]) => !before.get(file)?.equals(bytes));
    assert.ok(added.length === 2 && added.every(([file, bytes]) => !before.has(file) && bytes.length < 2000));
    assert.ok((await laptop.service.refresh()).bytesRead < 2000);
    assert.equal((await promptsOn(laptop)).one?.at(-1), "And then");
    assert.equal(subfoldersOf(folder).length, 1);
  });

  it("keeps a log that is deleted, cut or begun again", async () => {
    const { desktop, laptop, session, file, goOn } = await pair();
    await goOn("Second");
    fs.rmSync(file);
    await desktop.service.refresh();
    assert.deepEqual(await promptsOn(laptop), { one: ["Rename zyxqwv", "Second"] });
    session.records = [];
    await goOn("Third");
    await goOn("Fourth");
    assert.deepEqual(await promptsOn(laptop), { one: ["Rename zyxqwv", "Second", "Third", "Fourth"] });
  });

  it("keeps one copy of a transcript that has moved", async () => {
    const { folder, desktop, laptop, file } = await pair();
    await laptop.service.refresh();
    put(path.join(file, "../../elsewhere/one.jsonl"), fs.readFileSync(file));
    fs.rmSync(file);
    await desktop.service.refresh();
    assert.equal(statesIn(folder).length, 1);
    assert.deepEqual(await promptsOn(laptop), { one: ["Rename zyxqwv"] });
    assert.equal((await laptop.service.doctor()).totalLines, 1);
  });

  it("gets nothing of an excluded project, and loses what it had of one", async () => {
    const { folder, desktop, laptop } = await pair();
    await desktop.service.rename("one", "Medlar");
    await laptop.service.refresh();
    await desktop.service.excludeProjects({ add: ["/work/shop", "/work/quince"] });
    new ClaudeSession({ id: "two", cwd: "/work/quince/src" }).prompt("Private").save(desktop.home);
    const chat = saveLog(desktop.home, [header("chat"), user(1, "Public")]);
    const byHash = path.join(desktop.home, ".gemini/tmp", "a".repeat(64), "chats", path.basename(chat));
    put(byHash, fs.readFileSync(chat));
    put(path.join(desktop.home, ".gemini/projects.json"), JSON.stringify({ projects: { "/work/quince": "quince" } }));
    await desktop.service.refresh();
    for (const word of ["zyxqwv", "Medlar", "quince", "Private"]) assert.deepEqual(holdersOf(folder, word), []);
    assert.deepEqual(Object.keys(await promptsOn(laptop)), ["chat"]);
  });

  it("gets nothing from a folder that only a workspace names", async () => {
    const [folder, named] = [scratch(), scratch()];
    new ClaudeSession().prompt("From a repository").save(named);
    await (await machine(folder, { scopedTranscriptFolders: [named] })).service.refresh();
    assert.deepEqual(fs.readdirSync(folder), []);
  });

  it("gives a copied store a subfolder of its own", async () => {
    const { folder, desktop } = await pair();
    await desktop.service.close();
    const store = path.join(scratch(), "store");
    fs.cpSync(desktop.store, store, { recursive: true });
    fs.rmSync(desktop.home, { recursive: true });
    const twin = await machine(folder, { store });
    new ClaudeSession({ id: "two" }).prompt("Twin").save(twin.home);
    assert.deepEqual(Object.keys(await promptsOn(twin)).sort(), ["one", "two"]);
    assert.equal(subfoldersOf(folder).length, 2);
  });

  it("is written and read by editors as they run", async function () {
    this.timeout(30_000);
    const { desktop, laptop, session } = await pair({ watch: true, background: true });
    await laptop.service.refresh();
    session.prompt("Meanwhile").save(desktop.home);
    await until(async () => (await laptop.service.getSessionMetadata("one"))?.promptCount === 2);
    await desktop.service.rename("one", "Medlar");
    await until(async () => (await laptop.service.getSessionMetadata("one"))?.title === "Medlar");
  });

  it("keeps what a container's editor owed when it closed", async () => {
    const { desktop, laptop } = await pair({ background: true });
    await desktop.service.close();
    for (const folder of [desktop.home, desktop.store]) fs.rmSync(folder, { recursive: true });
    assert.deepEqual(await promptsOn(laptop), { one: ["Rename zyxqwv"] });
  });

  it("costs a question the same however many containers have been", async () => {
    const { folder, sent } = await pair();
    const dead = Array.from({ length: 10 * MOST_WATCHED }, () => `box-${randomBytes(8).toString("hex")}`);
    for (const name of dead) fs.cpSync(sent, path.join(sent, "..", name), { recursive: true });
    // Far enough on for every folder's time to have settled, and fixed, so that no survey falls due.
    const later = Date.now() + 60_000;
    const clock = mock.method(Date, "now", () => later);
    const { service } = await machine(folder);
    await service.refresh();
    const spies = (["statSync", "lstatSync", "readdirSync"] as const).map((name) => mock.method(fs, name));
    try {
      await service.countSessions({ workspace: [scratch()] });
    } finally {
      for (const spy of [clock, ...spies]) spy.mock.restore();
    }
    const looked = spies.flatMap((spy) => spy.mock.calls.map((call) => String(call.arguments[0])));
    assert.ok(new Set(looked.filter((file) => file.startsWith(folder))).size <= MOST_WATCHED + 1);
  });

  it("is named by BACKSTORY_SYNC_FOLDER before the setting, and only by an absolute path", async () => {
    const { folder, laptop } = await pair();
    const listedWith = (value: string, store: string) =>
      inHome(scratch(), store, async () => {
        process.env.BACKSTORY_SYNC_FOLDER = value;
        const service = await SessionService.open({ runGit: false });
        return idsOf(await service.listSessions().finally(() => service.close()));
      });
    assert.deepEqual(await listedWith(folder, scratch()), ["one"]);
    assert.deepEqual(await listedWith(path.relative(".", folder), scratch()), []);
    assert.deepEqual(await listedWith("off", laptop.store), []);
    await assert.rejects(laptop.service.setSyncFolder("synced"), /absolute/);
    await assert.rejects(laptop.service.setSyncFolder(path.join(folder, "absent")), /not a folder/);
  });

  it("takes its sessions along when it is turned off", async () => {
    const { laptop } = await pair();
    await laptop.service.refresh();
    await laptop.service.setSyncFolder(undefined);
    assert.deepEqual(await laptop.service.listSessions(), []);
  });

  it("is read in version 1 of its format", async () => {
    const folder = scratch();
    fs.cpSync(path.join(__dirname, "../../fixtures/stores/sync-v1"), folder, { recursive: true });
    const laptop = await machine(folder);
    new ClaudeSession({ id: "forgotten" }).prompt("Gone").save(laptop.home);
    new ClaudeSession({ id: "local" }).prompt("DB_PASSWORD=vQ7rk2Lm9xTz4wPa").save(laptop.home);
    assert.deepEqual(await promptsOn(laptop), {
      grown: ["Round the totals", "And the taxes"],
      local: ["DB_PASSWORD=REDACTEDxxxxxxxx"],
      redacted: ["DB_PASSWORD=REDACTEDxxxxxxxx"],
    });
    const { title, pinned, machine: name } = await laptop.service.requireSession("grown");
    assert.deepEqual([title, pinned, name?.slice(0, -5)], ["Rounding", true, "desktop"]);
    assert.equal(await problemsOn(laptop), "");
  });

  describe("while it is being carried", () => {
    const harms: Record<string, (file: string) => void> = {
      missing: (file) => fs.rmSync(file),
      cut: (file) => fs.truncateSync(file, 20),
      "all zeros": (file) => fs.writeFileSync(file, Buffer.alloc(fs.statSync(file).size)),
      "a placeholder": (file) => fs.renameSync(file, path.join(file, "..", `.${path.basename(file)}.icloud`)),
    };
    for (const [what, harm] of Object.entries(harms)) {
      for (const [kind, filesIn] of Object.entries({ chunk: chunksIn, state: statesIn })) {
        it(`shows the state before while a new ${kind} is ${what}`, async () => {
          const { folder, laptop, goOn } = await pair();
          await laptop.service.refresh();
          const before = filesIn(folder);
          await goOn("Second");
          const late = filesIn(folder).find((file) => !before.includes(file)) ?? "";
          const bytes = fs.readFileSync(late);
          harm(late);
          for (const one of [laptop, await machine(folder)])
            assert.deepEqual(await promptsOn(one), { one: ["Rename zyxqwv"] });
          fs.writeFileSync(late, bytes);
          // As a command would, which looks at no more than it must.
          const { service } = await machine(folder, { store: laptop.store });
          assert.equal((await service.requireSession("one")).promptCount, 2);
          assert.equal(await problemsOn(laptop), "");
        });

        it(`has its machine send again a ${kind} that stays ${what}`, async () => {
          const { folder, desktop, laptop } = await pair();
          filesIn(folder).forEach(harm);
          await desktop.service.refresh();
          assert.deepEqual(await promptsOn(laptop), { one: ["Rename zyxqwv"] });
        });
      }
    }

    it("names what has not arrived, once", async () => {
      const { folder, laptop } = await pair();
      for (const file of chunksIn(folder)) fs.truncateSync(file, 20);
      await laptop.service.refresh();
      assert.match(await problemsOn(laptop), /^[^\n]+has not arrived[^\n]+$/);
      assert.deepEqual((await laptop.service.syncReport())?.problems, [await problemsOn(laptop)]);
    });

    it("keeps a session whose state has gone before the next has come", async () => {
      const { folder, laptop } = await pair();
      await laptop.service.refresh();
      for (const file of statesIn(folder)) fs.rmSync(file);
      await laptop.service.refresh();
      assert.deepEqual(idsOf(await laptop.service.listSessions()), ["one"]);
    });

    it("passes over conflict copies, and deletes them with their session", async () => {
      const { folder, laptop, sent } = await pair();
      for (const file of filesUnder(sent)) {
        fs.copyFileSync(file, file.replace(/\.gz$/, " (Ann's conflicted copy 2026-01-01).gz.x").slice(0, -2));
        fs.copyFileSync(file, `${file}.sync-conflict-20260101-120000-ABCDEFG`);
        fs.copyFileSync(file, path.join(file, "..", `.syncthing.${path.basename(file)}.tmp`));
      }
      fs.cpSync(sent, `${sent} 2`, { recursive: true });
      fs.cpSync(path.dirname(sent), `${path.dirname(sent)} (1)`, { recursive: true });
      assert.equal((await laptop.service.refresh()).files, 1);
      assert.equal(await problemsOn(laptop), "");
      await laptop.service.forget(["one"]);
      assert.deepEqual([...holdersOf(folder, "zyxqwv"), ...holdersOf(folder, "/work/shop")], []);
    });

    for (const leaves of ["nothing", "an empty mount point"]) {
      it(`loses and creates nothing while it is away and leaves ${leaves}`, async () => {
        const { folder, desktop, laptop, goOn } = await pair();
        await laptop.service.refresh();
        const disk = path.join(scratch(), "disk");
        fs.renameSync(folder, disk);
        if (leaves !== "nothing") fs.mkdirSync(folder);
        await goOn("Second");
        await laptop.service.rename("one", "Medlar");
        await laptop.service.refresh();
        assert.deepEqual(idsOf(await laptop.service.search("zyxqwv")), ["one"]);
        assert.match(laptop.warnings.join(), /cannot be read just now/);
        await assert.rejects(laptop.service.transcript("one"), /cannot be read just now/);
        assert.deepEqual(fs.existsSync(folder) && fs.readdirSync(folder), leaves !== "nothing" && []);
        assert.match(await problemsOn(laptop), /is away|not a folder/);
        assert.equal(desktop.warnings.length, 1);

        fs.rmSync(folder, { recursive: true, force: true });
        fs.renameSync(disk, folder);
        for (const one of [desktop, laptop, desktop]) await one.service.refresh();
        assert.deepEqual(await promptsOn(laptop), { one: ["Rename zyxqwv", "Second"] });
        assert.equal((await desktop.service.requireSession("one")).title, "Medlar");
        assert.equal((await problemsOn(laptop)) + (await problemsOn(desktop)), "");
      });
    }
  });
});
