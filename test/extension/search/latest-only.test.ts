import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { latestOnly } from "../../../src/extension/search/latest-only";

describe("latestOnly", () => {
  it("skips the questions and drops the answers that were overtaken, and goes on after a failure", async () => {
    let typed = "";
    const [asked, shown]: string[][] = [[], []];
    const ask = async () => {
      const query = typed;
      asked.push(query);
      await setImmediate();
      if (query === "bad") throw new Error("failed");
      return query;
    };
    const update = latestOnly(ask, (answer) => shown.push(answer));
    const type = (text: string) => {
      typed = text;
      return update();
    };
    await Promise.all(["a", "ab", "abc"].map(type));
    await assert.rejects(type("bad"), /failed/);
    await Promise.all(["bad", "good"].map(type));
    assert.deepEqual(asked, ["a", "abc", "bad", "bad", "good"]);
    assert.deepEqual(shown, ["abc", "good"]);
  });
});
