// What the person asked for that led to a change set.
import type { Ask } from "../../model/change-set";
import { entryOf, groupBy, sumOf } from "../../model/collections";
import type { AccessRow } from "../../store/accesses";
import type { Context } from "../context";
import { EditReasons } from "../why/edit-reasons";

/** A long prompt is quoted with another passage for each edit, but always with the same opening. */
const OPENING = 80;

const sizeOf = ({ added, removed }: AccessRow) => Math.max(1, added + removed);

/** After the task, a line that points at nothing is one like "try again". */
const tellingLines = (ask = "") => ask.split("\n").filter((line, at) => line && (at === 0 || line.includes(" → ")));

/** In time order, as `edits` are. Each turn is read once, for its largest edit. */
export function asksOf(context: Context, edits: readonly AccessRow[]): Ask[] {
  const { index, catalog } = context;
  const reasons = new EditReasons(context);
  const asks = new Map<string, Ask>();
  for (const turn of groupBy(edits, (row) => `${row.session} ${index.accesses.reasonFor(row)?.eventId}`).values()) {
    const largest = turn.reduce((best, row) => (sizeOf(row) > sizeOf(best) ? row : best));
    const change = index.accesses.changesOf([largest]).get(largest.id);
    const sessionId = catalog.at(largest.session)?.session.id;
    if (!change || sessionId === undefined) continue;
    for (const text of tellingLines(reasons.of(largest, change).ask)) {
      entryOf(asks, text.slice(0, OPENING), () => ({ sessionId, text, lines: 0 })).lines += sumOf(turn, sizeOf);
    }
  }
  return [...asks.values()];
}
