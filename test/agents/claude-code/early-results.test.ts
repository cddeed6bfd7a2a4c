import assert from "node:assert/strict";
import path from "node:path";
import { transcriptFormat } from "../../../src/agents/claude-code/transcript";
import { readBack, readStep } from "../../../src/agents/reading/read-source";
import { ClaudeSession } from "../../support/claude";
import { readGrowing } from "../../support/reading";
import { put, scratch } from "../../support/scratch";

describe("a Claude Code result that is written before its call", () => {
  it("answers the call, also in a later step, and is found again", () => {
    const session = new ClaudeSession().prompt("Go").edit("a.js", "a", "b", { error: "Not found" });
    session.records.push(...session.records.splice(1, 1));
    const source = { path: put(path.join(scratch(), "s.jsonl"), session.text) };
    const { event, spans = [] } = readStep(transcriptFormat, source).recorded[1] ?? {};
    assert.ok(event?.kind === "tool");
    assert.deepEqual([event.outcome, event.output, event.unanswered], ["failed", "Not found", undefined]);
    assert.deepEqual(readBack(transcriptFormat, source, spans), [event]);

    const bytes = Buffer.from(session.text);
    const { events } = readGrowing(transcriptFormat, source.path, bytes, [
      bytes.lastIndexOf("\n", -2) + 1,
      bytes.length,
    ]);
    assert.equal(events[1].outcome, "failed");
  });
});
