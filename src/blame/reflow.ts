// A formatter wraps and joins lines. That changes no author, so the draft gets the hunk's line breaks back.
import { NOT_FOUND } from "./align";
import { type DraftLine, type Line, replaceLines } from "./lines";

/** A limit on work: how many lines of both sides together are compared for one wrapped statement. */
const MOST_WRAPPED_LINES = 40;

const UP = -1;
const DOWN = 1;
type Direction = typeof UP | typeof DOWN;

/** Joins lines one by one into a text, from a first line on, up or down. */
class JoinedLines {
  text = "";
  count = 0;

  constructor(
    private readonly lines: readonly Line[],
    private readonly first: number,
    private readonly direction: Direction,
  ) {}

  /** The index of the topmost line joined. */
  get start(): number {
    return this.direction === DOWN ? this.first : this.first - this.count + 1;
  }

  get end(): number {
    return this.start + this.count;
  }

  /** Returns whether there was one more line. */
  joinNext(): boolean {
    const line = this.lines[this.first + this.direction * this.count];
    if (!line) return false;
    // Wrapping adds and drops trailing commas.
    const text = line.content.text.replaceAll(",", "");
    this.text = this.direction === DOWN ? this.text + text : text + this.text;
    this.count++;
    return true;
  }

  /** Whether joining more lines could make this text the other's. */
  mayBecome({ text }: JoinedLines): boolean {
    return this.direction === DOWN ? text.startsWith(this.text) : text.endsWith(this.text);
  }
}

/** Joins lines to the shorter side until both spell the same. Returns whether they do, with other line breaks. */
function joinUntilEqual(inHunk: JoinedLines, inDraft: JoinedLines): boolean {
  for (let joined = 0; joined < MOST_WRAPPED_LINES; joined++) {
    const shorter = inHunk.text.length <= inDraft.text.length ? inHunk : inDraft;
    if (!shorter.joinNext()) return false;
    if (inHunk.text === inDraft.text) return inDraft.count > 0 && (inHunk.count > 1 || inDraft.count > 1);
    if (!inHunk.mayBecome(inDraft) && !inDraft.mayBecome(inHunk)) return false;
  }
  return false;
}

/** The draft's lines from `start` to `end` spell the same as these `lines` of the hunk. */
interface Rewrapped {
  start: number;
  end: number;
  lines: Line[];
}

/** Looks only beside lines that were found, where hunk and draft are known to be in step. */
function findRewrapped(draft: readonly Line[], hunk: readonly Line[], positions: readonly number[]): Rewrapped[] {
  const rewrapped: Rewrapped[] = [];
  positions.forEach((position, i) => {
    if (position === NOT_FOUND) return;
    for (const direction of [UP, DOWN] as const) {
      if (positions[i + direction] !== NOT_FOUND) continue;
      const inHunk = new JoinedLines(hunk, i + direction, direction);
      const inDraft = new JoinedLines(draft, position + direction, direction);
      if (!joinUntilEqual(inHunk, inDraft)) continue;
      rewrapped.push({ start: inDraft.start, end: inDraft.end, lines: hunk.slice(inHunk.start, inHunk.end) });
    }
  });
  return rewrapped;
}

/** `positions` says where each line of the hunk was found. Returns whether the draft changed. */
export function reflow(draft: DraftLine[], hunk: readonly Line[], positions: readonly number[]): boolean {
  // From the bottom up, so that one replacement does not shift the next.
  const rewrapped = findRewrapped(draft, hunk, positions).sort((a, b) => b.start - a.start);
  let untouchedEnd = draft.length;
  for (const { start, end, lines } of rewrapped) {
    if (end > untouchedEnd) continue;
    untouchedEnd = start;
    const today = draft.slice(start, end).flatMap((line) => line.today);
    const blanks = draft[start]?.blanksBefore ?? 0;
    const restored = lines.map(({ content }, i) => ({ content, blanksBefore: i === 0 ? blanks : 0, today }));
    replaceLines(draft, start, end, restored);
  }
  return rewrapped.length > 0;
}
