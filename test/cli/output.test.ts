import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, openSync } from "node:fs";
import { text } from "node:stream/consumers";
import stringWidth from "string-width";
import { CLI, createHistory } from "./history";

const ODD = "odd\x1b[2J\x1b]0;title\x07\x9b1m\b\ud83d";

describe("the CLI's output", () => {
  let cli;

  before(() => {
    cli = createHistory();
    const calls = [{ name: ODD, path: `/${ODD}` }];
    const file = cli.add({ id: "odd", day: "2026-03-01", prompt: `${ODD} ${"日本語".repeat(20)}`, branch: ODD, calls });
    appendFileSync(file, `${ODD}\n`);
    const reads = Array.from({ length: 3000 }, (_, index) => ({
      name: "Read",
      path: `/${"deep/".repeat(40)}${index}`,
    }));
    cli.add({ id: "long", day: "2026-03-02", prompt: "Read everything", calls: reads });
  });

  for (const command of ["list", "info odd", "files odd", "by-file odd", "search odd", "stats odd", "doctor"]) {
    it(`of ${command} passes on no control character`, () => {
      for (const flags of [[], ["--json"]]) {
        const output = cli.text([...command.split(" "), ...flags]);
        assert.match(output, /odd/);
        assert.doesNotMatch(output.replaceAll("\n", ""), /\p{Control}/u);
      }
    });
  }

  it("fits the width that it is given", () => {
    for (const command of ["list", "files long", "by-file odd", "search odd"]) {
      const widths = cli
        .text(command.split(" "), { COLUMNS: "60" })
        .split("\n")
        .map((line) => stringWidth(line));
      assert.ok(Math.max(...widths) <= 60, command);
    }
  });

  it("arrives whole through a pipe, however long", () => {
    assert.equal(cli.json(["files", "long"]).length, 3000);
  });

  it("is a failure where it cannot be written", () => {
    const readOnly = openSync(cli.add({ id: "target", day: "2026-03-03", prompt: "Stay as you are" }), "r");
    for (const argument of ["--version", "list"]) {
      const { status, stderr } = spawnSync(process.execPath, [CLI, argument], { env: cli.env, stdio: [0, readOnly] });
      assert.equal(status, 1);
      assert.match(stderr.toString(), /^backstory: [^\n]+\n$/);
    }
    closeSync(readOnly);
  });

  it("ends quietly when its reader stops early", async () => {
    const child = spawn(process.execPath, [CLI, "files", "long", "--json"], { env: cli.env });
    child.stdout.once("data", () => child.stdout.destroy());
    const [errors, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
    assert.deepEqual([status, errors], [0, ""]);
  });
});
