import * as Plot from "@observablehq/plot";
import type { DayActivity } from "../../model/analytics";
import type { TokenRow, ToolRow } from "../analytics-figures";
import { formatCompact, formatCount, formatDate, formatDuration, plural, startOfDay } from "../format";

export type DayMeasure = "toolCalls" | "prompts";
export type TimedTool = ToolRow & { meanMs: number; worstMs: number };

const DAY = 86_400_000;
/** With fewer days on the axis, its ticks would be hours. */
const FEWEST_DAYS = 7;
const ROW_HEIGHT = 26;
const FONT_SIZE = 11;
const LATENCY_TICKS = [1, 10, 100, 1000, 10_000, 60_000, 600_000, 3_600_000, DAY];

const MUTED = "var(--muted)";
const TIP = { fontSize: 12, lineHeight: 1.3, stroke: "var(--border)", pathFilter: "none", lineWidth: 32 };

// Days are already in the user's time zone. Drawn as UTC, they are all equally long.
const timeOf = ({ day }: DayActivity) => Date.parse(day);

const dayTip = ({ day, toolCalls, prompts }: DayActivity) =>
  `${formatDate(startOfDay(day))}\n${plural(toolCalls, "tool call")}\n${plural(prompts, "prompt")}`;

export function activityPlot(days: readonly DayActivity[], measure: DayMeasure, width: number): Plot.PlotOptions {
  const times = days.map(timeOf);
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const start = Math.min(first, last - (FEWEST_DAYS - 1) * DAY);
  const halfBar = Math.max(0.38 * DAY, (last - start) / width / 2);
  const most = Math.max(1, ...days.map((day) => day[measure]));
  const ticks = Math.min(4, most);
  return {
    height: 210,
    marginTop: 10,
    marginLeft: 36,
    marginRight: 8,
    marginBottom: 34,
    x: { type: "utc", domain: [start - DAY / 2, last + DAY / 2] },
    y: { domain: [0, most], nice: ticks },
    marks: [
      Plot.gridY({ ticks, strokeOpacity: 0.12 }),
      Plot.axisY({ ticks, tickSize: 0, tickFormat: formatCompact, fill: MUTED, label: null }),
      Plot.axisX({ ticks: Math.min(FEWEST_DAYS, width / 80), tickSize: 0, tickPadding: 8, fill: MUTED, label: null }),
      Plot.rectY(days, {
        x1: (day: DayActivity) => timeOf(day) - halfBar,
        x2: (day: DayActivity) => timeOf(day) + halfBar,
        y: measure,
        fill: "var(--accent)",
        ry2: 2,
      }),
      Plot.ruleY([0], { strokeOpacity: 0.35 }),
      Plot.tip(days, Plot.pointerX({ x: timeOf, y: measure, title: dayTip, ...TIP })),
    ],
  };
}

/** The frame of a chart with one named row for each of `names`. */
function rowsPlot(names: string[], width: number, options: Plot.PlotOptions): Plot.PlotOptions {
  const longest = Math.max(...names.map((name) => name.length));
  const marginLeft = Math.min(width * 0.28, 16 + longest * FONT_SIZE * 0.62);
  const { marginBottom = 0, marks = [] } = options;
  const lineWidth = (marginLeft - 10) / FONT_SIZE;
  return {
    ...options,
    height: names.length * ROW_HEIGHT + marginBottom,
    marginTop: 0,
    marginBottom,
    marginLeft,
    y: { type: "band", domain: names, padding: 0.36 },
    marks: [Plot.axisY({ tickSize: 0, tickPadding: 8, label: null, lineWidth, textOverflow: "ellipsis" }), ...marks],
  };
}

const BAR_LABEL = { textAnchor: "start", dx: 6, fill: MUTED } as const;

export function callsPlot(tools: readonly ToolRow[], width: number): Plot.PlotOptions {
  const succeeded = (tool: ToolRow) => tool.calls - tool.errors;
  const text = ({ calls, errors }: ToolRow) => formatCount(calls) + (errors > 0 ? ` · ${plural(errors, "error")}` : "");
  const title = ({ name, calls, errors }: ToolRow) => `${name}\n${plural(calls, "call")}\n${plural(errors, "error")}`;
  const names = tools.map((tool) => tool.name);
  return rowsPlot(names, width, {
    marginRight: 12 + Math.max(...tools.map((tool) => text(tool).length)) * FONT_SIZE * 0.55,
    x: { axis: null },
    marks: [
      Plot.barX(tools, { y: "name", x1: 0, x2: succeeded, fill: "var(--accent)" }),
      Plot.barX(tools, { y: "name", x1: succeeded, x2: "calls", fill: "var(--danger)" }),
      Plot.text(tools, { y: "name", x: "calls", text, ...BAR_LABEL }),
      Plot.tip(tools, Plot.pointerY({ y: "name", x: "calls", title, ...TIP })),
    ],
  });
}

export function latencyPlot(tools: readonly TimedTool[], width: number): Plot.PlotOptions {
  // A logarithmic axis has no zero.
  const mean = (tool: TimedTool) => Math.max(1, tool.meanMs);
  const worst = (tool: TimedTool) => Math.max(1, tool.worstMs);
  const [least, most] = [Math.min(...tools.map(mean)), Math.max(...tools.map(worst))];
  const low = LATENCY_TICKS.findLast((tick) => tick <= least) ?? 1;
  const high = Math.max(most, 10 * low);
  const inRange = LATENCY_TICKS.filter((tick) => tick >= low && tick <= high);
  const ticks = inRange.filter((_, index) => width > 90 * inRange.length || index % 2 === 0);
  const title = ({ name, meanMs, worstMs }: TimedTool) =>
    `${name}\nMean ${formatDuration(meanMs)}\nWorst ${formatDuration(worstMs)}`;
  const text = (tool: TimedTool) => formatDuration(tool.worstMs);
  const names = tools.map((tool) => tool.name);
  return rowsPlot(names, width, {
    marginRight: 60,
    marginBottom: 20,
    x: { type: "log", domain: [low, high], insetLeft: 6 },
    marks: [
      Plot.gridX(ticks, { strokeOpacity: 0.12 }),
      Plot.axisX(ticks, { tickSize: 0, tickPadding: 6, text: formatDuration, fill: MUTED, label: null }),
      Plot.ruleY(tools, { y: "name", x1: mean, x2: worst, strokeOpacity: 0.3, strokeWidth: 2 }),
      Plot.dot(tools, { y: "name", x: worst, r: 4, stroke: "var(--second)", fill: "var(--surface)" }),
      Plot.dot(tools, { y: "name", x: mean, r: 4, fill: "var(--accent)" }),
      Plot.text(tools, { y: "name", x: worst, text, ...BAR_LABEL, dx: 10 }),
      Plot.tip(tools, Plot.pointerY({ y: "name", x: mean, title, ...TIP })),
    ],
  });
}

export function tokensPlot(rows: readonly TokenRow[], width: number): Plot.PlotOptions {
  const title = ({ label, count }: TokenRow) => `${label}\n${plural(count, "token")}`;
  const names = rows.map((row) => row.label);
  return rowsPlot(names, width, {
    marginRight: 48,
    x: { axis: null, domain: [0, Math.max(1, ...rows.map((row) => row.count))] },
    marks: [
      Plot.barX(rows, { y: "label", x: "count", fill: "var(--accent)" }),
      Plot.text(rows, { y: "label", x: "count", text: (row: TokenRow) => formatCompact(row.count), ...BAR_LABEL }),
      Plot.tip(rows, Plot.pointerY({ y: "label", x: "count", title, ...TIP })),
    ],
  });
}
