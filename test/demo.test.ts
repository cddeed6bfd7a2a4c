import { applyPatch } from "diff";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createDemo } from "../fixtures/demo/create-demo";
import { FIRST_COMMIT } from "../fixtures/demo/first-commit";

describe("the demo", () => {
  let demo;
  let records;
  const output = (command, ...args) =>
    execFileSync(command, args, { cwd: demo.folder, env: demo.env, encoding: "utf8" });

  before(() => {
    demo = createDemo();
    const projects = join(demo.home, ".claude/projects");
    records = readdirSync(projects, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".jsonl"))
      .flatMap((name) => readFileSync(join(projects, name), "utf8").trim().split("\n"))
      .map((line) => JSON.parse(line))
      .filter((record) => record.timestamp)
      .sort((a, b) => a.timestamp.localeCompare(b.timestamp));
  });

  it("has the working tree that its transcripts' patches lead to", () => {
    const files = new Map(Object.entries(FIRST_COMMIT).map(([path, text]) => [join(demo.folder, path), text]));
    for (const { toolUseResult: result } of records.filter((record) => record.toolUseResult?.structuredPatch)) {
      assert.equal(result.originalFile ?? undefined, files.get(result.filePath));
      files.set(result.filePath, result.content ?? applyPatch(result.originalFile, { hunks: result.structuredPatch }));
    }
    assert.equal(files.size, output("git", "ls-files").trim().split("\n").length);
    for (const [path, text] of files) assert.equal(readFileSync(path, "utf8"), text);
  });

  it("lies in the past", () => {
    assert.ok(new Date(records.at(-1).timestamp) < new Date());
  });

  it("has two branches and an uncommitted change", () => {
    assert.equal(output("git", "branch"), "  main\n* rate-limit\n");
    assert.equal(output("git", "status", "--short"), " M src/links.js\n");
  });

  it("passes the tests that its sessions say it passes", () => {
    assert.match(output(process.execPath, "--test", "--test-reporter=tap"), /# pass 3\n# fail 0/);
  });
});
