import type { Survival } from "../../model/analytics/insights";
import { lostLines, mostLostFirst } from "../../model/analytics/survival";
import { FOLDER_COLUMNS, LASTED_COLUMNS, leftOutNote, sliceName, whyUntraced } from "../analytics-figures";
import { lineCostText } from "../cost-wording";
import { formatCount, formatPercent, plural } from "../format";
import { paragraphs } from "../joined";
import { type Column, formatFields, formatTable } from "./table";

const MOST_ROWS = 10;
const METHOD = `Blank lines, and lines that their own session took back, are not counted. Nor are ignored, binary and
generated files. A line lasted if blame still gives it to its session.`;

function topRows<Row>(rows: readonly Row[], columns: Column<Row>[], width: number): string | undefined {
  const more = rows.length > MOST_ROWS ? `\nand ${formatCount(rows.length - MOST_ROWS)} more` : "";
  return rows.length > 0 ? formatTable(rows.slice(0, MOST_ROWS), columns, width) + more : undefined;
}

const lastedTable = (heading: string, rows: Survival["bySession"], width: number) =>
  topRows(rows, [{ heading, cell: sliceName, cut: "end" }, ...LASTED_COLUMNS], width);

export function survivalText(survival: Survival, width = Infinity): string {
  const { written, surviving, notOnThisBranch, agentLines, lines } = survival;
  if (written + notOnThisBranch === 0) {
    return (
      whyUntraced(survival) ?? paragraphs("These sessions wrote no lines in this working tree.", leftOutNote(survival))
    );
  }
  const lineCost = lineCostText(survival);
  const losers = survival.bySession.filter((row) => lostLines(row) > 0).sort(mostLostFirst);
  const outOf = (part: number, whole: number) =>
    whole > 0 ? `${formatPercent(part / whole)} (${formatCount(part)} of ${plural(whole, "line")})` : undefined;

  return paragraphs(
    formatFields([
      ["Still in the working tree", outOf(surviving, written)],
      ["Not on this branch", notOnThisBranch > 0 ? plural(notOnThisBranch, "line") : undefined],
      [
        "Cost per surviving line",
        lineCost && survival.usesRecordedCost ? `${lineCost} (with costs that agents recorded)` : lineCost,
      ],
      ["Written by agents", outOf(agentLines, lines)],
    ]),
    leftOutNote(survival),
    lastedTable("Agent", survival.byAgent, width),
    lastedTable("Model", survival.byModel, width),
    lastedTable("Session", survival.bySession, width),
    survival.bySession.length > MOST_ROWS && lastedTable("Session that lost most", losers, width),
    topRows(
      survival.byFolder,
      [{ heading: "Folder", cell: ({ label }) => label, cut: "start" }, ...FOLDER_COLUMNS],
      width,
    ),
    METHOD,
  );
}
