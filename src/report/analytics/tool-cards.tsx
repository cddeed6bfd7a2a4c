import type { ComponentChildren } from "preact";
import { TOOL_COLUMNS, type ToolRow } from "../analytics-figures";
import { formatCount } from "../format";
import { Chart } from "../page/chart";
import { DataTable } from "../page/data-table";
import { ChartCard } from "./card";
import { callsPlot, latencyPlot, type TimedTool } from "./plots";

const TOOLS_CHARTED = 10;
const [NAME, CALLS, ERRORS, SUCCESS, MEAN, WORST] = TOOL_COLUMNS;

const isTimed = (tool: ToolRow): tool is TimedTool => tool.meanMs !== undefined && tool.worstMs !== undefined;

const Legend = ({ toolCount, children }: { toolCount: number; children: ComponentChildren }) => (
  <p class="legend muted">
    {children}
    {toolCount > TOOLS_CHARTED && <span class="more">{formatCount(toolCount - TOOLS_CHARTED)} more in the table</span>}
  </p>
);

const CallsCard = ({ tools }: { tools: readonly ToolRow[] }) => (
  <ChartCard
    title="Calls by tool"
    table={<DataTable label="Calls by tool" rows={tools} columns={[NAME, CALLS, ERRORS, SUCCESS]} />}
  >
    <Legend toolCount={tools.length}>
      <span class="key">Calls</span>
      <span class="key errors">Errors</span>
    </Legend>
    <Chart
      label="Calls and errors of the most used tools"
      options={(width) => callsPlot(tools.slice(0, TOOLS_CHARTED), width)}
    />
  </ChartCard>
);

const LatencyCard = ({ tools }: { tools: readonly TimedTool[] }) => (
  <ChartCard
    title="Latency by tool"
    note="From a call to its result, with any wait for your approval."
    table={<DataTable label="Latency by tool" rows={tools} columns={[NAME, MEAN, WORST]} />}
  >
    <Legend toolCount={tools.length}>
      <span class="key mean">Mean</span>
      <span class="key worst">Worst</span>
    </Legend>
    <Chart
      label="Mean and worst latency of the most used tools, on a logarithmic scale"
      options={(width) => latencyPlot(tools.slice(0, TOOLS_CHARTED), width)}
    />
  </ChartCard>
);

export function ToolCards({ tools }: { tools: readonly ToolRow[] }) {
  const timed = tools.filter(isTimed);
  return (
    <div class="pair">
      <CallsCard tools={tools} />
      {timed.length > 0 && <LatencyCard tools={timed} />}
    </div>
  );
}
