import assert from "node:assert/strict";
import { mock } from "node:test";
import { Throttler } from "../../src/model/throttler";

describe("a throttled job that rests", () => {
  let runs: number;
  let throttler: Throttler;
  const pass = async (ms: number) => {
    await new Promise(setImmediate);
    mock.timers.tick(ms);
  };

  beforeEach(() => {
    mock.timers.enable({ apis: ["setTimeout", "Date"] });
    runs = 0;
    throttler = new Throttler(() => Promise.resolve(void runs++), { shortestMs: 3000 });
  });
  afterEach(() => mock.timers.reset());

  it("rests between news, and does not drop the last", async () => {
    for (let second = 0; second < 5; second++) {
      void throttler.soon();
      await pass(1000);
    }
    assert.equal(runs, 2);
    await pass(1000);
    assert.equal(runs, 3);
    await pass(60_000);
    assert.equal(runs, 3);
  });

  it("runs for the user without a rest, one at a time", async () => {
    for (let click = 0; click < 3; click++) void throttler.now();
    assert.equal(runs, 1);
    await pass(0);
    assert.equal(runs, 2);
  });
});

describe("a throttled job that is waited for", () => {
  let runs: { signal: AbortSignal; end: (result: string) => void; fail: (error: Error) => void }[];
  let throttler: Throttler<string>;
  const end = async (run: number, result: string) => {
    runs[run]?.end(result);
    await new Promise(setImmediate);
  };

  beforeEach(() => {
    runs = [];
    throttler = new Throttler((signal) => new Promise((end, fail) => runs.push({ signal, end, fail })));
  });

  it("answers each call with a run that began after it", async () => {
    const results = [throttler.now(), throttler.now(), throttler.soon()];
    await end(0, "first");
    await end(1, "second");
    assert.deepEqual(await Promise.all(results), ["first", "second", "second"]);
    assert.equal(runs.length, 2);
  });

  it("goes on after a failure, which reaches those who wait for that run", async () => {
    const failed = throttler.now();
    const next = throttler.now();
    runs[0]?.fail(new Error("broken"));
    await assert.rejects(failed, /broken/);
    await end(1, "second");
    assert.equal(await next, "second");
  });

  it("aborts a stale run on a restart, and answers its callers with the new one", async () => {
    const results = [throttler.now(), throttler.restart()];
    assert.deepEqual(
      runs.map(({ signal }) => signal.aborted),
      [true],
    );
    await end(0, "stale");
    await end(1, "fresh");
    assert.deepEqual(await Promise.all(results), ["fresh", "fresh"]);
    assert.equal(runs[1]?.signal.aborted, false);
  });

  it("starts nothing once it is disposed of, and can be waited out", async () => {
    void throttler.now();
    const owed = throttler.now();
    throttler.dispose();
    assert.equal(runs[0]?.signal.aborted, true);
    await assert.rejects(owed, { name: "AbortError" });
    await assert.rejects(throttler.now(), { name: "AbortError" });

    let hasSettled = false;
    void throttler.settled().then(() => (hasSettled = true));
    await new Promise(setImmediate);
    assert.equal(hasSettled, false);
    await end(0, "last");
    assert.equal(hasSettled, true);
    assert.equal(runs.length, 1);
  });
});
