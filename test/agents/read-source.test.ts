import assert from "node:assert/strict";
import { transcriptFormat } from "../../src/agents/claude-code/transcript";
import { readBack, readStep } from "../../src/agents/reading/read-source";
import { ClaudeSession } from "../support/claude";
import { doWork } from "../support/claude-work";
import { type Random, seeded } from "../support/random";
import { readGrowing } from "../support/reading";
import { put, scratch } from "../support/scratch";

function damaged(session: ClaudeSession, { below, pick }: Random) {
  const lines = session.text.trimEnd().split("\n");
  const ends = ["\n", "\n", "\n", "\r\n", "\n\n", "", "\0\0\n", "\nnot json\n"];
  const torn = (line: string) => (below(12) === 0 ? line.slice(0, below(line.length)) : line);
  return Buffer.from(pick(["", "\uFEFF"]) + lines.map((line) => torn(line) + pick(ends)).join(""));
}

describe("reading a log in steps", () => {
  const path = new ClaudeSession().fileIn(scratch());

  it("equals reading it whole, wherever it is cut", () => {
    for (let seed = 0; seed < 150; seed++) {
      const random = seeded(seed);
      const bytes = damaged(doWork(new ClaudeSession(), random, 12), random);
      const cuts = Array.from({ length: 8 }, () => random.below(bytes.length)).sort((a, b) => a - b);
      const pieces = readGrowing(transcriptFormat, path, bytes, [...cuts, bytes.length], 1 + random.below(3000));
      assert.deepEqual({ seed, ...pieces }, { seed, ...readGrowing(transcriptFormat, path, bytes, [bytes.length]) });
    }
  });

  it("equals reading it whole, for a cut at every byte", () => {
    const session = new ClaudeSession().reply("Round 価格? 🙂").prompt("yes").edit("a.ts");
    const bytes = Buffer.from(`\uFEFF${session.text.replaceAll("\n", "\r\n")}`);
    const whole = readGrowing(transcriptFormat, path, bytes, [bytes.length]);
    assert.equal(whole.events.length, 5);
    const everySize = Array.from({ length: bytes.length + 1 }, (_, size) => size);
    assert.deepEqual(readGrowing(transcriptFormat, path, bytes, everySize), whole);
  });

  it("starts again when the file was rewritten or has shrunk", () => {
    const first = new ClaudeSession().prompt("One").prompt("Two");
    for (const next of [new ClaudeSession().prompt("Uno").prompt("Two").prompt("Three").text, ""]) {
      const { checkpoint } = readStep(transcriptFormat, { path: put(path, first.text) });
      assert.equal(readStep(transcriptFormat, { path: put(path, next) }, checkpoint).continues, false);
    }
  });

  it("finds each event again from its own records", () => {
    const session = new ClaudeSession().prompt("Fix größe").read("a.ts").edit("b.ts").reply("Done");
    put(path, `\uFEFF${session.text.replace("\n", "\0")}`);
    const recorded = readStep(transcriptFormat, { path }).recorded.filter(({ event }) => event.kind !== "usage");
    assert.equal(recorded.length, 4);
    for (const { event, spans } of recorded) assert.deepEqual(readBack(transcriptFormat, { path }, spans), [event]);
  });
});
