import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude";
import { parsed } from "../support/claude-work";

describe("reading JSON lines", () => {
  const session = new ClaudeSession().prompt('Fix "}{" and \\').edit("größe.ts").reply("Done 🙂").prompt("Thanks");
  const lines = session.text.trimEnd().split("\n");
  const around = (middle: string) => `${lines[0]}\n${middle}${lines.slice(1).join("\n")}\n`;

  for (const [name, content] of [
    ["a byte order mark", `\uFEFF${session.text}`],
    ["CRLF", session.text.replaceAll("\n", "\r\n")],
    ["blank lines", `\n${lines.join("\n \t\n\r\n")}\n\n`],
    ["NUL padding", `${lines.join("\0\n\0\0\n\0")}\n\0\0`],
    ["no last line end", session.text.trimEnd()],
  ]) {
    it(`gives the same with ${name}`, async () => assert.deepEqual(await parsed(content), await parsed(session)));
  }

  for (const [name, content, skipped] of [
    ["records joined on a line", `${lines.join("")}\n`, 0],
    ["a torn record before a whole one", around(lines[3].slice(0, 70)), 1],
    ["values that are no records", around('7\nnull\n[{"type":"user","x":1}]\n'), 3],
    ["records of the wrong shape", around('{"type":"user","message":7}\n{"type":"assistant"}\n{"type":{}}\n'), 0],
  ] as const) {
    it(`loses no event to ${name}`, async () => {
      const { events, stats } = await parsed(content);
      assert.deepEqual(events, (await parsed(session)).events);
      assert.equal(stats.skippedLines, skipped);
    });
  }

  it("names a skipped line by its number and first 100 characters", async () => {
    assert.deepEqual((await parsed(around(`\n${"é".repeat(150)}\n`))).stats, {
      totalLines: 6,
      skippedLines: 1,
      orphanedToolCalls: 0,
      warnings: [`line 3: not a JSON record: ${"é".repeat(100)}`],
    });
  });

  it("says that the last line is cut short, and keeps the rest", async () => {
    const { events, stats } = await parsed(session.text.slice(0, -20));
    assert.deepEqual(events, (await parsed(session)).events.slice(0, -1));
    assert.deepEqual([stats.totalLines, stats.skippedLines], [5, 1]);
    assert.deepEqual(stats.warnings, [`line 5: truncated final line: ${lines[4].slice(0, 100)}`]);
  });

  it("counts every bad line, and lists a hundred", async () => {
    const { stats } = await parsed(around("bad\n".repeat(300)));
    assert.deepEqual([stats.skippedLines, stats.warnings.length], [300, 101]);
    assert.equal(stats.warnings.at(-1), "further problems are not listed");
  });

  it("refuses an input that nests too deeply, at the cost of its record", async () => {
    const deep = new ClaudeSession({ id: "deep" }).call("Novel", "INPUT", { answered: false }).text;
    const { events, stats } = await parsed(around(deep.replace('"INPUT"', "[".repeat(5000) + "]".repeat(5000))));
    assert.deepEqual(events, (await parsed(session)).events);
    assert.deepEqual(stats.warnings, ["line 2: a tool's input nests deeper than 200 levels"]);
  });

  it("reads a line that is longer than its buffer", async () => {
    const long = "é".repeat(3_000_000);
    const { events } = await parsed(new ClaudeSession().prompt(long).prompt("Next"));
    assert.ok(events[0].kind === "prompt" && events[0].text === long);
    assert.equal(events.length, 2);
  });
});
