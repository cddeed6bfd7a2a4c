import assert from "node:assert/strict";
import { analyze } from "../../src/model/analytics/tally";
import { ClaudeSession, REJECTION } from "../support/claude";
import { doWork, parsed } from "../support/claude-work";
import { seeded } from "../support/random";
import { useServices } from "../support/service";

describe("analyze", () => {
  const { serve } = useServices();

  it("gives the figures worked by hand", async () => {
    // It starts two seconds before the user's own midnight.
    const session = new ClaudeSession({ start: new Date(2026, 9, 1, 23, 59, 58).toISOString() })
      .prompt("12345678")
      .call("Bash", {}, { output: "1234" })
      .assistant([{ type: "tool_use", id: "slow", name: "Bash", input: {} }])
      .wait(3000)
      .prompt([{ type: "tool_result", tool_use_id: "slow", content: "Exit code 1", is_error: true }])
      .call("Edit", {}, { error: REJECTION })
      .call("Read", {}, { answered: false })
      .reply("12345");
    assert.deepEqual(analyze(await parsed(session)), {
      sessionCount: 1,
      promptCount: 1,
      eventCount: 6,
      durationMs: 11_000,
      activeTimeMs: 6000,
      toolCalls: 4,
      toolCounts: { Bash: 2, Edit: 1, Read: 1 },
      errorCounts: { Bash: 1 },
      unknownCounts: { Read: 1 },
      successRate: 0.75,
      avgLatencyMs: { Bash: 2500, Edit: 1000 },
      maxLatencyMs: { Bash: 4000, Edit: 1000 },
      estimatedInputTokens: (8 + 4 * "{}".length) / 4,
      estimatedOutputTokens: Math.round((4 + 11 + REJECTION.length + 5) / 4),
      tokens: { input: 50, cacheRead: 500, cacheWrite: 100, output: 25 },
      costs: { input: 0.00015, cacheRead: 0.00015, cacheWrite: 0.000375, output: 0.000375 },
      costUsd: 0.00105,
      cacheHitRate: 500 / 650,
      activity: [
        { day: "2026-10-01", prompts: 1, toolCalls: 1 },
        { day: "2026-10-02", prompts: 0, toolCalls: 3 },
      ],
    });
  });

  it("has no success rate without calls, and no tokens where none were reported", async () => {
    const analytics = analyze(await parsed(new ClaudeSession().prompt("Hello")));
    assert.deepEqual(["successRate" in analytics, "tokens" in analytics], [false, false]);
  });

  it("equals the service's analytics, whatever a tool is called", async () => {
    for (let seed = 0; seed < 5; seed++) {
      const session = doWork(new ClaudeSession().call("__proto__", {}), seeded(seed), 30);
      const analytics = analyze(await parsed(session));
      assert.ok(Object.keys(analytics.toolCounts).includes("__proto__"));
      assert.deepEqual(await (await serve(session)).service.analytics(session.id), analytics);
    }
  });
});
