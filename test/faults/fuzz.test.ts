import assert from "node:assert/strict";
import { AGENTS } from "../../src/agents/agents";
import { fuzzReader, fuzzShell } from "./fuzz";

describe("seeded mutations", () => {
  for (const { id } of AGENTS) {
    it(`do not trip the reader of ${id}, or any answer made from it`, async () => {
      for (let seed = 0; seed < 8; seed++) await fuzzReader(id, seed);
    });
  }

  it("do not trip the shell parser", () => {
    const accesses = Array.from({ length: 500 }, (_, seed) => fuzzShell(seed));
    assert.ok(accesses.filter(Boolean).length > 50);
  });
});
