// Shortens texts and diffs to what a page can hold, without hiding what the reader is looking for.
import type { Hunk } from "../changes";
import { clip, withoutEscapes } from "../text";
import { hasMatch, matchesIn, MOST_MATCHES, type Span } from "./find";

export interface Room {
  characters: number;
  lines: number;
  /** Its matches are kept, beyond the room. */
  wanted?: RegExp;
}

export interface ShownText {
  /** Its beginning. */
  text: string;
  /** Characters that were left out, in all. */
  omitted: number;
  /** The further parts that were kept, each with the number of characters left out before it. */
  later?: { gap: number; text: string }[];
}

const SHARE_OF_END = 0.25;
const AROUND_MATCH = 120;
const LONGEST_DIFF_LINE = 2000;

/** Moves a cut out of a surrogate pair. */
const boundary = (text: string, at: number) => (/[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at);

/** `split` takes a limit of Infinity for zero. */
const lengthOfStart = (text: string, characters: number, lines: number) =>
  text.slice(0, characters).split("\n", Math.min(lines, text.length)).join("\n").length;

const lengthOfEnd = (text: string, characters: number, lines: number) =>
  text.slice(-characters).split("\n").slice(-lines).join("\n").length;

/** A match with some of its surroundings, in whole lines where they are short. */
function around(text: string, [start, end]: Span): Span {
  const before = text.slice(Math.max(0, start - AROUND_MATCH), start).replace(/^.*\n/, "");
  const after = text.slice(end, end + AROUND_MATCH).replace(/\n.*$/, "");
  return [start - before.length, end + after.length];
}

/** Keeps the beginning, for a row that can be unfolded. */
export function cutEnd(whole: string, { characters, lines }: Room): ShownText {
  const text = whole.slice(0, boundary(whole, lengthOfStart(whole, characters, lines)));
  return { text, omitted: whole.trimEnd().length > text.length ? whole.length - text.length : 0 };
}

/** Keeps both ends, since a command says how it went at the end. */
export function cutMiddle(recorded: string, room: Room): ShownText {
  const whole = withoutEscapes(recorded);
  if (cutEnd(whole, room).omitted === 0) return { text: whole, omitted: 0 };
  const endCharacters = Math.ceil(room.characters * SHARE_OF_END);
  const endLines = Math.ceil(Math.min(room.lines, whole.length) * SHARE_OF_END);
  const spans: Span[] = [
    [0, lengthOfStart(whole, room.characters - endCharacters, room.lines - endLines)],
    ...matchesIn(whole, room.wanted).map((match) => around(whole, match)),
    [whole.length - lengthOfEnd(whole, endCharacters, endLines), whole.length],
  ];

  const kept: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = kept.at(-1);
    if (last && start <= last[1] + 1) last[1] = Math.max(last[1], boundary(whole, end));
    else kept.push([boundary(whole, start), boundary(whole, end)]);
  }
  const [first, ...later] = kept.map(([start, end], i) => ({
    gap: start - (kept[i - 1]?.[1] ?? 0),
    text: whole.slice(start, end),
  }));
  return { text: first?.text ?? "", omitted: later.reduce((sum, { gap }) => sum + gap, 0), later };
}

export const partsOf = ({ text, later = [] }: ShownText): string[] => [text, ...later.map((part) => part.text)];

function cutLine(line: string, wanted: RegExp | undefined): string {
  if (line.length <= LONGEST_DIFF_LINE || !hasMatch(line, wanted)) return clip(line, LONGEST_DIFF_LINE);
  return partsOf(cutMiddle(line, { characters: LONGEST_DIFF_LINE, lines: Infinity, wanted })).join("…");
}

/** Keeps the first lines. Beyond the room, the lines that are wanted make hunks of their own. */
export function cutHunks(hunks: readonly Hunk[], { characters, lines, wanted }: Room): Hunk[] {
  const left = { characters, lines, matches: MOST_MATCHES };
  function keeps(line: string): boolean {
    if (left.lines <= 0 || left.characters <= 0) return hasMatch(line.slice(1), wanted) && left.matches-- > 0;
    left.lines--;
    left.characters -= Math.min(line.length, LONGEST_DIFF_LINE);
    return true;
  }

  const kept: Hunk[] = [];
  for (const hunk of hunks) {
    let stretch: string[] | undefined;
    let { newStart } = hunk;
    for (const line of hunk.lines) {
      if (keeps(line)) {
        if (!stretch) kept.push({ ...hunk, newStart, lines: (stretch = []) });
        stretch.push(cutLine(line, wanted));
      } else {
        stretch = undefined;
      }
      if (newStart !== undefined && /^[ +]/.test(line)) newStart++;
    }
  }
  return kept;
}
