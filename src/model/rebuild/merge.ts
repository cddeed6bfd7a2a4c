// Line diffs that keep every byte, and the merge that takes other people's changes out of a session's.
import { structuredPatch } from "diff";
import { type Hunk, MOST_DIFFED_LINES } from "../changes";
import { linesOf } from "./apply";

const NO_NEWLINE = "\\ No newline at end of file";

const marked = (mark: string, text: string) =>
  linesOf(text).flatMap((line) => (line.endsWith("\n") ? mark + line.slice(0, -1) : [mark + line, NO_NEWLINE]));

/** A line keeps its carriage return, and one that ends the file without a newline is followed by `NO_NEWLINE`. */
export function exactHunks(before: string, after: string, context = 3): Required<Hunk>[] {
  if (before === after) return [];
  const options = { context, maxEditLength: MOST_DIFFED_LINES };
  const patch = before && after ? structuredPatch("", "", before, after, "", "", options) : undefined;
  if (!patch) return [{ oldStart: 1, newStart: 1, lines: [...marked("-", before), ...marked("+", after)] }];
  return patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines }));
}

function splicesOf(base: string, changed: string) {
  const lines = linesOf(changed);
  return exactHunks(base, changed, 0).map((hunk) => {
    const count = (mark: string) => hunk.lines.filter((line) => line.startsWith(mark)).length;
    const start = hunk.oldStart - 1;
    const from = hunk.newStart - 1;
    return { start, end: start + count("-"), text: lines.slice(from, from + count("+")).join("") };
  });
}

/** `base` with the changes of both other texts; undefined where they touch. */
export function merged(base: string, one: string, other: string): string | undefined {
  const lines = linesOf(base);
  const splices = [...splicesOf(base, one), ...splicesOf(base, other)].sort((a, b) => a.start - b.start);
  let result = "";
  let next = -1;
  for (const { start, end, text } of splices) {
    if (start <= next) return undefined;
    result += lines.slice(Math.max(0, next), start).join("") + text;
    next = end;
  }
  return result + lines.slice(Math.max(0, next)).join("");
}
