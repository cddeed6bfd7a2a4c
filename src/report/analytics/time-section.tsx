import type { Analytics } from "../../model/analytics/analytics";
import type { TimeSpent, ToolFigures } from "../../model/analytics/insights";
import { lacksToolTime, numeric, toolRows } from "../analytics-figures";
import { formatDate, formatDuration, formatPercent, known } from "../format";
import type { AnalyticsReport } from "./analytics-report";
import { BarsCard } from "./bars-card";
import { Figure, Question } from "./card";
import { toEvent } from "./links";

/** Latencies run from milliseconds to hours. */
const logarithm = (ms = 0) => Math.log10(1 + ms);

/** The worst call is mostly one that waited overnight for approval, so only the table has it. */
function LatencyCard({ tools, analytics }: { tools: readonly ToolFigures[]; analytics: Analytics }) {
  const means = new Map(toolRows(analytics).map(({ name, meanMs }) => [name, meanMs]));
  return (
    <BarsCard<ToolFigures>
      title="Latency by tool"
      note="From a call to its result, with any wait for your approval. Bars are on a logarithmic scale."
      rows={tools.filter(({ maxMs }) => maxMs !== undefined)}
      noun="Tool"
      name={({ name }) => name}
      action={({ example }) => toEvent(example)}
      columns={[
        numeric("Median", ({ medianMs }) => known(medianMs, formatDuration)),
        numeric("Mean", ({ name }) => known(means.get(name), formatDuration)),
        numeric("95th percentile", ({ p95Ms }) => known(p95Ms, formatDuration)),
        numeric("Worst", ({ maxMs }) => known(maxMs, formatDuration)),
      ]}
      parts={[
        { tone: "main", label: "Median", size: (tool) => logarithm(tool.medianMs) },
        { tone: "soft", label: "95th percentile", size: (tool) => logarithm(tool.p95Ms) - logarithm(tool.medianMs) },
      ]}
      text={({ medianMs = 0, p95Ms = 0 }) => `${formatDuration(medianMs)} · 95% in ${formatDuration(p95Ms)}`}
    />
  );
}

const SlowestCard = ({ calls }: { calls: TimeSpent["slowestCalls"] }) => (
  <BarsCard<(typeof calls)[number]>
    title="Slowest calls"
    note="Without calls that were taken to be waiting for you."
    rows={calls}
    noun="Call"
    name={({ name, text }) => (text ? `${name}: ${text}` : name)}
    action={toEvent}
    columns={[
      numeric("Took", ({ durationMs }) => formatDuration(durationMs)),
      numeric("When", ({ timestamp }) => timestamp && formatDate(timestamp)),
    ]}
    parts={[{ tone: "main", size: ({ durationMs }) => durationMs }]}
    text={({ durationMs }) => formatDuration(durationMs)}
  />
);

export function TimeSection({ report: { analytics, effort } }: { report: AnalyticsReport }) {
  const { modelMs, toolsMs, waitingMs, awayMs = 0, tools, slowestCalls } = effort.time;
  const total = modelMs + toolsMs + waitingMs;
  const share = (label: string, ms: number, isKnown = total > 0) => (
    <Figure
      label={label}
      figure={isKnown ? formatDuration(ms) : "–"}
      detail={isKnown ? `${formatPercent(ms / total)} of the time` : "not recorded"}
    />
  );
  return (
    <Question
      title="Where did the time go?"
      note="Each moment of a session counts once, also where calls overlap. Sessions that ran side by side each count."
    >
      <dl class="figures">
        {share("Model", modelMs)}
        {share("Tools", toolsMs, total > 0 && !lacksToolTime(effort.time))}
        {share("Waiting for you", waitingMs)}
        {awayMs > 0 && (
          <Figure label="Breaks, left out" figure={formatDuration(awayMs)} detail="silences over 30 minutes" />
        )}
      </dl>
      <div class="pair">
        <LatencyCard tools={tools} analytics={analytics} />
        <SlowestCard calls={slowestCalls} />
      </div>
    </Question>
  );
}
