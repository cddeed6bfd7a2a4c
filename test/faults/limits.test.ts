import assert from "node:assert/strict";
import { parseDocument } from "../../src/agents/json";
import { MIB, readsLongLine, REFUSALS, refuses } from "./large";

describe("the limits, under a memory cap", () => {
  it("let a line through that is longer than a step", () => readsLongLine(12 * MIB));

  it("do not count brackets and commas in text", () => {
    const value = ["\\", '\\"[{,'.repeat(MIB), "[".repeat(MIB)];
    assert.deepEqual(parseDocument(JSON.stringify(value)), value);
  });

  for (const [what, reason, write] of REFUSALS) {
    it(`refuse ${what} by name, and the rest is read`, () => refuses(reason, write));
  }
});
