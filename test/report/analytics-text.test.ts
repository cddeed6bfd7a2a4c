import assert from "node:assert/strict";
import { formatAnalytics } from "../../src/report/terminal/analytics";

const NOTHING = {
  sessionCount: 1,
  promptCount: 1,
  eventCount: 1,
  durationMs: 0,
  activeTimeMs: 0,
  toolCalls: 0,
  toolCounts: {},
  errorCounts: {},
  avgLatencyMs: {},
  maxLatencyMs: {},
  estimatedInputTokens: 3,
  estimatedOutputTokens: 0,
  activity: [],
};

describe("formatAnalytics", () => {
  it("gives the totals, then the tools by use, then the days", () => {
    const text = formatAnalytics({
      ...NOTHING,
      eventCount: 1200,
      durationMs: 90_000,
      activeTimeMs: 4500,
      toolCalls: 4,
      successRate: 0.75,
      toolCounts: { constructor: 1, Shell: 3 },
      errorCounts: { Shell: 1 },
      avgLatencyMs: { Shell: 1500 },
      maxLatencyMs: { Shell: 4000 },
      tokens: { input: 1500, cacheRead: 0 },
      activity: [
        { day: "2026-03-01", prompts: 1, toolCalls: 1 },
        { day: "2026-03-02", prompts: 0, toolCalls: 3 },
      ],
    });
    assert.deepEqual(text.split("\n"), [
      "Sessions         1",
      "Prompts          1",
      "Events           1,200",
      "Duration         1m 30s (breaks included)",
      "Tool calls       4",
      "Success rate     75% (1 error)",
      "Reported tokens  1.5k input, 0 cache read, output unknown",
      "",
      "TOOL         CALLS  ERRORS  SUCCESS  MEAN  WORST",
      "Shell            3       1    66.7%  1.5s     4s",
      "constructor      1       0     100%",
      "",
      "DAY         PROMPTS  TOOL CALLS",
      `2026-03-01        1           1  ${"▇".repeat(8)}`,
      `2026-03-02        0           3  ${"▇".repeat(24)}`,
    ]);
  });

  it("gives no rate and no table without calls", () => {
    assert.doesNotMatch(formatAnalytics(NOTHING), /Success|TOOL|NaN|undefined/);
  });

  it("calls what was not recorded unknown, never 0", () => {
    const text = formatAnalytics({ ...NOTHING, toolCalls: 2, toolCounts: { Shell: 2 } });
    assert.deepEqual(text.match(/^.*?(?= +unknown$)/gm), ["Duration", "Reported tokens"]);
  });
});
