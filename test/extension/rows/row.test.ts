import assert from "node:assert/strict";
import { lookOf } from "../../../src/extension/rows/row";

describe("the look of rows", () => {
  const group = (label, expanded) => [{ id: "a", label: "A", expanded, children: () => [{ id: "b", label }] }];

  it("differs when a row on show does, and loads no folded rows", async () => {
    assert.equal(await lookOf(group("one", true)), await lookOf(group("one", true)));
    assert.notEqual(await lookOf(group("one", true)), await lookOf(group("two", true)));
    assert.equal(await lookOf(group("one", false)), await lookOf(group("two", false)));
  });
});
