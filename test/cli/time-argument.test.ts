import assert from "node:assert/strict";
import { parseTime } from "../../src/cli/time-argument";

describe("--since and --until values", () => {
  const zone = process.env.TZ;
  before(() => void (process.env.TZ = "America/New_York"));
  after(() => void (zone === undefined ? delete process.env.TZ : (process.env.TZ = zone)));

  for (const [text, edge, expected] of [
    ["2026-03-08", "start", "2026-03-08T05:00:00.000Z"],
    // The clocks go forward, so this day has 23 hours.
    ["2026-03-08", "end", "2026-03-09T03:59:59.999Z"],
    ["2026-03-01T14:30", "end", "2026-03-01T19:30:00.000Z"],
    ["2026-03-01 14:30", "start", "2026-03-01T19:30:00.000Z"],
    ["2026-03-01T14:30:05.250Z", "start", "2026-03-01T14:30:05.250Z"],
    ["2026-03-01T14:30+02:00", "start", "2026-03-01T12:30:00.000Z"],
    ["90m", "start", "2026-06-15T10:30:00.000Z"],
    ["7d", "end", "2026-06-08T12:00:00.000Z"],
    ["2w", "start", "2026-06-01T12:00:00.000Z"],
    // It is a Monday.
    ["today", "start", "2026-06-15T04:00:00.000Z"],
    ["Yesterday", "end", "2026-06-15T03:59:59.999Z"],
    ["monday", "start", "2026-06-15T04:00:00.000Z"],
    ["TUE", "start", "2026-06-09T04:00:00.000Z"],
    ["friday", "end", "2026-06-13T03:59:59.999Z"],
  ] as const) {
    it(`reads ${text} as a range's ${edge}`, () => {
      assert.equal(parseTime(text, edge, Date.parse("2026-06-15T12:00:00Z")), expected);
    });
  }

  it("counts days on the local calendar, also when the clocks change", () => {
    assert.equal(parseTime("yesterday", "start", Date.parse("2026-03-09T04:30:00Z")), "2026-03-08T05:00:00.000Z");
    assert.equal(parseTime("today", "start", Date.parse("2026-06-16T02:00:00Z")), "2026-06-15T04:00:00.000Z");
  });

  it("refuses what Date would guess at", () => {
    for (const text of [
      "",
      "7",
      "-7d",
      "7y",
      "tomorrow",
      "month",
      "March 1",
      "2026-02-30",
      "2026-13-01",
      "2026-03-01T25:00",
    ]) {
      assert.throws(() => parseTime(text, "start"), /Give a date/, text);
    }
  });
});
