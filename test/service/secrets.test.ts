import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { AGENTS } from "../../src/agents/agents";
import { filtered } from "../../src/agents/reading/filtered";
import { Redactions } from "../../src/store/redactions";
import { fingerprintOf, Redactor } from "../../src/store/redactor";
import { filesUnder, holdersOf, killedAt, lineOf } from "../support/archive";
import { ClaudeSession, uuid } from "../support/claude";
import { code } from "../support/project";
import { put, scratch } from "../support/scratch";
import { madeUp } from "../support/secret-forms";
import { KEY_LINES, PRIVATE_KEY } from "../support/secrets";
import { idsOf, useServices } from "../support/service";

const KEY = madeUp("weather");
const OTHER = madeUp("maps");
const needleOf = (text) => ({ bytes: Buffer.from(text), start: 0, end: Buffer.byteLength(text) });
const tracesOf = (store, secret) => [secret, secret.toLowerCase()].flatMap((form) => holdersOf(store, form.slice(-12)));

describe("secrets", () => {
  const { open } = useServices();

  async function history(work = (session) => session.call("Bash", { command: `curl host/v6/${KEY}/latest` })) {
    const home = fs.realpathSync(scratch());
    const store = path.join(scratch(), "store");
    const session = new ClaudeSession({ id: "one", cwd: home }).prompt(`Set WEATHER_API_KEY=${KEY} please`);
    const file = work(session).save(home);
    const service = await open(home, { store });
    await service.refresh();
    return { home, store, session, file, service };
  }
  const textOf = async (service, id = "one") => JSON.stringify(await service.transcript(id));

  describe("that are found", () => {
    it("are listed with each event that holds them, and never shown", async () => {
      const { service } = await history((s) => s.reply("Done").reply(`It is ${KEY.slice(0, 20)}…`));
      const found = await service.secrets();
      const [first, second] = found.places;
      assert.deepEqual(
        found.places.map(({ kind, label, where }) => [kind, label, where]),
        ["prompt", "reply"].map((where) => ["key", "WEATHER_API_KEY", where]),
      );
      assert.equal(first.secretId, second.secretId);
      assert.match((await service.transcript("one", second.eventId)).events[0].text, /^It is /);
      assert.ok(!JSON.stringify(found).includes(KEY.slice(0, 6)));
    });

    it("are found again when a session goes on", async () => {
      const { service, session, file } = await history();
      await service.secrets();
      fs.appendFileSync(file, lineOf(session.prompt(`MAPS_KEY=${OTHER}`)));
      await service.refresh();
      assert.equal(new Set((await service.secrets()).places.map(({ secretId }) => secretId)).size, 2);
    });

    it("include one that is put into a long file whose other paragraphs were seen before", async () => {
      const file = (middle) => [code("a").repeat(50), "The key is:", middle, code("b").repeat(50)].join("\n\n");
      const { service } = await history((s) => s.reply(file("none")).reply(file(madeUp("short", 20))));
      assert.equal((await service.secrets()).places.filter(({ where }) => where === "reply").length, 1);
    });

    it("come with a warning if a transcript cannot be read", async () => {
      const { home, store, file } = await history();
      const stale = await open(home, { store, background: true });
      fs.writeFileSync(file, "\n".repeat(2000));
      assert.match((await stale.secrets()).warnings.join(), /events of one could not be read/);
    });
  });

  describe("that are redacted", () => {
    it("are only those chosen, in every session, and the agent's files stay and are named", async () => {
      const { service, store, home, file } = await history((s) => s.prompt(`MAPS_KEY=${OTHER}`));
      const bare = new ClaudeSession({ id: "two", cwd: "/elsewhere" }).prompt(`GET /v6/${KEY}/latest`).save(home);
      await service.refresh();
      await service.rename("one", `About ${KEY}`);
      const before = fs.readFileSync(file);
      const { secretId } = (await service.secrets()).places.find(({ label }) => label === "WEATHER_API_KEY");
      const { originals } = await service.redact({ workspace: [home] }, [secretId.slice(0, 6)]);
      assert.deepEqual(originals, [file, bare].sort());
      assert.deepEqual(fs.readFileSync(file), before);
      assert.deepEqual(tracesOf(store, KEY), []);
      assert.deepEqual(
        (await service.secrets()).places.map(({ label }) => label),
        ["MAPS_KEY"],
      );
      await assert.rejects(service.redact({}, [secretId]), /not the id of a secret/);
    });

    it("stay out when the transcript grows, and the copy only gains the new records", async () => {
      const { service, store, session, file } = await history();
      await service.redact({});
      fs.appendFileSync(file, lineOf(session.prompt(`Again: ${KEY}`)));
      await service.refresh();
      assert.deepEqual(tracesOf(store, KEY), []);
      assert.deepEqual(
        filesUnder(store).filter((name) => name.includes("earlier-")),
        [],
      );
      fs.rmSync(file);
      await service.refresh();
      assert.match(await textOf(service), /Again: REDACTEDx+"/);
      await service.restore("one");
      assert.equal(fs.readFileSync(file, "utf8"), session.text.replaceAll(KEY, "REDACTED".padEnd(KEY.length, "x")));
    });

    it("leave copies that were set aside, and another process that has the store open", async () => {
      const { service, store, home, session, file } = await history();
      put(file, session.text.replace("please", "now"));
      await service.refresh();
      assert.ok(filesUnder(store).some((name) => name.includes("earlier-")));
      const other = await open(home, { store });
      assert.equal((await other.search(KEY)).length, 1);
      await service.redact({});
      assert.deepEqual([await other.search(KEY), idsOf(await other.listSessions())], [[], ["one"]]);
      assert.deepEqual(tracesOf(store, KEY), []);
    });

    it("keep the blame of the line that holds them, and mark the file's version", async () => {
      const text = `${code("a")}const apiKey = "${KEY}";\n`;
      const { service, home } = await history((s) => s.write("a.js", text));
      const file = put(path.join(home, "a.js"), text);
      await service.redact({});
      assert.deepEqual(
        (await service.blame(file)).ranges.map(({ start, end }) => [start, end]),
        [[1, 2]],
      );
      assert.deepEqual(
        (await service.recoveredVersions(file)).versions.map(({ isRedacted }) => isRedacted),
        [true],
      );
    });

    it("are an ordinary word only in its place, a private key's every line, and a key that the agent cut short", async () => {
      const { service, store } = await history((s) =>
        s
          .reply("PASSWORD=postgres is for the postgres image")
          .call("login", { password: "swordfish" }, { output: PRIVATE_KEY })
          .raw({ type: "last-prompt", lastPrompt: `Set ${KEY.slice(0, 20)}…` }),
      );
      await service.redact({});
      assert.match(await textOf(service), /PASSWORD=REDACTED is for the postgres image/);
      for (const gone of ["swordfish", KEY.slice(0, 20), ...KEY_LINES])
        assert.deepEqual(holdersOf(store, gone), [], gone);
      assert.deepEqual((await service.secrets()).places, []);
    });

    it("do not include one that a session needs as its folder, its id or a word of its format", async () => {
      const needed = ["tool_use", "old_string", "cache_read_input_tokens", "web-shop", uuid("two")];
      const pasted = [...needed, "blue-heron"].map((value, at) => `DB${at}_PASSWORD="${value}"`);
      const { service, store, home } = await history((s) => s.prompt(pasted.join("\n")));
      const file = new ClaudeSession({ id: uuid("two"), cwd: "/src/web-shop" }).prompt("Go").edit("a.js").save(home);
      await service.refresh();
      fs.rmSync(file);
      await service.refresh();
      const before = await textOf(service, uuid("two"));
      const { places, warnings } = await service.redact({});
      assert.equal(await textOf(service, uuid("two")), before);
      assert.deepEqual([...new Set(places.map(({ label }) => label))].sort(), ["DB5_PASSWORD", "WEATHER_API_KEY"]);
      assert.equal(warnings.filter((warning) => warning.includes("was not redacted")).length, needed.length);
      assert.deepEqual([...tracesOf(store, KEY), ...tracesOf(store, "blue-heron")], []);
      await assert.rejects(service.redact({}), /was not redacted/);
    });

    it("are gone after a kill at any step and another run, and until then no question gives them", async () => {
      let step = 0;
      for (let wasKilled = true; wasKilled; step += step < 12 ? 1 : 3) {
        const { service: killed, store, home, file } = await history();
        await killed.secrets();
        if (step % 2 === 0) fs.rmSync(file);
        wasKilled = await killedAt(step, store, () => killed.redact({}));
        await killed.close();
        const service = await open(home, { store });
        if (new Redactions(store).redactor()) assert.deepEqual(await service.search(KEY), [], `step ${step}`);
        await service.redact({});
        assert.deepEqual(tracesOf(store, KEY), [], `step ${step}`);
        assert.match(await textOf(service), /v6\/REDACTEDx+\/latest/);
        await service.close();
      }
      assert.ok(step > 8);
    }).timeout(120_000);

    it("are named as doubtful where a copy is damaged", async () => {
      const { service, store, file } = await history();
      const [chunk] = filesUnder(store).filter((name) => name.endsWith(".gz"));
      fs.writeFileSync(chunk, gunzipSync(fs.readFileSync(chunk)));
      const { warnings, originals } = await service.redact({});
      assert.match(warnings.join(), /cannot be read, so it may still hold a secret/);
      assert.deepEqual(originals, [file]);
    });

    it("stop every question if their record is damaged, and do not come back", async () => {
      const { service, store } = await history();
      await service.redact({});
      const [record] = filesUnder(path.join(store, "redactions"));
      fs.renameSync(put(record, "{"), path.join(store, "redactions", `${"0".repeat(32)}.json`));
      await assert.rejects(service.listSessions(), /is damaged, and kept a secret out/);
    });

    it("are still kept out by the first format of the record", async () => {
      const { service, store } = await history((s) => s.reply("It is stored-fixture-secret-1."));
      fs.cpSync(path.join(__dirname, "../../fixtures/stores/redactions-v1"), store, { recursive: true });
      assert.match(await textOf(service), /It is REDACTEDx{15}\./);
    });

    for (const agent of AGENTS) {
      it(`leave the files, side files and databases of ${agent.id}`, async () => {
        const home = scratch();
        const store = path.join(scratch(), "store");
        createRequire(__filename)(`../agents/${agent.id}/examples`).writeExamples(home);
        const service = await open(home, { store });
        const prompts = async () => {
          await service.refresh();
          const all = await Promise.all((await service.listSessions()).map(({ id }) => service.transcript(id)));
          return all
            .flatMap(({ events }) => events.flatMap((event) => (event.kind === "prompt" ? event.text : [])))
            .sort();
        };
        const before = await prompts();
        const words = [...new Set(before.flatMap((text) => /^\w+ \w[\w ]{3,}/.exec(text) ?? []))];
        assert.ok(words.length > 0);
        new Redactions(store).add(words.map(needleOf));
        const redactor = new Redactions(store).redactor();
        assert.deepEqual(await prompts(), before.map((text) => redactor.text(text)).sort());
        assert.deepEqual(
          words.flatMap((word) => holdersOf(store, word)),
          [],
        );
        assert.deepEqual(
          filesUnder(store).filter((name) => name.includes("earlier-")),
          [],
        );
        fs.rmSync(home, { recursive: true });
        assert.deepEqual(
          (await prompts()).filter((text) => !before.map((one) => redactor.text(one)).includes(text)),
          [],
        );
      });
    }
  });

  it("are overwritten alike in whatever pieces a file is read", () => {
    const redactor = new Redactor("", [
      {
        salt: "s",
        fingerprints: [KEY, KEY.slice(4, 20), "123456789012"].map((one) => fingerprintOf(needleOf(one), "s")),
      },
    ]);
    const content = Buffer.from(`${KEY}${KEY} {"n":123456789012} ${KEY.slice(4, 20)} é${KEY}`);
    const view = filtered(
      { size: content.length, read: (buffer, at, from) => content.copy(buffer, at, from) },
      redactor,
    );
    const whole = redactor.text(content.toString());
    assert.match(whole, /^(?:REDACTEDx{24}){2} \{"n":9{12}\} REDACTEDx{8} éREDACTEDx{24}$/);
    for (const length of [1, 7, 33, 500]) {
      const pieces = Array.from({ length: Math.ceil(content.length / length) }, (_, at) => {
        const piece = Buffer.alloc(length);
        return piece.subarray(0, view.read(piece, 0, at * length));
      });
      assert.equal(Buffer.concat(pieces).toString(), whole);
    }
  });
});
