// The figures that the terminal and the page both show, so that they word and order them alike.
import type { Analytics } from "../model/analytics";
import type { Spend } from "../model/insights";
import type { Tokens } from "../model/session";
import { formatCount, formatDuration, formatPercent, formatUsd, known } from "./format";

export interface ToolRow {
  name: string;
  calls: number;
  errors: number;
  meanMs?: number;
  worstMs?: number;
}

export interface TokenRow {
  kind: keyof Tokens;
  label: string;
  count: number;
}

/** A tool may be called "constructor". */
const own = (record: Record<string, number>, key: string) => (Object.hasOwn(record, key) ? record[key] : undefined);

/** The most called first. */
export const toolRows = (analytics: Analytics): ToolRow[] =>
  Object.entries(analytics.toolCounts)
    .map(([name, calls]) => ({
      name,
      calls,
      errors: own(analytics.errorCounts, name) ?? 0,
      meanMs: own(analytics.avgLatencyMs, name),
      worstMs: own(analytics.maxLatencyMs, name),
    }))
    .sort((a, b) => b.calls - a.calls || (a.name < b.name ? -1 : 1));

export const TOOL_COLUMNS = [
  { heading: "Tool", cell: (tool: ToolRow) => tool.name, cut: "end" },
  { heading: "Calls", cell: (tool: ToolRow) => formatCount(tool.calls), align: "right" },
  { heading: "Errors", cell: (tool: ToolRow) => formatCount(tool.errors), align: "right" },
  { heading: "Success", cell: (tool: ToolRow) => formatPercent(1 - tool.errors / tool.calls), align: "right" },
  { heading: "Mean", cell: (tool: ToolRow) => known(tool.meanMs, formatDuration), align: "right" },
  { heading: "Worst", cell: (tool: ToolRow) => known(tool.worstMs, formatDuration), align: "right" },
] as const;

export const errorTotal = ({ errorCounts }: Analytics): number =>
  Object.values(errorCounts).reduce((sum, count) => sum + count, 0);

const TOKEN_KINDS = [
  ["input", "Input"],
  ["output", "Output"],
  ["cacheRead", "Cache read"],
  ["cacheWrite", "Cache write"],
] as const;

/** The counts that are known. */
export const tokenRows = (tokens: Tokens | undefined): TokenRow[] =>
  TOKEN_KINDS.flatMap(([kind, label]) => (tokens?.[kind] === undefined ? [] : [{ kind, label, count: tokens[kind] }]));

export const estimatedTokenRows = (analytics: Analytics): TokenRow[] =>
  tokenRows({ input: analytics.estimatedInputTokens, output: analytics.estimatedOutputTokens });

export const isPartlyPriced = ({ unpricedTokens, sessionsWithoutTokens }: Spend): boolean =>
  [unpricedTokens, sessionsWithoutTokens].some(Boolean);

/** "$12.30"; "$12.30+" where some tokens are unknown or have no price; "Unpriced" where none has. */
export const costText = (spend: Spend): string =>
  spend.costUsd === undefined ? "Unpriced" : formatUsd(spend.costUsd) + (isPartlyPriced(spend) ? "+" : "");
