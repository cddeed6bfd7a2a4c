import assert from "node:assert/strict";
import { mergeChanges } from "../../src/model/change";

describe("merging changes", () => {
  const one = { sessions: ["a"], paths: ["/x"] };

  it("names each session and path once", () => {
    assert.deepEqual(mergeChanges(undefined, one), one);
    assert.deepEqual(mergeChanges(one, { sessions: ["b", "a"], paths: ["/x", "/y"] }), {
      sessions: ["a", "b"],
      paths: ["/x", "/y"],
    });
  });

  it("never narrows a change of everything", () => {
    assert.equal(mergeChanges(one, "everything"), "everything");
    assert.equal(mergeChanges("everything", one), "everything");
  });
});
