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

  it("keeps a fork's machine, and its session short", () => {
    const ids = ["aaaa1111-1c2d", "aaaa1111-1c2d@laptop-4f72"];
    assert.deepEqual(ids.map(idShortener(ids)), ["aaaa1111", "aaaa1111@laptop-4f72"]);
  });
});
