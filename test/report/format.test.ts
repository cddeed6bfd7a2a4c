import assert from "node:assert/strict";
import * as format from "../../src/report/format";

const check = (formatter, cases) => {
  for (const [value, expected] of cases) assert.equal(formatter(value), expected);
};

describe("format", () => {
  it("groups digits and agrees nouns with them", () => {
    check(
      (count) => format.plural(count, "call"),
      [
        [0, "0 calls"],
        [1, "1 call"],
        [999, "999 calls"],
        [1234567, "1,234,567 calls"],
      ],
    );
  });

  it("moves to the next unit where rounding reaches it", () => {
    check(format.formatCompact, [
      [999, "999"],
      [1000, "1k"],
      [12_345, "12.3k"],
      [999_499, "999k"],
      [999_500, "1M"],
      [2.5e9, "2.5B"],
    ]);
    check(format.formatBytes, [
      [0, "0 B"],
      [334e6, "334 MB"],
    ]);
    check(format.formatDuration, [
      [0, "0ms"],
      [999.6, "1s"],
      [4240, "4.2s"],
      [59_600, "1m"],
      [312_000, "5m 12s"],
      [3_599_600, "1h"],
      [12e6, "3h 20m"],
      [3.6e9, "1,000h"],
    ]);
    check(format.formatElapsed, [
      [1.7e8, "47h 13m"],
      [1.728e8, "2 days"],
      [1.9e8, "2d 5h"],
      [7414 * 3.6e6, "309 days"],
    ]);
    check(format.formatSessionDuration, [
      [312_000, "5m 12s"],
      [7414 * 3.6e6, "309 days including breaks"],
    ]);
  });

  it("never rounds a share to all or none", () => {
    check(format.formatPercent, [
      [0, "0%"],
      [0.00001, "0.1%"],
      [0.5, "50%"],
      [0.99999, "99.9%"],
      [1, "100%"],
    ]);
  });

  it("tells an age, also of a time that a wrong clock put ahead", () => {
    const age = (minutes) => format.formatAge(-minutes * 60_000, 0);
    check(age, [
      [-5, "just now"],
      [0.9, "just now"],
      [59, "59m ago"],
      [60, "1h ago"],
      [1440 * 45, "1mo ago"],
      [1440 * 800, "2y ago"],
    ]);
  });

  it("names days by the calendar, not by 24 hours", () => {
    const label = (time) => format.dayLabel(time, "2026-03-10T00:05");
    check(label, [
      ["2026-03-10T00:00", "Today"],
      ["2026-03-09T23:59", "Yesterday"],
      ["2026-03-04T01:00", "Wednesday"],
      ["2026-03-03T23:00", "Mar 3, 2026"],
    ]);
  });
});

describe("the cost of a line", () => {
  it("shows parts of a cent, and is never rounded to free", () => {
    assert.deepEqual([0.0167, 0.00143, 0.00001].map(format.formatLineCost), ["$0.0167", "$0.0014", "<$0.0001"]);
  });
});
