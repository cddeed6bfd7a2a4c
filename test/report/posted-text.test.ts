import assert from "node:assert/strict";
import { plainProse } from "../../src/report/posted-text";

describe("posted text that is also read unrendered", () => {
  it("sets a reference as code, with the name that it is joined to", () => {
    assert.equal(plainProse("PR#60 undoes #7 (acme/shop#12)"), "`PR#60` undoes `#7` (`acme/shop#12`)");
  });
});
