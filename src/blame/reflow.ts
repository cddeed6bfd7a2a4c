// A formatter wraps and joins lines, and changes their quotes and semicolons. That changes no author, so the draft gets
// the hunk's spelling back.
import { entryOf } from "../model/collections";
import { NOT_FOUND } from "./align";
import { type HunkLine, newSideOf } from "./edits";
import { type Content, type DraftLine, type Line, replaceLines } from "./lines";
import { sameCodeAt, spellingOf, type Spellings } from "./spelling";

// Limits on work.
/** How many lines above a found one a wrapped statement is looked for. */
const MOST_LINES_ABOVE = 12;
/** An opening that more lines have than this is not looked up. */
const MOST_ALIKE = 16;

/** So many letters and digits tell most statements of a file apart, and most statements have as many. */
const OPENING_LETTERS = 12;

/** The first letters and digits from a line on. No formatter changes them, wherever it breaks the lines. */
function openingAt(lines: readonly Line[], index: number): string {
  let opening = "";
  for (let at = index; at < index + OPENING_LETTERS && opening.length < OPENING_LETTERS; at++) {
    const content = lines[at]?.content;
    if (content)
      opening += content.letters ??= content.text.slice(0, 4 * OPENING_LETTERS).replace(/[!-/:-@[-`{-~]+/g, "");
    if (opening === "") break;
  }
  return opening.slice(0, OPENING_LETTERS);
}

function spellingsOf(lines: readonly Line[]): Spellings {
  return (index) => {
    const content = lines[index]?.content;
    return content && (content.spelling ??= spellingOf(content.text));
  };
}

/** The draft's lines from `start` to `end` are the same code as these `lines` of the hunk. */
interface Reformatted {
  start: number;
  end: number;
  lines: Line[];
}

/** Compares the lines of a hunk that were not found with the lines of the draft that are still free. */
class Comparison {
  readonly reformatted: Reformatted[] = [];
  private readonly inHunk: Spellings;
  private readonly inDraft: Spellings;
  private readonly taken: Set<number>;

  constructor(
    private readonly draft: readonly Line[],
    private readonly hunk: readonly Line[],
    private readonly positions: readonly number[],
    /** What the hunk removed. Where the draft has that, the edit was undone. */
    private readonly removed: ReadonlySet<Content>,
  ) {
    this.inHunk = spellingsOf(hunk);
    this.inDraft = spellingsOf(draft);
    this.taken = new Set(positions);
  }

  /** Follows both sides down for as long as they are the same code. */
  downFrom(line: number, start: number): void {
    for (let i = line, at = start; this.positions[i] === NOT_FOUND && !this.taken.has(at);) {
      const counts = sameCodeAt(this.inHunk, i, this.inDraft, at);
      if (!counts) return;
      this.note(i, at, counts);
      i += counts[0];
      at += counts[1];
    }
  }

  /** Follows both sides up, from above a line that was found. */
  upFrom(line: number, position: number): void {
    let next: [number, number] | undefined = [line, position];
    while (next && this.positions[next[0] - 1] === NOT_FOUND && !this.taken.has(next[1] - 1)) {
      next = this.statementBefore(...next);
    }
  }

  private statementBefore(line: number, position: number): [number, number] | undefined {
    for (let i = line - 1; i >= line - MOST_LINES_ABOVE && this.positions[i] === NOT_FOUND; i--) {
      // Either side was wrapped, so the other has few lines.
      const reach = i === line - 1 ? MOST_LINES_ABOVE : 2;
      for (let at = position - 1; at >= position - reach; at--) {
        const counts = sameCodeAt(this.inHunk, i, this.inDraft, at);
        if (!counts || i + counts[0] !== line || at + counts[1] !== position) continue;
        this.note(i, at, counts);
        return [i, at];
      }
    }
    return undefined;
  }

  private note(line: number, start: number, [hunkCount, draftCount]: [number, number]): void {
    const end = start + draftCount;
    const lines = this.hunk.slice(line, line + hunkCount);
    const today = this.draft.slice(start, end);
    for (let at = start; at < end; at++) this.taken.add(at);
    const isEqual = lines.length === today.length && lines.every(({ content }, i) => content === today[i]?.content);
    const isOldSide = today.every(({ content }) => this.removed.has(content));
    if (!isEqual && !isOldSide) this.reformatted.push({ start, end, lines });
  }
}

function respelled(draft: readonly DraftLine[], reformatted: Reformatted[]): DraftLine[] {
  const result: DraftLine[] = [];
  let next = 0;
  for (const { start, end, lines } of reformatted.sort((a, b) => a.start - b.start)) {
    if (start < next) continue;
    const replaced = draft.slice(start, end);
    const today = replaced.flatMap((line) => line.today);
    const blanks = replaced[0]?.blanksBefore ?? 0;
    const restored = lines.map(({ content }, i) => ({ content, blanksBefore: i === 0 ? blanks : 0, today }));
    replaceLines(result, result.length, result.length, [...draft.slice(next, start), ...restored]);
    next = end;
  }
  return result.concat(draft.slice(next));
}

/** Most hunks look up a few lines, for which a search is quicker than a map of the whole draft. */
const MOST_SEARCHES = 50;

function indexerOf(draft: readonly Line[]): (line: Line) => number {
  let searches = 0;
  let indexes: Map<Line, number> | undefined;
  return (line) => {
    if (++searches <= MOST_SEARCHES) return draft.indexOf(line);
    return (indexes ??= new Map(draft.map((each, index) => [each, index]))).get(line) ?? -1;
  };
}

export class Reflow {
  /** Today's lines. A statement is found by its opening even if a formatter left no line of its hunk as it was. */
  private readonly byOpening = new Map<string, DraftLine[]>();

  constructor(today: readonly DraftLine[]) {
    today.forEach((line, at) => entryOf(this.byOpening, openingAt(today, at), () => []).push(line));
  }

  /**
   * A copy of the draft with the hunk's spelling, if that differs anywhere. `positions` says where each line of the
   * hunk's new side was found.
   */
  of(draft: readonly DraftLine[], lines: readonly HunkLine[], positions: readonly number[]): DraftLine[] | undefined {
    if (!positions.includes(NOT_FOUND)) return undefined;
    const hunk = newSideOf(lines);
    const removed = new Set(lines.filter(({ mark }) => mark === "-").map(({ content }) => content));
    const comparison = new Comparison(draft, hunk, positions, removed);
    positions.forEach((position, i) => {
      if (position !== NOT_FOUND) comparison.downFrom(i + 1, position + 1);
    });
    positions.forEach((position, i) => {
      if (position !== NOT_FOUND) comparison.upFrom(i, position);
    });
    const indexOf = indexerOf(draft);
    hunk.forEach(({ content }, i) => {
      const alike = positions[i] === NOT_FOUND ? (this.byOpening.get(openingAt(hunk, i)) ?? []) : [];
      if (alike.length > MOST_ALIKE) return;
      for (const line of alike) {
        if (!mayBeRespelled(content, line.content)) continue;
        const at = indexOf(line);
        if (at >= 0) comparison.downFrom(i, at);
      }
    });
    return comparison.reformatted.length > 0 ? respelled(draft, comparison.reformatted) : undefined;
  }
}

/** Whether two different lines may begin the same statement. */
function mayBeRespelled(a: Content, b: Content): boolean {
  const x = a.letters ?? "";
  const y = b.letters ?? "";
  const shared = Math.min(x.length, y.length);
  return a !== b && shared > 0 && x.slice(0, shared) === y.slice(0, shared);
}
