import type { ContextPoint } from "../../model/analytics/insights";
import { groupBy } from "../../model/collections";
import { numeric } from "../analytics-figures";
import { formatClock, formatCompact, formatCount, formatDate, formatDateTime, localDay, plural } from "../format";
import type { Action } from "./analytics-report";
import { LinkedTable, tipOf } from "./bars-card";
import { ChartCard } from "./card";
import { ColumnChart, MOST_COLUMNS } from "./column-chart";

const TITLE = "Context size";

/** A long session's requests in runs, each stood for by its compaction, else by its largest. */
function thinned(points: readonly ContextPoint[]): ContextPoint[] {
  const length = Math.ceil(points.length / MOST_COLUMNS);
  const runs = groupBy(points.entries(), ([index]) => Math.floor(index / length));
  return [...runs.values()]
    .map((run) => run.map(([, point]) => point))
    .map((run) => run.find(({ compacted }) => compacted) ?? run.reduce((a, b) => (b.tokens > a.tokens ? b : a)));
}

export function ContextCard({ points, sessionId }: { points: readonly ContextPoint[]; sessionId: string }) {
  const table = {
    rows: thinned(points),
    noun: "Request",
    name: ({ timestamp, compacted }: ContextPoint) =>
      formatDateTime(timestamp) + (compacted ? ", after a compaction" : ""),
    action: ({ eventId }: ContextPoint): Action => ({ kind: "open", sessionId, eventId }),
    columns: [numeric("Tokens", ({ tokens }: ContextPoint) => formatCount(tokens))],
  };
  const isOneDay = new Set(table.rows.map(({ timestamp }) => localDay(timestamp))).size === 1;
  const columns = table.rows.map((point) => ({
    label: (isOneDay ? "" : formatDate(point.timestamp).replace(/,.*/, " ")) + formatClock(point.timestamp),
    value: point.tokens,
    isMarked: point.compacted,
    target: { tip: tipOf(table, point), action: table.action(point) },
  }));
  const compactions = points.filter(({ compacted }) => compacted).length;
  const marks = compactions > 0 ? `Lines mark its ${plural(compactions, "compaction")}.` : "It was never compacted.";
  return (
    <ChartCard
      title={TITLE}
      heading="h2"
      note={`Tokens sent to the model, over the session's ${plural(points.length, "request")}. ${marks}`}
      table={<LinkedTable label={TITLE} {...table} />}
    >
      <ColumnChart label={TITLE} columns={columns} format={formatCompact} />
    </ChartCard>
  );
}
