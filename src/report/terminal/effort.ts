import type { ContextPoint, Effort, Struggles, TimeSpent } from "../../model/analytics/insights";
import { lacksToolTime, numeric, REVISIT_COLUMNS } from "../analytics-figures";
import { formatCompact, formatCount, formatDuration, formatPercent, plural } from "../format";
import { paragraphs } from "../joined";
import { UNKNOWN } from "./analytics";
import { type Column, formatFields, formatTable } from "./table";

const ROWS_SHOWN = 10;

const table = <Row>(rows: readonly Row[], width: number, columns: Column<Row>[]) =>
  rows.length > 0 && formatTable(rows.slice(0, ROWS_SHOWN), columns, width);

function strugglesText({ files, failures, rejectedEditCount }: Struggles, width: number): string {
  return paragraphs(
    table(files, width, [
      { heading: "Most revisited file", cell: (file) => file.label, cut: "start" },
      ...REVISIT_COLUMNS,
    ]),
    table(failures, width, [
      { heading: "What failed", cell: (group) => group.what, cut: "end" },
      { heading: "Cause", cell: (group) => group.cause },
      numeric("Times", ({ count }) => formatCount(count)),
      { heading: "Example", cell: (group) => group.example.text, cut: "end", optional: true },
    ]),
    rejectedEditCount > 0 && `You rejected ${plural(rejectedEditCount, "edit")}.`,
  );
}

function timeText(time: TimeSpent, width: number): string {
  const { modelMs, toolsMs, waitingMs, awayMs = 0, slowestCalls } = time;
  const total = modelMs + toolsMs + waitingMs;
  const share = (ms: number) => `${formatDuration(ms)} (${formatPercent(ms / total)})`;
  return paragraphs(
    total > 0 &&
      formatFields([
        ["Model time", share(modelMs)],
        ["Tool time", lacksToolTime(time) ? UNKNOWN : share(toolsMs)],
        ["Waiting for you", share(waitingMs)],
        ["Breaks, left out", awayMs > 0 ? formatDuration(awayMs) : undefined],
      ]),

    table(slowestCalls, width, [
      { heading: "Slowest call", cell: (call) => `${call.name} ${call.text ?? ""}`, cut: "end" },
      numeric("Took", ({ durationMs }) => formatDuration(durationMs)),
    ]),
  );
}

function contextText(points: readonly ContextPoint[]): string | undefined {
  const last = points.at(-1);
  if (!last) return undefined;
  const peak = points.reduce((most, { tokens }) => Math.max(most, tokens), 0);
  const compactions = plural(points.filter(({ compacted }) => compacted).length, "compaction");
  return `Context: ${formatCompact(peak)} tokens at most, ${formatCompact(last.tokens)} at the end, ${compactions}.`;
}

/** Where agents struggled and where the time went, fitted to `width` terminal cells. Empty with nothing to say. */
export const effortText = ({ struggles, time, context = [] }: Effort, width: number): string =>
  paragraphs(strugglesText(struggles, width), timeText(time, width), contextText(context));
