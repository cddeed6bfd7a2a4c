import type { Analytics, DayActivity } from "../model/analytics";
import { errorTotal, estimatedTokenRows, TOOL_COLUMNS, tokenRows, toolRows, type TokenRow } from "./analytics-figures";
import { formatCompact, formatCount, formatDuration, formatPercent, plural } from "./format";
import { formatFields, formatTable, paragraphs } from "./table";

const DAYS_SHOWN = 14;
const LONGEST_BAR = 24;

/** "1.2k input, 300 output" */
export const tokenSummary = (rows: readonly TokenRow[]): string =>
  rows.map(({ label, count }) => `${formatCompact(count)} ${label.toLowerCase()}`).join(", ");

function summary(analytics: Analytics): string {
  const { successRate } = analytics;
  const errors = plural(errorTotal(analytics), "error");
  return formatFields([
    ["Sessions", formatCount(analytics.sessionCount)],
    ["Prompts", formatCount(analytics.promptCount)],
    ["Events", formatCount(analytics.eventCount)],
    ["Duration", formatDuration(analytics.durationMs)],
    ["Active time", formatDuration(analytics.activeTimeMs)],
    ["Tool calls", formatCount(analytics.toolCalls)],
    ["Success rate", successRate === undefined ? undefined : `${formatPercent(successRate)} (${errors})`],
    ["Reported tokens", tokenSummary(tokenRows(analytics.tokens))],
    ["Estimated tokens", tokenSummary(estimatedTokenRows(analytics))],
  ]);
}

function recentDays(activity: readonly DayActivity[], width: number): string {
  const days = activity.slice(-DAYS_SHOWN);
  const most = Math.max(1, ...days.map((day) => day.toolCalls));
  const table = formatTable(
    days,
    [
      { heading: "Day", cell: (day) => day.day },
      { heading: "Prompts", cell: (day) => formatCount(day.prompts), align: "right" },
      { heading: "Tool calls", cell: (day) => formatCount(day.toolCalls), align: "right" },
      { heading: "", cell: (day) => "▇".repeat(Math.ceil((LONGEST_BAR * day.toolCalls) / most)), optional: true },
    ],
    width,
  );
  return days.length < activity.length ? `${table}\nThe last ${days.length} of ${activity.length} active days.` : table;
}

/** The report, with its tables fitted to `width` terminal cells. */
export function analyticsText(analytics: Analytics, width: number): string {
  const tools = toolRows(analytics);
  return paragraphs(
    summary(analytics),
    tools.length > 0 && formatTable(tools, TOOL_COLUMNS, width),
    analytics.activity.length > 1 && recentDays(analytics.activity, width),
  );
}

/** The figures as plain text for people, with a table of the tools. */
export const formatAnalytics = (analytics: Analytics): string => analyticsText(analytics, Infinity);
