import { diffArrays } from "diff";
import { splitLines } from "../model/changes";
import { withoutSpace } from "../model/text";

/** Git cuts a commit's time to the second, so the commit may have been made up to this much later. */
export const CLOCK_MS = 1000;
/** A diff costs the square of the changed lines. Past this many, the changed part gets no commit times. */
const MOST_CHANGED_LINES = 400;

/** For each line of a text, the committed line that it still is. */
export function committedLinesIn<Line extends { text: string }>(
  text: string,
  committed: readonly Line[],
): (Line | undefined)[] {
  if (committed.length === 0) return [];
  const before = committed.map((line) => line.text);
  const after = splitLines(text);
  const isSame = (a = "", b = "") => a === b || withoutSpace(a) === withoutSpace(b);
  // Equal lines at both ends are matched without the diff, so they keep their times even if it is given up.
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && isSame(before[head], after[head])) head++;
  while (head + tail < shorter && isSame(before.at(-1 - tail), after.at(-1 - tail))) tail++;

  const matches = after.map((): Line | undefined => undefined);
  const keep = (from: number, to: number, count: number) => {
    for (let k = 0; k < count; k++) matches[to + k] = committed[from + k];
  };
  keep(0, 0, head);
  keep(before.length - tail, after.length - tail, tail);
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail).map(withoutSpace);
  const parts = diffArrays(middle(before), middle(after), { maxEditLength: MOST_CHANGED_LINES }) ?? [];
  let from = head;
  let to = head;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) keep(from, to, count);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return matches;
}
