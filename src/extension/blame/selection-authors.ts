import { type FileBlame, linesIn, rangesWithin } from "../../model/blame";
import { groupBy } from "../../model/collections";
import { formatCount, plural } from "../../report/format";
import { dotted } from "../../report/joined";
import { pickText, reasonText, withoutIcons } from "../rows/wording";
import { whoAndWhen } from "./blame-text";
import { lastLineOf, type TextChange } from "./line-ranges";

/** A longer one would push the count out of the list. */
const TITLE_LENGTH = 42;

/** Counted from 1, in order, each line once. */
function selectedLines(selections: readonly TextChange["range"][]): { start: number; end: number }[] {
  let covered = 0;
  return selections
    .toSorted((a, b) => a.start.line - b.start.line)
    .flatMap((selection) => {
      const last = lastLineOf(selection);
      const span = { start: Math.max(selection.start.line, covered) + 1, end: last };
      covered = Math.max(covered, last);
      return span.start <= span.end ? span : [];
    });
}

/** The sessions that wrote the selected lines, most lines first, each with the edit that wrote most of them. */
export function selectionAuthors(blame: FileBlame, selections: readonly TextChange["range"][], now: number) {
  const spans = selectedLines(selections);
  const ranges = spans.flatMap(({ start, end }) => rangesWithin(blame.ranges, start, end));
  const bySession = groupBy(ranges, ({ sessionId }) => sessionId);
  const items = blame.sessions.flatMap((session) => {
    const own = bySession.get(session.id) ?? [];
    const [edit] = [...groupBy(own, ({ eventId }) => eventId).values()].sort((a, b) => linesIn(b) - linesIn(a));
    if (!edit) return [];
    const [range] = edit;
    const lines = linesIn(own);
    return {
      label: pickText(session.title, TITLE_LENGTH),
      description: dotted(plural(lines, "line"), whoAndWhen({ range, session }, now)),
      detail: withoutIcons(reasonText(range)),
      range,
      lines,
    };
  });
  return {
    items: items.sort((a, b) => b.lines - a.lines),
    isClaimed: spans.some(({ start, end }) => rangesWithin(blame.claims ?? [], start, end).length > 0),
    summary: `Sessions wrote ${formatCount(linesIn(ranges))} of ${plural(linesIn(spans), "selected line")}`,
  };
}
