import assert from "node:assert/strict";
import { count, isoTime } from "../../src/agents/json";

describe("a value in a record", () => {
  it("is a count also when written as text, and else none", () => {
    assert.deepEqual([12, "12", "0.5"].map(count), [12, 12, 0.5]);
    for (const none of [-1, "", " ", "1e3", "12 tokens", null, {}]) assert.equal(count(none), undefined);
  });

  it("is the same time in seconds, in milliseconds and as text", () => {
    for (const time of [1_790_000_000, 1_790_000_000_000, "1790000000000", "2026-09-21T16:13:20+02:00"]) {
      assert.equal(isoTime(time), "2026-09-21T14:13:20.000Z");
    }
  });
});
