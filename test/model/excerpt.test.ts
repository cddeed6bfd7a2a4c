import assert from "node:assert/strict";
import { excerptOf, inContext } from "../../src/model/why/excerpt";

describe("the excerpt of a change", () => {
  it("shows the copy of a repeated line that was asked about", () => {
    const copy = (name) => [`// ${name}`, "prepare();", "check();", "finish();"];
    const lines = [...copy("first"), ...copy("second")];
    const { diff } = excerptOf([lines.map((line) => `+${line}`)], inContext(lines, 6));
    assert.equal(diff[0], "+// second");
  });
});
