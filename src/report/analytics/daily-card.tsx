import type { Slice, Spend } from "../../model/analytics/insights";
import { costBasis, costWithSource, plusNote, tokensText } from "../cost-wording";
import { formatCompact, formatDate, formatUsd, plural, startOfDay } from "../format";
import { lines } from "../joined";
import { useChoice } from "../page/choice";
import { LinkedTable, tipOf } from "./bars-card";
import { ChartCard } from "./card";
import { type Column, ColumnChart, MOST_COLUMNS } from "./column-chart";
import { type Period, periodsOf } from "./days";
import { toSlice } from "./links";
import { spendColumns, tokenTotal } from "./spend";

const TITLE = "Day by day";

const MEASURES = {
  Cost: (day: Slice) => day.costUsd,
  Tokens: tokenTotal,
  "Tool calls": (day: Slice) => day.toolCalls,
};

const dateOf = (day: string) => formatDate(startOfDay(day));

export const dayRows = (days: readonly Slice[]) => ({
  rows: days.toReversed(),
  noun: "Day",
  name: ({ key }: Slice) => dateOf(key),
  action: ({ key }: Slice) => toSlice("day", key, dateOf(key)),
  columns: spendColumns(days),
});

function sum(days: readonly Slice[], measure: (day: Slice) => number | undefined): number | undefined {
  const values = days.flatMap((day) => measure(day) ?? []);
  return values.length === 0 && days.length > 0 ? undefined : values.reduce((a, b) => a + b, 0);
}

/** Enough of their sum to word its cost and to mark it. */
const spendIn = (days: readonly Slice[]): Spend => ({
  costUsd: sum(days, MEASURES.Cost),
  costs: days.find(({ costs }) => costs)?.costs,
  recordedCostUsd: sum(days, (day) => day.recordedCostUsd),
  isCostPartial: days.some((day) => day.isCostPartial ?? day.unpricedTokens ?? day.sessionsWithoutTokens) || undefined,
  sessionsWithPartialTokens: sum(days, (day) => day.sessionsWithPartialTokens ?? day.sessionsWithoutTokens),
});

function weeksTarget({ since, until, days }: Period<Slice>): Column["target"] {
  const title = `${dateOf(since)} – ${dateOf(until)}`;
  const spend = spendIn(days);
  const tokens = tokensText(spend, sum(days, tokenTotal));
  const calls = plural(sum(days, MEASURES["Tool calls"]) ?? 0, "tool call");
  return {
    tip: lines(title, costWithSource(spend), tokens && `${tokens} tokens`, calls),
    action: { kind: "sessions", title, since, until },
  };
}

const axisCost = (usd: number) => (Number.isInteger(usd) ? `$${formatCompact(usd)}` : formatUsd(usd));

export function DailyCard({ days, heading }: { days: readonly Slice[]; heading?: "h2" }) {
  const isPriced = days.some(({ costUsd }) => costUsd !== undefined);
  const [measure, buttons] = useChoice(
    "Measure",
    isPriced ? ["Cost", "Tokens", "Tool calls"] : ["Tool calls", "Tokens"],
  );
  const table = dayRows(days);
  const periods = periodsOf(days, MOST_COLUMNS);
  const isDaily = periods.every(({ since, until }) => since === until);
  const columns = periods.map((period): Column => {
    const [day] = period.days;
    return {
      label: dateOf(period.since).replace(isDaily ? /,.*/ : / \d+,/, ""),
      value: sum(period.days, MEASURES[measure]),
      target: day && (isDaily ? { tip: tipOf(table, day), action: table.action(day) } : weeksTarget(period)),
    };
  });
  const notes = [
    measure === "Cost" && `Estimated ${costBasis(days)}, not a bill.`,
    measure !== "Tool calls" && plusNote(days),
    !isDaily && "Each bar sums one or more whole weeks.",
    columns.some(({ value }) => value === undefined) &&
      "A ring marks activity that is unpriced, or has no token count.",
  ];
  return (
    <ChartCard
      title={TITLE}
      heading={heading}
      controls={buttons}
      note={lines(...notes)}
      table={<LinkedTable label={TITLE} {...table} />}
    >
      <ColumnChart
        label={`${measure} by day`}
        columns={columns}
        format={measure === "Cost" ? axisCost : formatCompact}
      />
    </ChartCard>
  );
}
