// The figures that the terminal and the page both show, so that they word and order them alike.
import type { Analytics } from "../model/analytics/analytics";
import type { FileFigures, Lasted, Survival, TimeSpent } from "../model/analytics/insights";
import { lostLines } from "../model/analytics/survival";
import { sumOf } from "../model/collections";
import type { Tokens } from "../model/session";
import { compareText } from "../model/text";
import { lineCostText } from "./cost-wording";
import { formatCount, formatDuration, formatPercent, known, plural } from "./format";

export interface ToolRow {
  name: string;
  calls: number;
  errors: number;
  unknowns?: number;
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
      unknowns: own(analytics.unknownCounts ?? {}, name),
      meanMs: own(analytics.avgLatencyMs, name),
      worstMs: own(analytics.maxLatencyMs, name),
    }))
    .sort((a, b) => b.calls - a.calls || compareText(a.name, b.name));

export const numeric = <Row>(heading: string, cell: (row: Row) => string | undefined) =>
  ({ heading, cell, align: "right" }) as const;

type Outcomes = Pick<ToolRow, "calls" | "errors" | "unknowns">;

/** Of the calls whose outcome is recorded, since the others would all pass for successes. */
const successText = ({ calls, errors, unknowns = 0 }: Outcomes) =>
  calls > unknowns ? formatPercent(1 - errors / (calls - unknowns)) : "unknown";

/** The success rate of all calls, and what it is a share of. Undefined with no calls. */
export function successOf(analytics: Analytics): { rate: string; basis: string; isWhole: boolean } | undefined {
  const { toolCalls: calls, unknownCounts = {} } = analytics;
  if (calls === 0) return undefined;
  const unknowns = sumOf(Object.values(unknownCounts), (count) => count);
  const rate = successText({ calls, errors: errorTotal(analytics), unknowns });
  if (unknowns === calls) return { rate, basis: "no outcome is recorded", isWhole: false };
  const others = unknowns > 0 ? `; ${formatCount(unknowns)} more with no recorded outcome` : "";
  return { rate, basis: `of ${plural(calls - unknowns, "tool call")}${others}`, isWhole: unknowns === 0 };
}

export const TOOL_COLUMNS = [
  { heading: "Tool", cell: (tool: ToolRow) => tool.name, cut: "end" },
  numeric<ToolRow>("Calls", ({ calls }) => formatCount(calls)),
  numeric<ToolRow>("Errors", ({ errors }) => formatCount(errors)),
  numeric<ToolRow>("Success", successText),
  numeric<ToolRow>("Mean", ({ meanMs }) => known(meanMs, formatDuration)),
  numeric<ToolRow>("Worst", ({ worstMs }) => known(worstMs, formatDuration)),
] as const;

export const sliceName = ({ label, key }: { label?: string; key: string }): string => label || key || "Not recorded";

export const LASTED_COLUMNS = [
  numeric<Lasted>("Written", ({ written }) => formatCount(written)),
  numeric<Lasted>("Lasted", ({ surviving }) => formatCount(surviving)),
  numeric<Lasted>("Lost", (row) => formatCount(lostLines(row))),
  numeric<Lasted>("Share", ({ share }) => known(share, formatPercent)),
  numeric<Lasted>("Not on this branch", ({ notOnThisBranch }) => known(notOnThisBranch || undefined, formatCount)),
  { ...numeric<Lasted>("Cost per line", lineCostText), optional: true },
];

export const leftOutNote = ({ sessionsLeftOut }: Survival): string | undefined =>
  known(sessionsLeftOut, (count) => `Left out: ${plural(count, "session")} with no checkout on this machine.`);

/** Why nothing can be said of what lasted, if that is so. */
export const whyUntraced = ({ roots, sessionsLeftOut }: Survival): string | undefined =>
  roots.length === 0 && sessionsLeftOut
    ? "No checkout of this work was found on this machine, so its lines cannot be traced."
    : undefined;

type FolderLines = Pick<Survival, "agentLines" | "lines">;

export const agentShare = ({ agentLines, lines }: FolderLines): string =>
  lines > 0 ? formatPercent(agentLines / lines) : "–";

export const FOLDER_COLUMNS = [
  numeric<FolderLines>("Lines", ({ lines }) => formatCount(lines)),
  numeric<FolderLines>("By agents", ({ agentLines }) => formatCount(agentLines)),
  numeric("Share", agentShare),
];

export const REVISIT_COLUMNS = [
  numeric<FileFigures>("Sessions", ({ sessionCount }) => formatCount(sessionCount)),
  numeric<FileFigures>("Edited again", ({ repeatedEdits }) => formatCount(repeatedEdits)),
  numeric<FileFigures>("Read again", ({ repeatedReads }) => formatCount(repeatedReads)),
];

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

/** Whether there were tool calls, but the agent recorded the duration of none. */
export const lacksToolTime = ({ tools }: TimeSpent): boolean =>
  tools.length > 0 && tools.every(({ maxMs }) => maxMs === undefined);
