import assert from "node:assert/strict";
import { mock } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { LiveBlame } from "../../../src/extension/blame/live-blame";
import { UserError } from "../../../src/model/errors";
import { blameOf, change, spans } from "./examples";

describe("a document's blame", () => {
  let asked, blame;
  const reply = async (answer) => {
    asked.at(-1)(answer instanceof Error ? Promise.reject(answer) : answer);
    await settle();
  };

  beforeEach(() => {
    mock.timers.enable({ apis: ["setTimeout"] });
    asked = [];
    const ask = () => new Promise((resolve) => asked.push(resolve));
    blame = new LiveBlame(ask, () => blame.update());
    blame.update();
  });
  afterEach(() => mock.timers.reset());

  it("is asked for once, however many look", async () => {
    const waiting = blame.answer();
    await reply(blameOf([1, 2]));
    blame.update();
    assert.deepEqual([spans(await waiting), spans(await blame.answer()), asked.length], [[[1, 2]], [[1, 2]], 1]);
  });

  it("moves with the text at once, and is asked for again after a pause in the typing", async () => {
    await reply(blameOf([1, 2]));
    for (let key = 0; key < 3; key++) {
      blame.textChanged([change([0, 0], [0, 0], "\n")]);
      mock.timers.tick(200);
    }
    assert.deepEqual([spans(blame.known), asked.length], [[[4, 5]], 1]);
    mock.timers.tick(200);
    assert.equal(asked.length, 2);
  });

  it("shows the uncommitted lines while git is slow, and settles only on the whole answer", async () => {
    const waiting = blame.answer();
    mock.timers.tick(200);
    await reply(blameOf([5, 5]));
    assert.deepEqual(spans(blame.known), [[5, 5]]);
    assert.match(String(blame.known.warnings), /still reading/);
    assert.equal(blame.isSettled, false);
    asked[0](blameOf([1, 5]));
    assert.deepEqual(spans(await waiting), [[1, 5]]);
  });

  it("keeps the whole answer if the first one comes after it", async () => {
    mock.timers.tick(200);
    asked[0](blameOf([1, 5]));
    await settle();
    await reply(blameOf([5, 5]));
    assert.deepEqual([spans(blame.known), asked.length], [[[1, 5]], 2]);
  });

  it("is asked for again on saving only if it lacks git's evidence", async () => {
    for (const answer of [{ ...blameOf([1, 2]), warnings: ["Git failed."] }, blameOf([1, 2])]) {
      await reply(answer);
      blame.saved();
      blame.update();
      assert.equal(asked.length, 2);
    }
  });

  it("drops the answer for an earlier text", async () => {
    const waiting = blame.answer();
    blame.textChanged([change([0, 0], [0, 0], "x")]);
    await reply(blameOf([1, 2]));
    assert.equal(blame.known, undefined);
    await reply(blameOf([2, 2]));
    assert.deepEqual(spans(await waiting), [[2, 2]]);
  });

  it("stays on show and moves on while the index changes faster than answers come", async () => {
    for (const end of [1, 2, 3]) {
      blame.indexChanged();
      await reply(blameOf([1, end]));
      assert.deepEqual(spans(blame.known), [[1, end]]);
    }
  });

  it("keeps a refusal, with its reason, until the file is saved", async () => {
    await reply(new UserError("It is binary."));
    blame.indexChanged();
    await assert.rejects(blame.answer(), /binary/);
    blame.textChanged([change([0, 0], [0, 0], "x")]);
    mock.timers.tick(1000);
    assert.equal(asked.length, 1);
    blame.saved();
    blame.update();
    assert.equal(asked.length, 2);
  });
});
