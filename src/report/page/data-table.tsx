import type { ComponentChildren } from "preact";

export interface DataColumn<Row> {
  heading: string;
  cell: (row: Row) => ComponentChildren;
  align?: "right";
}

interface DataTableProps<Row> {
  label: string;
  rows: readonly Row[];
  /** The first one names its row. */
  columns: readonly DataColumn<Row>[];
}

export function DataTable<Row>({ label, rows, columns }: DataTableProps<Row>) {
  // The table's box can take the focus, so that the keyboard can scroll it.
  return (
    <div class="table" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ heading, align }) => (
              <th scope="col" class={align}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map(({ cell, align }, index) =>
                index === 0 ? <th scope="row">{cell(row)}</th> : <td class={align}>{cell(row) ?? "–"}</td>,
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
