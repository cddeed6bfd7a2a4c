// Anything may be in the sync folder.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { filesUnder } from "../support/archive";
import { ClaudeSession } from "../support/claude";
import { itWithShell as itWithLinks } from "../support/git";
import { put, scratch } from "../support/scratch";
import { chunksIn, problemsOn, promptsOn, statesIn, useMachines } from "../support/sync";

type Fields = Record<string, unknown> & { path: string; chunks: object[]; sides: object[] };

describe("a sync folder with bad files", () => {
  const { pair } = useMachines();

  /** "one" is there to be spoiled, and "two" stays sound. */
  async function world() {
    const made = await pair();
    const [[state = ""], [chunk = ""]] = [statesIn(made.folder), chunksIn(made.folder)];
    new ClaudeSession({ id: "two" }).prompt("Sound").save(made.desktop.home);
    await made.desktop.service.refresh();
    return { ...made, state, chunk, fields: JSON.parse(gunzipSync(fs.readFileSync(state)).toString()) as Fields };
  }

  const states: Record<string, [(fields: Fields) => Fields | string, RegExp]> = {
    "a path that leads out": [(fields) => ({ ...fields, path: "../../x.jsonl" }), /odd path/],
    "a name that is not its path's": [(fields) => ({ ...fields, name: "x/settings.jsonl" }), /odd path/],
    "a side file with backslashes": [(fields) => ({ ...fields, sides: [{ path: "..\\x", chunks: [] }] }), /odd path/],
    "a chunk that is a path": [(fields) => ({ ...fields, chunks: [{ length: 1, sha256: "../x" }] }), /damaged/],
    "a database's format": [(fields) => ({ ...fields, format: "opencode-database" }), /its format/],
    "another session's id": [(fields) => ({ ...fields, sessionId: "two" }), /not this session's/],
    "a newer version": [(fields) => ({ ...fields, version: 2 }), /a newer Backstory/],
    "one chunk again and again": [
      (fields) => ({ ...fields, chunks: Array(5000).fill({ ...fields.chunks[0], length: 2 ** 20 }) }),
      /larger than/,
    ],
    "deep JSON": [() => `{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, /damaged/],
    "a gzip bomb": [() => " ".repeat(20 * 2 ** 20), /too large/],
  };
  for (const [what, [spoil, reason]] of Object.entries(states)) {
    it(`skips by name a state with ${what}`, async () => {
      const { laptop, state, fields } = await world();
      const spoiled = spoil(fields);
      fs.writeFileSync(state, gzipSync(typeof spoiled === "string" ? spoiled : JSON.stringify(spoiled)));
      assert.deepEqual(await promptsOn(laptop), { two: ["Sound"] });
      const problems = await problemsOn(laptop);
      assert.ok(problems.startsWith(state), problems);
      assert.match(problems, reason);
    });
  }

  it("skips a chunk that is a gzip bomb, and names a newer release's folder", async () => {
    const { folder, laptop, chunk } = await world();
    fs.writeFileSync(chunk, gzipSync(Buffer.alloc(20 * 2 ** 20)));
    fs.mkdirSync(path.join(folder, "backstory-v2"));
    assert.deepEqual(await promptsOn(laptop), { two: ["Sound"] });
    assert.match(await problemsOn(laptop), /backstory-v2: .* a newer Backstory[^]*is damaged/);
  });

  for (const what of ["state", "chunk", "session's folder", "machine's folder"]) {
    itWithLinks(`neither reads nor deletes through a ${what} that is a link`, async () => {
      const { desktop, laptop, state, chunk, sent } = await world();
      const link = { state, chunk, "session's folder": path.dirname(chunk) }[what] ?? sent;
      const outside = scratch();
      fs.renameSync(link, path.join(outside, "target"));
      fs.symlinkSync(path.join(outside, "target"), link);
      const before = filesUnder(outside);
      assert.equal((await promptsOn(laptop)).one, undefined);
      await desktop.service.forget(["one"]);
      await desktop.service.refresh();
      assert.deepEqual(filesUnder(outside), before);
    });
  }

  it("puts back only a session's own files, whatever its state names", async () => {
    const { desktop, laptop } = await pair();
    const cwd = scratch();
    for (const id of ["real", "memory"]) {
      const file = new ClaudeSession({ id, cwd }).prompt("Go").save(desktop.home);
      put(file.replace(".jsonl", "/tool-results/long.txt"), "Long");
    }
    await desktop.service.refresh();
    for (const file of statesIn((await desktop.service.syncReport())?.folder ?? "")) {
      const fields = JSON.parse(gunzipSync(fs.readFileSync(file)).toString()) as Fields;
      for (const name of ["../../../settings.json", "../memory/MEMORY.md", "../other.jsonl"])
        fields.sides.push({ path: path.posix.join(fields.path, name), chunks: fields.chunks });
      fs.writeFileSync(file, gzipSync(JSON.stringify(fields)));
    }
    await laptop.service.refresh();
    for (const id of ["real", "memory"]) await laptop.service.restore(id);
    const project = path.dirname(new ClaudeSession({ cwd }).fileIn(laptop.home));
    assert.deepEqual(
      filesUnder(laptop.home).sort(),
      ["memory.jsonl", "real.jsonl", "real/tool-results/long.txt"].map((name) => path.join(project, name)),
    );
  });

  it("passes no odd id to an agent", async () => {
    const { desktop, laptop } = await pair();
    new ClaudeSession({ id: "--help", cwd: scratch() }).prompt("Go").save(desktop.home);
    await desktop.service.refresh();
    await laptop.service.refresh();
    await assert.rejects(laptop.service.resumption("--help"), /not one that an agent gives/);
    await assert.rejects(laptop.service.restore("--help"), /not one that an agent gives/);
    assert.deepEqual(filesUnder(laptop.home), []);
  });
});
