import * as Plot from "@observablehq/plot";
import { Chart } from "../page/chart";
import { Marks } from "../page/marks";
import type { Action } from "./analytics-report";
import { Link } from "./links";

export interface Column {
  /** Under the axis. */
  label: string;
  /** Absent where there is activity, but its size is not known. */
  value?: number;
  isMarked?: boolean;
  /** Absent for a gap. */
  target?: { tip: string; action: Action };
}

/** More would be too thin to see or to click. */
export const MOST_COLUMNS = 120;

const MARGINS = { marginTop: 10, marginRight: 0, marginBottom: 24, marginLeft: 44 };
const LABEL_WIDTH = 96;
const WIDEST_BAR = 44;

function plotOf(columns: readonly Column[], format: (value: number) => string, width: number): Plot.PlotOptions {
  const placed = columns.map((column, x) => ({ ...column, x }));
  const room = (width - MARGINS.marginLeft) / columns.length;
  const half = Math.min(0.39, WIDEST_BAR / room / 2);
  const every = Math.ceil(LABEL_WIDTH / room);
  const labelled = placed.filter(({ x }) => x % every === 0 && (columns.length - x - 0.5) * room > 20);
  const most = Math.max(0, ...columns.map(({ value = 0 }) => value)) || 1;
  const ticks = Number.isInteger(most) ? Math.min(4, most) : 4;
  const muted = { fill: "var(--muted)" };
  const unknown = placed.filter(({ value }) => value === undefined);
  const marked = placed.filter(({ isMarked }) => isMarked);
  return {
    ...MARGINS,
    height: 230,
    x: { domain: [-0.5, columns.length - 0.5], axis: null },
    y: { domain: [0, most], nice: ticks },
    marks: [
      Plot.gridY({ ticks, strokeOpacity: 0.12 }),
      Plot.axisY({ ticks, tickSize: 0, tickFormat: format, label: null, ...muted }),
      Plot.text(labelled, { x: "x", text: "label", frameAnchor: "bottom", dy: 18, ...muted }),
      Plot.rectY(
        placed.filter(({ value }) => value),
        {
          x1: ({ x }: { x: number }) => x - half,
          x2: ({ x }: { x: number }) => x + half,
          y: "value",
          fill: "var(--accent)",
        },
      ),
      Plot.dot(unknown, { x: "x", frameAnchor: "bottom", dy: -6, r: 2.5, stroke: "var(--muted)" }),
      Plot.ruleX(marked, { x: ({ x }: { x: number }) => x - 0.5, stroke: "var(--second)", strokeWidth: 2 }),
      Plot.ruleY([0], { strokeOpacity: 0.35 }),
    ],
  };
}

interface ColumnChartProps {
  label: string;
  columns: readonly Column[];
  format: (value: number) => string;
}

/** The buttons lie over the drawing, so that they keep the focus when it is drawn again. */
export function ColumnChart({ label, columns, format }: ColumnChartProps) {
  const last = columns.findLast(({ target }) => target);
  return (
    <div class="columns">
      <Chart options={(width) => plotOf(columns, format, width)} />
      <Marks class="targets" label={label}>
        {columns.map((column) =>
          column.target ? <Link class="target" tabIndex={column === last ? 0 : -1} {...column.target} /> : <span />,
        )}
      </Marks>
    </div>
  );
}
