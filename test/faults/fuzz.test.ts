import assert from "node:assert/strict";
import { AGENTS } from "../../src/agents/agents";
import { fuzzReader, fuzzShell } from "./fuzz";

/** The last three make an object of a value that is turned into text. */
const SEEDS = [0, 1, 2, 3, 4, 11, 17, 45];

describe("seeded mutations", () => {
  for (const { id } of AGENTS) {
    it(`do not trip the reader of ${id}, or any answer made from it`, async () => {
      for (const seed of SEEDS) await fuzzReader(id, seed);
    });
  }

  it("do not trip the shell parser", () => {
    const accesses = Array.from({ length: 500 }, (_, seed) => fuzzShell(seed));
    assert.ok(accesses.filter(Boolean).length > 50);
  });
});
