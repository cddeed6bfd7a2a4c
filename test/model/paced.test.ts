import assert from "node:assert/strict";
import { mock } from "node:test";
import { Paced } from "../../src/model/paced";

describe("a paced job", () => {
  let runs: number;
  let paced: Paced;
  const pass = async (ms: number) => {
    await new Promise(setImmediate);
    mock.timers.tick(ms);
  };

  beforeEach(() => {
    mock.timers.enable({ apis: ["setTimeout", "Date"] });
    runs = 0;
    paced = new Paced(() => Promise.resolve(void runs++), 3000);
  });
  afterEach(() => mock.timers.reset());

  it("rests between news, and does not drop the last", async () => {
    for (let second = 0; second < 5; second++) {
      paced.soon();
      await pass(1000);
    }
    assert.equal(runs, 2);
    await pass(1000);
    assert.equal(runs, 3);
    await pass(60_000);
    assert.equal(runs, 3);
  });

  it("runs for the user without a rest, one at a time", async () => {
    for (let click = 0; click < 3; click++) paced.now();
    assert.equal(runs, 1);
    await pass(0);
    assert.equal(runs, 2);
  });
});
