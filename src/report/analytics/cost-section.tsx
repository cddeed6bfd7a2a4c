import type { Analytics } from "../../model/analytics/analytics";
import type { Slice } from "../../model/analytics/insights";
import { numeric, sliceName, tokenRows } from "../analytics-figures";
import { costBasis, costWithSource, tokensMark, tokensText } from "../cost-wording";
import { formatCompact, formatCount, formatPercent, formatUsd, known, plural } from "../format";
import { lines } from "../joined";
import { useChoice } from "../page/choice";
import type { AnalyticsReport } from "./analytics-report";
import { BarsCard } from "./bars-card";
import { Figure, Question } from "./card";
import { DailyCard } from "./daily-card";
import { toSlice } from "./links";
import { spendColumns } from "./spend";

const DIMENSIONS = { Session: "session", Model: "model", Agent: "agent", Branch: "branch" } as const;

function SlicesCard({ report: { slices, session, analytics } }: { report: AnalyticsReport }) {
  const [noun, buttons] = useChoice("Cost by", session ? ["Model", "Branch"] : ["Session", "Model", "Agent", "Branch"]);
  const dimension = DIMENSIONS[noun];
  const rows = slices[dimension];
  const isCut = dimension === "session" && rows.length < analytics.sessionCount;
  return (
    <BarsCard
      title="Cost by"
      controls={buttons}
      note={
        isCut
          ? `The table has the ${rows.length} costliest of ${plural(analytics.sessionCount, "session")}.`
          : undefined
      }
      rows={rows}
      noun={noun}
      name={sliceName}
      action={(slice) => toSlice(dimension, slice.key, sliceName(slice))}
      columns={spendColumns(rows)}
      parts={[{ tone: "main", size: ({ costUsd = 0 }) => costUsd }]}
      text={costWithSource}
    />
  );
}

function KindsCard({ analytics }: { analytics: Analytics }) {
  const rows = tokenRows(analytics.tokens).map((row) => ({ ...row, usd: analytics.costs?.[row.kind] }));
  const { recordedCostUsd, isCostPartial } = analytics;
  const mark = tokensMark(analytics);
  const cost = ({ usd }: (typeof rows)[number]) =>
    known(usd, (dollars) => formatUsd(dollars) + (isCostPartial ? "+" : "")) ??
    (recordedCostUsd === undefined ? "Unpriced" : "–");
  const note = lines(
    `As the agent recorded them. Input excludes the cache.${analytics.costs ? " Bars show cost." : ""}`,
    known(recordedCostUsd, (usd) => `The recorded cost, ${formatUsd(usd)}, is not split by kind and is left out here.`),
  );
  return (
    <BarsCard<(typeof rows)[number]>
      title="Reported tokens"
      note={note}
      rows={rows}
      noun="Kind"
      name={({ label }) => label}
      action={() => ({ kind: "sessions", title: "Reported tokens" })}
      columns={[numeric("Tokens", ({ count }) => formatCount(count) + mark), numeric("Cost", cost)]}
      parts={[{ tone: "main", size: ({ usd, count }) => usd ?? count }]}
      text={(row) => `${formatCompact(row.count)}${mark} · ${cost(row)}`}
    />
  );
}

function caveat(analytics: Analytics): string {
  const { unpricedModels = [], sessionsWithoutTokens = 0, sessionsWithPartialTokens = 0 } = analytics;
  const models = unpricedModels.map((model) => model || "a model that was not recorded");
  return lines(
    `An estimate ${costBasis([analytics])}, not a bill: a subscription or a discount changes what you pay.`,
    known(
      analytics.costs && analytics.recordedCostUsd,
      (usd) => `Agents recorded ${formatUsd(usd)} of it, for requests with no list price.`,
    ),
    unpricedModels.length > 0 && `Unpriced, and left out of the cost: ${models.join(", ")}.`,
    sessionsWithoutTokens > 0 && `Unpriced for want of token counts: ${plural(sessionsWithoutTokens, "session")}.`,
    sessionsWithPartialTokens > 0 &&
      `Only some tokens were recorded in ${plural(sessionsWithPartialTokens, "session")}.`,
  );
}

/** `days` are charted here when the first screen shows something else. */
export function CostSection({ report, days }: { report: AnalyticsReport; days: readonly Slice[] }) {
  const { analytics } = report;
  return (
    <Question title="What did it cost?" note={caveat(analytics)}>
      <dl class="figures">
        <Figure
          label="Cache hit rate"
          figure={known(analytics.cacheHitRate, formatPercent) ?? "–"}
          detail="of what the model was sent"
        />
        <Figure
          label="Output tokens"
          figure={tokensText(analytics, analytics.tokens?.output) ?? "–"}
          detail="as the agent reported"
        />
      </dl>
      {days.length > 1 && <DailyCard days={days} />}
      <div class="pair">
        <SlicesCard report={report} />
        <KindsCard analytics={analytics} />
      </div>
    </Question>
  );
}
