import type { Lasted, Survival } from "../model/insights";
import { formatCount, formatLineCost, formatPercent, plural } from "./format";
import { paragraphs } from "./joined";
import { type Column, formatFields, formatTable } from "./table";

const MOST_ROWS = 10;
const METHOD = `Blank lines, and lines that their own session took back, are not counted. Nor are ignored, binary and
generated files. A line survives if blame still gives it to its session.`;

const figure = <Row>(heading: string, cell: Column<Row>["cell"]): Column<Row> => ({ heading, cell, align: "right" });
const shareOf = (part: number, whole: number) => (whole > 0 ? formatPercent(part / whole) : undefined);
const perLine = ({ costPerSurvivingLine: cost }: Lasted) => (cost === undefined ? undefined : formatLineCost(cost));

function topRows<Row>(rows: readonly Row[], columns: Column<Row>[], width: number): string | undefined {
  const more = rows.length > MOST_ROWS ? `\nand ${formatCount(rows.length - MOST_ROWS)} more` : "";
  return rows.length > 0 ? formatTable(rows.slice(0, MOST_ROWS), columns, width) + more : undefined;
}

function lastedTable(heading: string, rows: Survival["bySession"], width: number) {
  const columns: Column<Survival["bySession"][number]>[] = [
    { heading, cell: ({ label }) => label, cut: "end" },
    figure("Written", ({ written }) => formatCount(written)),
    figure("Surviving", ({ surviving }) => formatCount(surviving)),
    figure("Share", ({ surviving, written }) => shareOf(surviving, written)),
    figure("Not on this branch", ({ notOnThisBranch: lines }) => (lines > 0 ? formatCount(lines) : undefined)),
    { ...figure("Per line", perLine), optional: true },
  ];
  return topRows(rows, columns, width);
}

export function survivalText(survival: Survival, width = Infinity): string {
  const { written, surviving, notOnThisBranch, agentLines, lines } = survival;
  if (written + notOnThisBranch === 0) return "These sessions wrote no lines in this working tree.";
  const outOf = (part: number, whole: number) =>
    whole > 0 ? `${formatPercent(part / whole)} (${formatCount(part)} of ${plural(whole, "line")})` : undefined;
  const folderColumns: Column<Survival["byFolder"][number]>[] = [
    { heading: "Folder", cell: ({ label }) => label, cut: "start" },
    figure("Lines", (folder) => formatCount(folder.lines)),
    figure("By agents", (folder) => formatCount(folder.agentLines)),
    figure("Share", (folder) => shareOf(folder.agentLines, folder.lines)),
  ];
  return paragraphs(
    formatFields([
      ["Still in the working tree", outOf(surviving, written)],
      ["Not on this branch", notOnThisBranch > 0 ? plural(notOnThisBranch, "line") : undefined],
      ["Cost per surviving line", perLine(survival)],
      ["Written by agents", outOf(agentLines, lines)],
    ]),
    lastedTable("Agent", survival.byAgent, width),
    lastedTable("Model", survival.byModel, width),
    lastedTable("Session", survival.bySession, width),
    topRows(survival.byFolder, folderColumns, width),
    METHOD,
  );
}
