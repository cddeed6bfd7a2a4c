// Which lines of a diff are the same code on both sides, only formatted otherwise.
import type { DiffBlock, DiffLine } from "./removals";
import { sameCodeAt, spacedStringsIn, spellingOf } from "./spelling";

/** A limit on work: how many added lines are passed in search of a removed one's new form. */
const MOST_PASSED_LINES = 20;
/** In these files, indentation is a part of the code. */
const INDENTED = /\.(?:py[iw]?|ya?ml|mk|mdx?|rst|hs|elm|fsx?|nim|coffee|sass|pug|haml|slim|gd)$|(?:^|\/)\w*makefile$/i;

export interface Reformatted {
  /** For the number of each added line that is an old one in another form, the number of that. */
  added: Map<number, number>;
  /** The numbers of those old lines. */
  removed: Set<number>;
  /** The blocks in which nothing else changed, unless blank lines. */
  blocks: Set<DiffBlock>;
}

const indentOf = ([line]: readonly DiffLine[]) => /^\s*/.exec(line?.text ?? "")?.[0];

/** What white space decides, and so what lines without it do not show: where words end, and the text of strings. */
function spacingOf(lines: readonly DiffLine[]): string {
  const words = lines.flatMap(({ text }) => text.match(/[\p{L}\p{N}_]+/gu) ?? []);
  return JSON.stringify([words, lines.flatMap(({ text }) => spacedStringsIn(text))]);
}

/** The runs of removed and added lines that are the same code, in order. */
function pairsIn(removed: DiffLine[], added: DiffLine[], keepsIndent: boolean): [DiffLine[], DiffLine[]][] {
  const [before, after] = [removed, added].map((lines) => lines.map(({ content }) => spellingOf(content)));
  const pairAt = (i: number, j: number): [DiffLine[], DiffLine[]] | undefined => {
    const counts = sameCodeAt(
      (at) => before?.[at],
      i,
      (at) => after?.[at],
      j,
    );
    if (!counts) return undefined;
    const old = removed.slice(i, i + counts[0]);
    const now = added.slice(j, j + counts[1]);
    const isSame = spacingOf(old) === spacingOf(now) && (!keepsIndent || indentOf(old) === indentOf(now));
    return isSame ? [old, now] : undefined;
  };
  const pairs: [DiffLine[], DiffLine[]][] = [];
  let next = 0;
  for (let i = 0; i < removed.length; i++) {
    for (let j = next; j < Math.min(added.length, next + MOST_PASSED_LINES); j++) {
      const pair = pairAt(i, j);
      if (!pair) continue;
      pairs.push(pair);
      i += pair[0].length - 1;
      next = j + pair[1].length;
      break;
    }
  }
  return pairs;
}

export function reformattedIn(blocks: readonly DiffBlock[], fileName: string): Reformatted {
  const found: Reformatted = { added: new Map(), removed: new Set(), blocks: new Set() };
  const filled = (lines: DiffLine[]) => lines.filter(({ content }) => content !== "");
  for (const block of blocks) {
    const removed = filled(block.removed);
    const added = filled(block.added);
    for (const [old, now] of pairsIn(removed, added, INDENTED.test(fileName))) {
      for (const { number } of old) found.removed.add(number);
      for (const { number } of now) found.added.set(number, old[0]?.number ?? 0);
    }
    const isWhole =
      removed.every(({ number }) => found.removed.has(number)) && added.every(({ number }) => found.added.has(number));
    if (isWhole) found.blocks.add(block);
  }
  return found;
}
