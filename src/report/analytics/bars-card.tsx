import { formatCount } from "../format";
import { lines } from "../joined";
import { type DataColumn, DataTable } from "../page/data-table";
import { Marks } from "../page/marks";
import type { Action } from "./analytics-report";
import { type CardProps, ChartCard } from "./card";
import { Link } from "./links";

const MOST_BARS = 8;
/** A longer name may be cut in a table, so it has a tooltip. */
const LONG_NAME = 50;

type Tone = "main" | "soft" | "faint" | "danger";

interface Rows<Row> {
  rows: readonly Row[];
  /** The heading of the rows' names. */
  noun: string;
  name: (row: Row) => string;
  action: (row: Row) => Action;
  /** The table's figures, and the tooltip's. */
  columns: readonly (DataColumn<Row> & { cell: (row: Row) => string | undefined })[];
}

interface BarsCardProps<Row> extends Rows<Row>, Omit<CardProps, "children"> {
  /** A bar's parts, from the left. Those with a label are in the legend. */
  parts: readonly { tone: Tone; label?: string; size: (row: Row) => number }[];
  /** Beside the bar. */
  text: (row: Row) => string;
  /** Too long a name loses its start, not its end. */
  isPath?: boolean;
}

export function LinkedTable<Row>({ label, rows, noun, name, action, columns }: Rows<Row> & { label: string }) {
  const link = (row: Row) => (
    <Link action={action(row)} tip={name(row).length > LONG_NAME ? name(row) : undefined}>
      {name(row)}
    </Link>
  );
  return <DataTable label={label} rows={rows} columns={[{ heading: noun, cell: link }, ...columns]} />;
}

export function tipOf<Row>({ name, columns }: Pick<Rows<Row>, "name" | "columns">, row: Row): string {
  const figures = columns.map(({ heading, cell }) => [heading, cell(row) as string | undefined] as const);
  return lines(name(row), ...figures.map(([heading, figure]) => figure && `${heading}: ${figure}`));
}

/** The first rows as bars, or all of them as a table. */
export function BarsCard<Row>(props: BarsCardProps<Row>) {
  const { title, note, controls, rows, name, action, parts, text } = props;
  if (rows.length === 0) return null;
  const shown = rows.slice(0, MOST_BARS);
  const longest = Math.max(...shown.map((row) => parts.reduce((sum, { size }) => sum + size(row), 0))) || 1;
  const keys = parts.filter(({ label }) => label);
  const hidden = rows.length - shown.length;
  return (
    <ChartCard title={title} note={note} controls={controls} table={<LinkedTable {...props} label={title} />}>
      <Marks class="bars" label={title}>
        {shown.map((row, index) => (
          <Link class="bar" action={action(row)} tip={tipOf(props, row)} tabIndex={index === 0 ? 0 : -1}>
            <span class={props.isPath ? "name path" : "name"}>
              <bdi>{name(row)}</bdi>
            </span>
            <span class="track">
              {parts.map(
                ({ tone, size }) =>
                  size(row) > 0 && <span class={tone} style={{ width: `${(100 * size(row)) / longest}%` }} />,
              )}
            </span>
            <span class="value muted">{text(row)}</span>
          </Link>
        ))}
      </Marks>
      {keys.length + hidden > 0 && (
        <p class="legend muted">
          {keys.map(({ tone, label }) => (
            <span class={`key ${tone}`}>{label}</span>
          ))}
          {hidden > 0 && <span class="more">{formatCount(hidden)} more in the table</span>}
        </p>
      )}
    </ChartCard>
  );
}
