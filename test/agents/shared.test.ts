import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { slashed } from "../../src/model/paths";
import { parseTranscript } from "../../src/service/parse-transcript";
import { seeded } from "../support/random";
import { put, scratch } from "../support/scratch";

const FIXTURE = path.resolve(__dirname, "../../fixtures/shared/version-1.jsonl");
const HEADER = { format: "backstory-shared", version: 1, level: "lines", session: "s1", agent: "codex" };
const call = (id: string, fields: object) => ({ type: "call", id, tool: "Edit", outcome: "ok", ...fields });
const edit = (id: string, file: unknown) => call(id, { files: [{ path: file, did: "create", after: "one\n" }] });

function read(...records: (object | string)[]) {
  const lines = records.map((record) => (typeof record === "string" ? record : JSON.stringify(record)));
  return parseTranscript(put(path.join(scratch(), "s1.jsonl"), `${lines.join("\n")}\n`));
}

describe("the reader of shared sessions", () => {
  it("reads version 1, as the agent that did the work", async () => {
    const { session, events, stats } = await parseTranscript(FIXTURE);
    const root = slashed(path.dirname(FIXTURE));
    const { agent, title, gitRoot, cwd, branch, sharedLevel, isEditorOnly, tokens, durationMs } = session;
    assert.deepEqual(
      { agent, title, gitRoot, cwd, branch, sharedLevel, isEditorOnly, tokens, durationMs },
      {
        agent: "codex",
        title: "Round totals",
        gitRoot: root,
        cwd: `${root}/src`,
        branch: "rounding",
        sharedLevel: "full",
        isEditorOnly: true,
        tokens: { input: 100, cacheRead: 2000, output: 30 },
        durationMs: 120_000,
      },
    );
    assert.deepEqual([session.commits[0].id, session.pullRequests[0].number], ["9fceb02", 7]);
    assert.deepEqual(stats.warnings, []);
    assert.equal(events[2].kind === "prompt" && events[2].approves, "Round each total to cents");
    const calls = events.filter((event) => event.kind === "tool");
    assert.deepEqual(
      calls.map(({ files }) => files.map((file) => `${file.change.kind} ${file.path}`)),
      [[`update ${root}/src/total.js`], [], [`overwrite ${root}/NOTES`], []],
    );
    assert.match(calls[1].target, /^Not shared/);
  });

  it("titles a session without conversation by its commit, else by its files", async () => {
    const edits = ["a.ts", "lib/b.ts", "a.ts", "c.ts", "d.ts"].map((file, at) => edit(`e${at}`, file));
    assert.equal((await read(HEADER, ...edits)).session.title, "Edits to a.ts, b.ts, c.ts and more");
    const commit = call("c", { git: [{ kind: "commit", id: "9fceb02", subject: "Round the totals to cents" }] });
    assert.equal((await read(HEADER, ...edits, commit)).session.title, "Round the totals to cents");
  });

  it("refuses a newer version, once and by name", async () => {
    const { events, stats } = await read({ ...HEADER, version: 2 }, edit("a", "a.ts"), HEADER, edit("b", "b.ts"));
    assert.deepEqual([events.length, stats.warnings.length], [0, 1]);
    assert.match(stats.warnings[0], /newer Backstory, in version 2 .* Update Backstory/);
  });

  it("refuses a header whose id, agent, level or folder is odd", async () => {
    const odd = [{ session: "../x" }, { session: "-x" }, { session: "a; rm" }, { agent: "\x1b[2J" }, { level: 3 }];
    for (const fields of [...odd, { folder: ".." }]) {
      const { events, stats } = await read({ ...HEADER, ...fields }, edit("a", "a.ts"));
      assert.deepEqual([events.length, stats.warnings.length], [0, 1], JSON.stringify(fields));
    }
  });

  it("lets a bad record cost only that record", async () => {
    const paths = ["../a", "a/../../b", "/etc/x", "C:/x", "a\\..\\b", ".git/config", "a\0b", "", "a".repeat(5000), 7];
    const bad = [
      ...paths.map((file, at) => edit(`p${at}`, file)),
      call("from", { files: [{ path: "a.ts", did: "move", from: "../b" }] }),
      call("hunk", { files: [{ path: "a.ts", did: "update", hunks: [{ lines: [{}] }] }] }),
      call("commit", { git: [{ kind: "commit", id: "--output=x" }] }),
      call("name", { tool: "x".repeat(100_000) }),
      JSON.stringify(call("deep", { input: 0 })).replace('"input":0', `"input":${"[".repeat(900)}${"]".repeat(900)}`),
      { type: "branch", name: "--upload-pack=x" },
      { type: "prompt", id: "text", text: ["hello"] },
      "not JSON",
    ];
    const { events, stats } = await read(HEADER, edit("a", "a.ts"), ...bad, { type: "later" }, edit("b", "b.ts"));
    assert.deepEqual([events.length, stats.skippedLines], [2, bad.length]);
  });

  it("gives two sessions' events different identities, whatever the files say", async () => {
    const [mine, theirs] = await Promise.all(
      ["s1", "s2"].map((session) => read({ ...HEADER, session }, edit("a", "a"))),
    );
    assert.notEqual(mine.events[0].id, theirs.events[0].id);
  });

  it("survives any value in any field", async () => {
    const { pick, below } = seeded(1);
    const values = [null, -1, 1e308, "", "../..", "\x1b]0;x\x07", [], [null], { toString: 1 }, true];
    const spoiled = (value: unknown) => {
      if (below(12) === 0) return pick(values);
      if (Array.isArray(value)) return value.map(spoiled);
      if (typeof value !== "object") return value;
      return Object.fromEntries(Object.entries(value).map(([field, item]) => [field, spoiled(item)]));
    };
    const [header, ...records] = fs.readFileSync(FIXTURE, "utf8").trim().split("\n");
    for (let round = 0; round < 60; round++) {
      const lines = records.map((line) => JSON.stringify(spoiled(JSON.parse(line))));
      const { session, events, stats } = await read(header, ...lines);
      for (const warning of stats.warnings) assert.match(warning, /not valid|does not lie in|not a JSON record/);
      const files = events.flatMap((event) => (event.kind === "tool" ? event.files : []));
      for (const file of files) assert.ok(file.path.startsWith(session.gitRoot));
    }
  });
});
