import { applyPatch } from "diff";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createDemo } from "../fixtures/demo/create-demo";
import { FIRST_COMMIT } from "../fixtures/demo/first-commit";
import { STORY } from "../fixtures/demo/story";
import { hunksOf } from "../src/model/changes";
import { parseTranscript } from "../src/service/parse-transcript";
import { openService } from "./support/service";

describe("the demo", () => {
  let demo;
  let service;
  const output = (command, ...args) =>
    execFileSync(command, args, { cwd: demo.folder, env: demo.env, encoding: "utf8" });

  before(async () => {
    demo = createDemo();
    service = await openService(demo.home);
  });

  after(() => service.close());

  it("is read back as its story tells it, with no line skipped", async () => {
    const sessions = (await service.listSessions()).reverse();
    assert.deepEqual(
      sessions.map(({ id, agent, models, branch, repository }) => [id, agent, models, branch, repository]),
      STORY.map(({ key, agent, model, branch }) => [demo.ids[key], agent, [model], branch, "demo/shortlink"]),
    );
    assert.ok(sessions.every(({ tokens }) => tokens.output > 0 && tokens.cacheRead > 0));
    const { warnings, unknownRecordTypes = {} } = await service.doctor();
    assert.deepEqual([warnings, unknownRecordTypes], [[], {}]);
  });

  it("has the working tree that its transcripts' edits lead to", async () => {
    const names = readdirSync(demo.home, { recursive: true, encoding: "utf8" });
    const files = new Map(Object.entries(FIRST_COMMIT).map(([path, text]) => [join(demo.folder, path), text]));
    for (const id of Object.values(demo.ids)) {
      const name = names.find((name) => new RegExp(`${id}(.events)?\\.jsonl$`).test(name));
      const { events } = await parseTranscript(join(demo.home, name));
      const touches = events.flatMap((event) => (event.outcome === "ok" ? event.files : []));
      for (const { path, change } of touches.filter((touch) => touch.change)) {
        const hunks = hunksOf(change).map((hunk) => ({
          ...hunk,
          oldLines: hunk.lines.filter(([mark]) => mark !== "+").length,
        }));
        files.set(path, change.after ?? applyPatch(files.get(path), { hunks }));
      }
    }
    assert.equal(files.size, output("git", "ls-files").trim().split("\n").length);
    for (const [path, text] of files) assert.equal(readFileSync(path, "utf8"), text);
  });

  it("has a file that three agents edited", async () => {
    const found = await service.sessionsByFile(join(demo.folder, "src/links.js"), { written: true });
    assert.deepEqual(
      new Set(found.map(({ session }) => session.agent)),
      new Set(["claude-code", "codex", "copilot-cli"]),
    );
  });

  it("lies in the past", async () => {
    const [latest] = await service.listSessions();
    assert.ok(new Date(latest.modifiedTime) < new Date());
  });

  it("has two branches and an uncommitted change", () => {
    assert.equal(output("git", "branch"), "  main\n* rate-limit\n");
    assert.equal(output("git", "status", "--short"), " M src/links.js\n");
  });

  it("passes the tests that its sessions say it passes", () => {
    assert.match(output(process.execPath, "--test", "--test-reporter=tap"), /# pass 3\n# fail 0/);
  });
});
