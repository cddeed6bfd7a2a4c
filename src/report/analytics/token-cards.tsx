import type { Analytics } from "../../model/analytics";
import { estimatedTokenRows, tokenRows, type TokenRow } from "../analytics-figures";
import { formatCount } from "../format";
import { Chart } from "../page/chart";
import { DataTable, type DataColumn } from "../page/data-table";
import { ChartCard } from "./card";
import { tokensPlot } from "./plots";

const COLUMNS: DataColumn<TokenRow>[] = [
  { heading: "Kind", cell: ({ label }) => label },
  { heading: "Tokens", cell: ({ count }) => formatCount(count), align: "right" },
];

const TokenCard = ({ title, note, rows }: { title: string; note: string; rows: readonly TokenRow[] }) => (
  <ChartCard title={title} note={note} table={<DataTable label={title} rows={rows} columns={COLUMNS} />}>
    <Chart label={`${title} by kind`} options={(width) => tokensPlot(rows, width)} />
  </ChartCard>
);

export function TokenCards({ analytics }: { analytics: Analytics }) {
  const reported = tokenRows(analytics.tokens);
  return (
    <div class="pair">
      {reported.length > 0 && (
        <TokenCard
          title="Reported tokens"
          note="As the agent recorded them. Input excludes the cache."
          rows={reported}
        />
      )}
      <TokenCard
        title="Estimated tokens"
        note="Characters divided by four. Input is prompts and calls; output is replies and the tools' results."
        rows={estimatedTokenRows(analytics)}
      />
    </div>
  );
}
