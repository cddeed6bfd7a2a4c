import assert from "node:assert/strict";
import { comparisonOf } from "../../../src/extension/changes/comparisons";

const shown = (fields) =>
  [comparisonOf({ status: "modified", rebuilt: false, notes: ["Why."], ...fields })].map(
    ({ caveat, before, after }) => [caveat, before, after],
  );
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

  it("is one comparison for a file, however many parts it has", () => {
    const parts = [{ ...WHOLE, hunks: [{ newStart: 1, lines: ["+a"] }] }, { hunks: [{ lines: ["-c"] }] }];
    assert.deepEqual(shown({ parts, notes: [] }), [
      ["hunks only", "⋯ line 1 ⋯\n⋯ line not recorded ⋯\nc\n", "⋯ line 1 ⋯\na\n⋯ line not recorded ⋯\n"],
    ]);
  });

  it("marks what was undone", () => {
    assert.deepEqual(shown({ status: "undone", rebuilt: true, parts: [] }), [["undone", "⋯ Why. ⋯\n", "⋯ Why. ⋯\n"]]);
    assert.deepEqual(shown({ undone: "partly", rebuilt: true, parts: [WHOLE] }), [["partly undone", null, "a\n"]]);
  });
});
