import assert from "node:assert/strict";
import { monthGrid, periodsOf } from "../../../src/report/analytics/days";

const days = (...keys: string[]) => keys.map((key) => ({ key }));

describe("the days of a chart", () => {
  it("fill their gaps, also over a change of the clocks, and cover at least a week", () => {
    const periods = periodsOf(days("2026-03-28", "2026-03-30"), 120);
    assert.deepEqual(
      periods.map(({ since, days }) => `${since.slice(8)}:${days.length}`),
      ["24:0", "25:0", "26:0", "27:0", "28:1", "29:0", "30:1"],
    );
  });

  it("join into weeks when they are too many, and none is lost", () => {
    for (const first of ["2025-11-01", "2020-02-29", "1970-01-01"]) {
      const all = days(first, "2026-03-24", "2026-03-30");
      const periods = periodsOf(all, 120);
      assert.ok(periods.length <= 120);
      assert.deepEqual(
        periods.flatMap(({ days }) => days),
        all,
      );
      assert.ok(periods.every(({ since, until, days }) => days.every(({ key }) => since <= key && key <= until)));
    }
  });

  it("stand under their weekday in the calendar", () => {
    const grid = monthGrid("2024-02");
    assert.equal(grid.indexOf("2024-02-01"), 3);
    assert.equal(grid.at(-1), "2024-02-29");
  });
});
