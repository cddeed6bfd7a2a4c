// A formatter wraps and joins lines. That changes no author, so the draft gets the hunk's line breaks back.
import { type DraftLine, type Line, replaceLines } from "./draft";

/** Wrapping adds and drops trailing commas. */
const flowing = ({ word }: Line) => word.text.replaceAll(",", "");
const MOST_WRAPPED_LINES = 40;

interface Side {
  lines: readonly Line[];
  next: number;
  count: number;
  text: string;
}

/** How many lines of each side, from these on in this direction, spell the same text. */
function sameText(hunk: readonly Line[], draft: readonly Line[], from: number, at: number, step: 1 | -1) {
  const ours: Side = { lines: hunk, next: from, count: 0, text: "" };
  const theirs: Side = { lines: draft, next: at, count: 0, text: "" };
  for (let taken = 0; taken < MOST_WRAPPED_LINES; taken++) {
    const [shorter, longer] = ours.text.length <= theirs.text.length ? [ours, theirs] : [theirs, ours];
    const line = shorter.lines[shorter.next + step * shorter.count++];
    if (!line) return undefined;
    shorter.text = step === 1 ? shorter.text + flowing(line) : flowing(line) + shorter.text;
    if (shorter.text === longer.text) return ours.count === 1 && theirs.count === 1 ? undefined : { ours, theirs };
    const agree = (a: string, b: string) => (step === 1 ? a.startsWith(b) : a.endsWith(b));
    if (!agree(shorter.text, longer.text) && !agree(longer.text, shorter.text)) return undefined;
  }
  return undefined;
}

/** Mends the places beside lines that were found. Returns whether it changed the draft. */
export function reflow(draft: DraftLine[], hunk: readonly Line[], positions: readonly number[]): boolean {
  const mends: { start: number; end: number; lines: Line[] }[] = [];
  positions.forEach((position, i) => {
    for (const step of [-1, 1] as const) {
      if (position < 0 || positions[i + step] !== -1) continue;
      const same = sameText(hunk, draft, i + step, position + step, step);
      if (!same || same.theirs.count === 0) continue;
      const first = ({ next, count }: Side) => (step === 1 ? next : next - count + 1);
      const [from, start] = [first(same.ours), first(same.theirs)];
      mends.push({ start, end: start + same.theirs.count, lines: hunk.slice(from, from + same.ours.count) });
    }
  });
  let limit = draft.length;
  for (const { start, end, lines } of mends.sort((a, b) => b.start - a.start)) {
    if (end > limit) continue;
    limit = start;
    const today = draft.slice(start, end).flatMap((line) => line.today);
    const blanks = draft[start]?.blanksBefore ?? 0;
    replaceLines(
      draft,
      start,
      end,
      lines.map(({ word }, i) => ({ word, today, blanksBefore: i === 0 ? blanks : 0 })),
    );
  }
  return mends.length > 0;
}
