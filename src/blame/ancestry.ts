// Follows some of today's lines back through the versions that they replaced, as `git log -L` does.
import type { HunkLine } from "./edits";
import type { DraftLine } from "./lines";
import { LIKE_ITS_FORMER_LINE } from "./weights";

/** In a block with no more removed lines than this, an added line took the place of them all, however unlike they are. */
const SMALL_BLOCK = 3;
/** A limit on work: how many of a block's removed lines are compared with each added one. */
const MOST_COMPARED = 400;

const pairsOf = (text: string) => new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2)));

/** From 0 to 1: the share of their pairs of characters that two texts have in common. */
function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const pair of a) if (b.has(pair)) shared++;
  return (2 * shared) / Math.max(1, a.size + b.size);
}

/** Changed lines with no unchanged one between them. */
function blocksOf(lines: readonly HunkLine[]): HunkLine[][] {
  const blocks: HunkLine[][] = [[]];
  for (const line of lines) {
    if (line.mark === " ") blocks.push([]);
    else blocks.at(-1)?.push(line);
  }
  return blocks;
}

/** The removed lines of a block whose place these added ones took. */
function formerLines(block: readonly HunkLine[], added: readonly HunkLine[]): HunkLine[] {
  const removed = block.filter(({ mark }) => mark === "-").slice(0, MOST_COMPARED);
  const pairs = removed.map(({ content }) => pairsOf(content.text));
  const alike = added.flatMap(({ content }) => {
    const own = pairsOf(content.text);
    const scores = pairs.map((other) => likeness(own, other));
    const best = Math.max(LIKE_ITS_FORMER_LINE, ...scores);
    return removed[scores.indexOf(best)] ?? [];
  });
  const isSmall = removed.length <= SMALL_BLOCK && block.length - removed.length <= SMALL_BLOCK;
  const isWhole = added.length === block.length - removed.length;
  return isWhole || (isSmall && alike.length === 0) ? removed : [...new Set(alike)];
}

/**
 * An earlier version is numbered on from the text's last line, and goes into the draft under that number. So it finds
 * its author just as today's lines do.
 */
export class Ancestry {
  /** By number, the text of each line that is followed, without white space. */
  readonly followed = new Map<number, string>();
  private next: number;

  /** `texts` are today's lines without white space. `lines` count from 0. */
  constructor(texts: readonly string[], lines: Iterable<number>) {
    for (const line of lines) if (texts[line]) this.followed.set(line, texts[line]);
    this.next = texts.length;
  }

  /** `added` has the hunk's added lines that the draft has, each with the draft's line. */
  takeBack(hunk: readonly HunkLine[], added: ReadonlyMap<HunkLine, DraftLine>): void {
    const isFollowed = (line: HunkLine) => added.get(line)?.today.some((number) => this.followed.has(number));
    for (const block of blocksOf(hunk)) {
      const followed = block.filter(isFollowed);
      if (followed.length > 0) for (const former of formerLines(block, followed)) this.follow(former);
    }
  }

  /** For a line that a substitution changed, and that has its old text again. */
  takeBackSubstitution(line: DraftLine): void {
    if (line.today.some((number) => this.followed.has(number))) this.follow(line);
  }

  private follow(line: DraftLine): void {
    this.followed.set(this.next, line.content.text);
    line.today = [...line.today, this.next++];
  }
}
