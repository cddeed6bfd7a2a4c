import type { Analytics } from "../../model/analytics/analytics";
import type { Breakdown, Lasted, Slice, SpendDimension } from "../../model/analytics/insights";
import { numeric, sliceName, tokenRows } from "../analytics-figures";
import { costBasis, costText, lineCostText, sourceColumns, tokensText } from "../cost-wording";
import { formatCompact, formatCount, formatPercent, formatUsd, known, plural } from "../format";
import { type Column, type Field, formatTable } from "./table";

export type LastingSlice = Slice & { lasted?: Lasted };

export const COSTLIEST_SHOWN = 5;

export function spendFields(analytics: Analytics): Field[] {
  const { costUsd, costs, recordedCostUsd, cacheHitRate, unpricedTokens, unpricedModels = [] } = analytics;
  const { sessionsWithoutTokens: without, sessionsWithPartialTokens: partial } = analytics;
  const models = unpricedModels.map((model) => model || "an unnamed model").join(", ");
  const gaps = [
    unpricedTokens && `${formatCompact(unpricedTokens)} tokens of ${models}`,
    without && `${plural(without, "session")} with no tokens recorded`,
    partial && costs && `the unrecorded tokens of ${plural(partial, "session")}`,
  ];
  const parts = tokenRows(costs).map(({ label, count }) => `${formatUsd(count)} ${label.toLowerCase()}`);
  if (costs && recordedCostUsd !== undefined) parts.push(`${formatUsd(recordedCostUsd)} recorded by the agent`);
  return [
    ["Cache hit rate", known(cacheHitRate, formatPercent)],
    [
      "Estimated cost",
      known(costUsd, () => `${costText(analytics)} (${costBasis([analytics]).replace(/^at /, "")}, not a bill)`),
    ],
    ["Of which", parts.join(", ")],
    ["Unpriced", gaps.filter(Boolean).join("; ")],
  ];
}

const figure = (heading: string, cell: Column<LastingSlice>["cell"], optional = true): Column<LastingSlice> => ({
  ...numeric(heading, cell),
  optional,
});

const HEADINGS: Partial<Record<Breakdown, string>> = { week: "Week of", pr: "Pull request" };

/** `shortId` words a session's id. */
export function slicesTable(
  slices: readonly LastingSlice[],
  dimension: Breakdown,
  { width, shortId }: { width: number; shortId: (id: string) => string },
): string {
  const isSession = dimension === "session";
  const columns: Column<LastingSlice>[] = [
    { heading: "Id", cell: ({ key }) => (isSession ? shortId(key) : undefined) },
    { heading: HEADINGS[dimension] ?? dimension, cell: sliceName, cut: "end" },
    figure("Cost", costText, false),
    ...sourceColumns(slices),
    figure("Written", ({ lasted }) => known(lasted?.written, formatCount)),
    figure("Lasted", ({ lasted }) => known(lasted?.share, formatPercent), false),
    figure("Cost per line", ({ lasted }) => lineCostText(lasted)),
    figure("Not on this branch", ({ lasted }) => known(lasted?.notOnThisBranch || undefined, formatCount)),
    figure("Sessions", ({ sessionCount }) => (isSession ? undefined : formatCount(sessionCount))),
    figure("Prompts", ({ promptCount }) => formatCount(promptCount)),
    figure("Calls", ({ toolCalls }) => formatCount(toolCalls)),
    figure("Input", (slice) => tokensText(slice, slice.tokens?.input)),
    figure("Output", (slice) => tokensText(slice, slice.tokens?.output)),
    figure("Cache read", (slice) => tokensText(slice, slice.tokens?.cacheRead)),
    figure("Cache write", (slice) => tokensText(slice, slice.tokens?.cacheWrite)),
    figure("Hit rate", ({ cacheHitRate }) => known(cacheHitRate, formatPercent)),
  ];
  return formatTable(slices, columns, width);
}

/** The costliest few of `total`, if there is more than one to compare. */
export function costliestText(
  dimension: SpendDimension,
  slices: readonly Slice[],
  layout: Parameters<typeof slicesTable>[2],
  total = slices.length,
): string | undefined {
  if (total <= 1) return undefined;
  const table = slicesTable(slices.slice(0, COSTLIEST_SHOWN), dimension, layout);
  const rest = `The first ${COSTLIEST_SHOWN} of ${formatCount(total)}; --by ${dimension} lists all.`;
  return total > COSTLIEST_SHOWN ? `${table}\n${rest}` : table;
}
