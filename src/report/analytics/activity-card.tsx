import type { DayActivity } from "../../model/analytics";
import { formatCount, formatDate, plural, startOfDay } from "../format";
import { Chart } from "../page/chart";
import { useChoice } from "../page/choice";
import { DataTable, type DataColumn } from "../page/data-table";
import { ChartCard } from "./card";
import { activityPlot } from "./plots";

const TITLE = "Activity by day";
const MEASURES = { "Tool calls": "toolCalls", Prompts: "prompts" } as const;

const COLUMNS: DataColumn<DayActivity>[] = [
  { heading: "Day", cell: ({ day }) => formatDate(startOfDay(day)) },
  { heading: "Prompts", cell: ({ prompts }) => formatCount(prompts), align: "right" },
  { heading: "Tool calls", cell: ({ toolCalls }) => formatCount(toolCalls), align: "right" },
];

export function ActivityCard({ days }: { days: readonly DayActivity[] }) {
  const [measure, measureButtons] = useChoice("Measure of activity", ["Tool calls", "Prompts"]);
  return (
    <ChartCard
      title={TITLE}
      controls={measureButtons}
      table={<DataTable label={TITLE} rows={days.toReversed()} columns={COLUMNS} />}
    >
      <Chart
        label={`${measure} on each of ${plural(days.length, "active day")}`}
        options={(width) => activityPlot(days, MEASURES[measure], width)}
      />
    </ChartCard>
  );
}
