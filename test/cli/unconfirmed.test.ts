import assert from "node:assert/strict";
import { join } from "node:path";
import { asked, saveTranscript, used } from "../agents/cursor/examples";
import { put } from "../support/scratch";
import { createHistory } from "./history";

describe("a session whose agent records no results", () => {
  const LINE = "export const toCents = (amount) => Math.round(amount * 100);";
  let cli;

  before(() => {
    cli = createHistory();
    const path = put(join(cli.repository, "src/round.js"), `${LINE}\n`);
    saveTranscript(cli.home, "c", [
      asked("Add a rounding function"),
      used("Write", { path, contents: `${LINE.replace("round", "floor")}\n` }),
      used("StrReplace", { path, old_string: "floor", new_string: "round" }),
    ]);
  });

  it("has no success rate, and adds nothing to that of other sessions", () => {
    assert.deepEqual(
      [cli.json(["stats"]).successRate, cli.json(["stats"]).unknownCounts],
      [undefined, { Write: 1, StrReplace: 1 }],
    );
    assert.match(cli.text(["stats"]), /Success rate +unknown \(no outcome is recorded\)/);
    assert.doesNotMatch(cli.text(["stats"]) + cli.text(["stats", "--by", "tool"]), /100%/);
    const calls = [true, false].map((failed) => ({ name: "Write", path: join(cli.repository, "b.js"), failed }));
    cli.add({ id: "other", day: "2026-03-01", prompt: "Go", calls });
    assert.match(cli.text(["stats"]), /Success rate +50% \(1 error of 2 tool calls; 2 more with no recorded outcome\)/);
    assert.match(cli.text(["stats", "--by", "tool"]), /^Write +3 +1 +50%/m);
    assert.equal(cli.json(["stats"]).successRate, 3 / 4);
  });

  it("counts for the repository that it wrote in", () => {
    assert.match(cli.text(["by-file", "src/round.js"]), /2 unconfirmed/);
  });

  it("is not denied by --written", () => {
    assert.deepEqual(cli.json(["by-file", "--written", "src/round.js"]), []);
    assert.match(cli.text(["by-file", "--written", "src/round.js"]), /^1 session may have written/);
  });

  it("has a diff of what it asked for, with a warning", () => {
    const { stdout, stderr } = cli.run(["diff", "c"]);
    assert.deepEqual(stdout.match(/^[+-]export.*/gm), [`+${LINE}`]);
    assert.match(stderr, /no result is recorded/);
    const [{ unconfirmed, rebuilt }] = cli.json(["diff", "c"]);
    assert.deepEqual([unconfirmed, rebuilt], [true, false]);
  });

  it("has the lines that match, and blame and why say that no result confirms it", () => {
    const [{ sessionId, unconfirmed }] = cli.json(["blame", "src/round.js"])[0].ranges;
    assert.deepEqual([sessionId, unconfirmed], ["c", true]);
    assert.match(cli.text(["blame", "src/round.js"]), /not recorded/);
    assert.match(cli.text(["why", "src/round.js:1"]), /does not record whether this edit was made/);
  });
});
