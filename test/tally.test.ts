import assert from "node:assert/strict";
import { tally } from "../scripts/lib/tally.mjs";

describe("the test run's tally", () => {
  it("takes mocha's counts", () => {
    const output = "  ✔ a\n\n  12 passing (3s)\n  2 pending\n  \u001b[31m3 failing\u001b[0m\n";
    assert.deepEqual(tally(3, output), { passed: 12, failed: 3, skipped: 2 });
  });

  it("counts any other step as one check", () => {
    assert.deepEqual(tally(0, "All good"), { passed: 1, failed: 0, skipped: 0 });
    assert.deepEqual(tally(null, ""), { passed: 0, failed: 1, skipped: 0 });
  });

  it("counts a crash after the summary as a failure", () => {
    assert.deepEqual(tally(1, "  4 passing (1s)\n"), { passed: 4, failed: 1, skipped: 0 });
  });
});
