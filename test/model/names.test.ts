import assert from "node:assert/strict";
import { tidyName } from "../../src/model/names";

describe("tidyName", () => {
  it("makes one line of a name pasted from a terminal", () => {
    assert.equal(tidyName(" \x1b[31mCart\x1b[0m\r\nrounding "), "Cart rounding");
  });
});
