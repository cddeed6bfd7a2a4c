import assert from "node:assert/strict";
import fc from "fast-check";
import { branchesOf, inReadingOrder, inTimeOrder } from "../../src/model/timeline/order";
import { overviewOf } from "../../src/model/timeline/overview";

const momentsOf = (...fields) =>
  fields.map((more, row) => ({ row, key: row, source: 0, kind: "tool", inherited: false, writes: false, ...more }));
const rows = (branches) =>
  branches.map(({ moment, children }) => (children ? [moment?.row, rows(children)] : moment.row));

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const anyMoments = fc
  .array(
    fc.record({
      source: fc.nat(2),
      kind: fc.constantFrom("tool", "prompt", "reply"),
      toolKind: maybe(fc.constantFrom("shell", "edit")),
      time: maybe(fc.nat(10_000_000)),
      durationMs: maybe(fc.nat(100_000)),
      subagent: maybe(fc.constantFrom("a", "b")),
      spawned: maybe(fc.constantFrom("a", "b")),
      inherited: fc.boolean(),
    }),
    { minLength: 1 },
  )
  .map((fields) => momentsOf(...fields));

describe("reading order", () => {
  it("puts a subagent's work under the call that started it, or that called it again", () => {
    const calls = [{ time: 1, spawned: "a" }, { time: 5, spawned: "a" }, { time: 9 }];
    const work = [2, 6].map((time) => ({ time, subagent: "a", source: 1 }));
    assert.deepEqual(rows(branchesOf(momentsOf(...calls, ...work))), [[0, [3]], [1, [4]], 2]);
  });

  it("finds a call that is dated after its subagent, and keeps a subagent that has no call", () => {
    const work = ["a", "b"].map((subagent, i) => ({ time: i, subagent, source: i + 1 }));
    assert.deepEqual(rows(branchesOf(momentsOf({ time: 9, spawned: "a" }, ...work))), [
      [undefined, [2]],
      [0, [1]],
    ]);
  });

  it("keeps a file's order when its clock goes back", () => {
    assert.deepEqual(rows(branchesOf(momentsOf({ time: 9 }, { time: 1 }, {}, { time: 5 }))), [0, 1, 2, 3]);
  });

  it("has every event once, even where subagents claim to start each other", () => {
    const hasAll = (moments) => {
      const read = inReadingOrder(branchesOf(moments));
      assert.deepEqual(
        read.sort((a, b) => a.row - b.row),
        moments,
      );
    };
    fc.assert(fc.property(anyMoments, hasAll), { seed: 1, numRuns: 500 });
  });
});

describe("the overview", () => {
  const QUESTIONS = new Set(["Ask"]);

  it("counts overlapping calls once, and draws a night's wait short", () => {
    const { overview } = overviewOf(
      momentsOf(
        { kind: "prompt", time: 0 },
        { toolKind: "shell", time: 1000, durationMs: 8000 },
        { toolKind: "read", time: 2000, durationMs: 1000, outcome: "failed" },
        { kind: "reply", time: 10_000 },
        { kind: "prompt", time: 30_010_000 },
      ),
      QUESTIONS,
    );
    assert.deepEqual(Object.fromEntries(overview.spent), { waiting: 30_000_000, shell: 8000, model: 2000 });
    const count = (wanted) => overview.slices.filter(({ activity }) => activity === wanted).length;
    assert.ok(count("shell") > 140 && count("waiting") < 6);
    assert.deepEqual(
      overview.slices.flatMap(({ marks }) => marks.error ?? []),
      ["2"],
    );
  });

  it("takes a call that waited for the user for waiting, also within a subagent", () => {
    const hour = 3_600_000;
    const { overview } = overviewOf(
      momentsOf(
        { toolKind: "other", name: "Ask", time: 0, durationMs: 5000 },
        { toolKind: "edit", time: 6000, durationMs: 60_000 },
        { toolKind: "subagent", spawned: "a", time: 66_000, durationMs: hour + 3000 },
        { toolKind: "shell", subagent: "a", time: 66_000, durationMs: hour },
        { toolKind: "shell", subagent: "a", time: hour + 67_000, durationMs: 2000 },
      ),
      QUESTIONS,
    );
    assert.deepEqual(Object.fromEntries(overview.spent), { waiting: hour + 65_000, subagent: 3000, model: 1000 });
  });

  it("fills the strip and gives each event a place, with or without times", () => {
    const isWhole = (moments) => {
      const { overview, places } = overviewOf(inTimeOrder(moments), QUESTIONS);
      assert.equal(overview.slices.filter(Boolean).length, 200);
      assert.ok(moments.every((moment) => overview.slices[places.get(moment)]));
    };
    fc.assert(fc.property(anyMoments, isWhole), { seed: 1 });
  });
});
