// What `backstory stats` prints for people.
import type { Analytics } from "../../model/analytics/analytics";
import type {
  Breakdown,
  Effort,
  FileFigures,
  Slice,
  SpendDimension,
  Survival,
  ToolFigures,
} from "../../model/analytics/insights";
import { numeric, TOOL_COLUMNS, type ToolRow, toolRows } from "../analytics-figures";
import { costBasis, costWithSource, plusNote } from "../cost-wording";
import { formatCount, formatDuration, known } from "../format";
import { lines, paragraphs } from "../joined";
import { recentDays, summary } from "./analytics";
import { effortText } from "./effort";
import type { ListLayout } from "./sessions";
import { costliestText, type LastingSlice, slicesTable } from "./spend";
import { survivalText } from "./survival";
import { type Column, formatTable } from "./table";

type ToolLine = ToolRow & Pick<ToolFigures, "medianMs" | "p95Ms">;

const latency = (heading: string, field: "medianMs" | "p95Ms"): Column<ToolLine> => ({
  ...numeric(heading, (tool) => known(tool[field], formatDuration)),
  optional: true,
});

function toolLines(tools: readonly ToolLine[], width: number): string {
  const table = formatTable(
    tools,
    [...TOOL_COLUMNS, latency("Median", "medianMs"), latency("95th pct", "p95Ms")],
    width,
  );
  return tools.some(({ worstMs }) => worstMs !== undefined)
    ? `${table}\nTimes include waits for your approval.`
    : table;
}

export function toolsTable(tools: readonly ToolFigures[], width: number): string {
  const rows = tools.map((tool) => ({ ...tool, worstMs: tool.maxMs }));
  return toolLines(rows, width);
}

const FILE_COUNTS = [
  ["Sessions", "sessionCount"],
  ["Edits", "edits"],
  ["Reads", "reads"],
  ["Edited again", "repeatedEdits"],
  ["Read again", "repeatedReads"],
  ["Failed", "failedEdits"],
  ["Rejected", "rejectedEdits"],
] as const;

export function filesTable(files: readonly FileFigures[], width: number): string {
  const counts = FILE_COUNTS.map(([heading, field]): Column<FileFigures> => ({
    ...numeric(heading, (file) => formatCount(file[field])),
    optional: true,
  }));
  return formatTable(files, [{ heading: "File", cell: (file) => file.label, cut: "start" }, ...counts], width);
}

export const breakdownText = (slices: readonly LastingSlice[], by: Breakdown, layout: ListLayout): string =>
  paragraphs(
    slicesTable(slices, by, layout),
    lines(`Costs are estimates ${costBasis(slices)}, not a bill.`, plusNote(slices)),
  );

/** Of the sessions, `slices` need have only the costliest few. */
export function statsText(
  { effort, survival, ...analytics }: Analytics & { effort: Effort; survival?: Survival },
  slices: Record<SpendDimension, readonly Slice[]>,
  layout: ListLayout,
): string {
  const { width } = layout;
  const days = slices.day
    .filter(({ key }) => key)
    .map((day) => ({ day: day.key, prompts: day.promptCount, toolCalls: day.toolCalls, cost: costWithSource(day) }));
  const percentiles = new Map(effort.time.tools.map((tool) => [tool.name, tool]));
  const rows = toolRows(analytics).map((tool) => ({ ...percentiles.get(tool.name), ...tool }));
  return paragraphs(
    summary(analytics),
    costliestText("model", slices.model, layout),
    costliestText("agent", slices.agent, layout),
    costliestText("branch", slices.branch, layout),
    costliestText("session", slices.session, layout, analytics.sessionCount),
    survival && survivalText(survival, width),
    effortText(effort, width),
    rows.length > 0 && toolLines(rows, width),
    days.length > 1 && recentDays(days, width),
  );
}
