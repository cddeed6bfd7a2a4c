import type { Analytics, DayActivity } from "../../model/analytics/analytics";
import type { Tokens } from "../../model/session";
import { errorTotal, successOf, type TokenRow, tokenRows, TOOL_COLUMNS, toolRows } from "../analytics-figures";
import { PARTIAL_NOTE, tokensMark } from "../cost-wording";
import { formatCompact, formatCount, formatDuration, plural } from "../format";
import { joined, paragraphs } from "../joined";
import { spendFields } from "./spend";
import { formatFields, formatTable } from "./table";

const DAYS_SHOWN = 14;
const LONGEST_BAR = 24;

/** For what an agent does not record. */
export const UNKNOWN = "unknown";

/** "1.2k input, 300 output" */
const tokenSummary = (rows: readonly TokenRow[]): string =>
  rows.map(({ label, count }) => `${formatCompact(count)} ${label.toLowerCase()}`).join(", ");

/** Input and output are always named. Not every model has a cache. */
export function reportedTokens(tokens: Tokens | undefined, isPartial: boolean): string {
  const known = tokenSummary(tokenRows(tokens));
  const missing = (["input", "output"] as const).filter((kind) => tokens?.[kind] === undefined);
  if (!known) return UNKNOWN;
  if (missing.length > 0) return [known, ...missing.map((kind) => `${kind} ${UNKNOWN}`)].join(", ");
  return isPartial ? `${known} ${PARTIAL_NOTE}` : known;
}

export function summary(analytics: Analytics): string {
  const { durationMs, toolCalls } = analytics;
  const hasTimes = durationMs > 0;
  const errors = plural(errorTotal(analytics), "error");
  const success = successOf(analytics);
  const detail = joined(" ", [analytics.successRate !== undefined && errors, success?.basis]);
  return formatFields([
    ["Sessions", formatCount(analytics.sessionCount)],
    ["Prompts", formatCount(analytics.promptCount)],
    ["Events", formatCount(analytics.eventCount)],
    ["Duration", hasTimes ? `${formatDuration(durationMs)} (breaks included)` : UNKNOWN],
    ["Tool calls", formatCount(toolCalls)],
    ["Success rate", success && `${success.rate} (${success.isWhole ? errors : detail})`],
    ["Reported tokens", reportedTokens(analytics.tokens, tokensMark(analytics) !== "")],
    ...spendFields(analytics),
  ]);
}

export function recentDays(activity: readonly (DayActivity & { cost?: string })[], width: number): string {
  const days = activity.slice(-DAYS_SHOWN);
  const most = Math.max(1, ...days.map((day) => day.toolCalls));
  const table = formatTable(
    days,
    [
      { heading: "Day", cell: (day) => day.day },
      { heading: "Cost", cell: (day) => day.cost, align: "right" },
      { heading: "Prompts", cell: (day) => formatCount(day.prompts), align: "right" },
      { heading: "Tool calls", cell: (day) => formatCount(day.toolCalls), align: "right" },
      { heading: "", cell: (day) => "▇".repeat(Math.ceil((LONGEST_BAR * day.toolCalls) / most)), optional: true },
    ],
    width,
  );
  return days.length < activity.length ? `${table}\nThe last ${days.length} of ${activity.length} active days.` : table;
}

/** The figures as plain text for people, with a table of the tools. */
export function formatAnalytics(analytics: Analytics): string {
  const tools = toolRows(analytics);
  return paragraphs(
    summary(analytics),
    tools.length > 0 && formatTable(tools, TOOL_COLUMNS),
    analytics.activity.length > 1 && recentDays(analytics.activity, Infinity),
  );
}
