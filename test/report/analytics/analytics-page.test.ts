import assert from "node:assert/strict";
import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { loadReport } from "../../../src/extension/analytics/load-report";
import { AnalyticsPage } from "../../../src/report/analytics/analytics-page";
import { ClaudeSession } from "../../support/claude";
import { useServices } from "../../support/service";

describe("the analytics page", () => {
  const { serve } = useServices();

  async function page(query, change = (report) => report) {
    const { service } = await serve(
      new ClaudeSession().prompt("<img src=x>").call("Bash", { command: "ls" }, { output: "a" }),
    );
    const report = change(await loadReport(service, [], query));
    const survival = { kind: "working", progress: { done: 3, total: 1200 } } as const;
    return renderToString(h(AnalyticsPage, { query, report, survival, isBusy: false }));
  }

  it("answers the other questions while lines are traced, and keeps a title as text", async () => {
    const html = await page({});
    for (const text of ["3 of 1,200 files", "not a bill", "Calls by tool", "Latency by tool", "When?", "&lt;img"]) {
      assert.ok(html.includes(text), text);
    }
    assert.doesNotMatch(html, /<img|NaN|undefined/);
  });

  it("calls what has no price unpriced", async () => {
    const unpriced = { costUsd: undefined, costs: undefined, unpricedTokens: 9, unpricedModels: ["home-made"] };
    const html = await page({}, (report) => ({ ...report, analytics: { ...report.analytics, ...unpriced } }));
    assert.match(html, /Estimated cost<\/dt><dd class="figure">Unpriced</);
    assert.match(html, /left out of the cost: home-made/);
  });

  it("says that a cost was recorded, and marks partial figures", async () => {
    const more = { costUsd: 3, recordedCostUsd: 2, isCostPartial: true, sessionsWithPartialTokens: 1 };
    const html = await page({}, (report) => ({ ...report, analytics: { ...report.analytics, ...more } }));
    assert.match(html, /\$3\.00\+<.*priced or recorded, partial[^]*at list price, else as the agent recorded/);
    assert.match(html, /Tokens<\/dt><dd class="figure">135\+</);
  });

  it("does not call the user's own prices list prices", async () => {
    const own = (spend) => ({ ...spend, costUsd: 2, usesOwnPrices: true });
    const html = await page({}, ({ analytics, slices, ...rest }) => ({
      ...rest,
      analytics: own(analytics),
      slices: { ...slices, day: slices.day.map(own) },
    }));
    assert.match(html, /at your prices where set/);
    assert.doesNotMatch(html, /list price/);
  });

  it("shows no figure that counts characters as tokens, or waits as activity", async () => {
    assert.doesNotMatch(await page({}), /Active time|Estimated (?:input|output)/);
    const html = await page({}, (report) => ({ ...report, analytics: { ...report.analytics, tokens: undefined } }));
    assert.match(html, /Tokens<\/dt><dd class="figure">–<\/dd><dd class="muted">not recorded/);
  });

  it("charts a tool's usual latency, not a night's wait for approval", async () => {
    const night = (tool) => ({ ...tool, medianMs: 20, p95Ms: 400, maxMs: 12 * 3_600_000 });
    const html = await page({}, ({ effort, ...rest }) => ({
      ...rest,
      effort: { ...effort, time: { ...effort.time, tools: effort.time.tools.map(night) } },
    }));
    assert.match(html, /class="value muted">20ms · 95% in 400ms</);
  });

  it("keeps its filters in reach when nothing matches", async () => {
    const html = await page({ branch: "gone" });
    assert.match(html, /<option selected value="gone">.*Clear filters.*No session matches/);
  });
});
