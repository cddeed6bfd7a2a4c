import assert from "node:assert/strict";
import { idShortener } from "../../src/report/terminal/short-ids";

describe("short ids", () => {
  it("are eight letters, or as many as tell them apart", () => {
    const ids = ["019c0000-aaaa-1", "f00dfeed-0000", "019c0000-aabb-2", "abc", "019c0000-aabb-2x"];
    assert.deepEqual(ids.map(idShortener(ids)), [
      "019c0000-aaa",
      "f00dfeed",
      "019c0000-aabb-2",
      "abc",
      "019c0000-aabb-2x",
    ]);
  });
});
