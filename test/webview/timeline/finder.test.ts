import assert from "node:assert/strict";
import { Finder } from "../../../src/webview/timeline/finder";
import { Reading } from "../../../src/webview/timeline/reading";
import { until } from "../../support/until";

describe("a timeline's Find", () => {
  it("does not take a failure for no results", async () => {
    const host = { find: () => Promise.reject(new Error("its service stopped")) };
    const finder = new Finder(host, new Reading(host as never, {}, () => undefined));
    finder.type("cart");
    await until(() => finder.hasFailed);
    assert.equal(finder.found, undefined);
  });
});
