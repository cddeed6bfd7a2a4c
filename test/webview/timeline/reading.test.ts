import assert from "node:assert/strict";
import { Reading } from "../../../src/webview/timeline/reading";

describe("a timeline's reader", () => {
  it("reaches an event that an answer already on its way does not have", async () => {
    const answers = [["a"], ["a", "b"]].map((ids) => ({
      session: {},
      nodes: ids.map((id) => ({ id, tone: "prompt" })),
    }));
    const host = { outline: () => Promise.resolve(answers.shift()) } as never;
    const reading = new Reading(host, {}, () => undefined);
    const updated = reading.update();
    Object.assign(reading, { session: {} }).reveal("b");
    await updated;
    assert.equal(reading.saved.selected, "b");
  });
});
