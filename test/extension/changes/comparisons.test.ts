import assert from "node:assert/strict";
import { comparisonsOf } from "../../../src/extension/changes/comparisons";

const shown = (fields) =>
  comparisonsOf({ status: "modified", rebuilt: false, notes: ["Why."], ...fields }).map(({ caveat, before, after }) => [
    caveat,
    before,
    after,
  ]);
const WHOLE = { texts: { before: null, after: "a\n" }, hunks: [] };

describe("what a diff editor is given", () => {
  it("is the whole file, where that was rebuilt", () => {
    assert.deepEqual(shown({ rebuilt: true, parts: [WHOLE] }), [["", null, "a\n"]]);
  });

  it("is otherwise the hunks, each under its place, and says so", () => {
    const parts = [{ hunks: [{ newStart: 7, lines: [" a", "+b"] }] }, { hunks: [{ lines: ["-c"] }] }];
    assert.deepEqual(shown({ parts }), [
      [
        "hunks only",
        "⋯ Why. ⋯\n⋯ line 7 ⋯\na\n⋯ line not recorded ⋯\nc\n",
        "⋯ Why. ⋯\n⋯ line 7 ⋯\na\nb\n⋯ line not recorded ⋯\n",
      ],
    ]);
  });

  it("says when edits are missing from it", () => {
    assert.equal(shown({ parts: [WHOLE] })[0][0], "some edits not recorded");
    assert.deepEqual(shown({ parts: [] }), [["not recorded", "⋯ Why. ⋯\n", "⋯ Why. ⋯\n"]]);
  });
});
