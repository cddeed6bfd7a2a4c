// Which edit removed each line that a diff lacks on its new side.
import type { Hunk } from "../model/changes";
import { entryOf, groupBy, sumOf } from "../model/collections";
import { withoutSpace } from "../model/text";
import type { Edit } from "./edits";
import { DISTINCTIVE_REMOVAL, distinctivenessOf } from "./weights";

export interface DiffLine {
  /** From 1, on its own side. */
  number: number;
  text: string;
  /** Its text without white space. */
  content: string;
}

/** Changed lines with no unchanged one between them. */
export interface DiffBlock {
  /** The number of the line at which it stands on the new side. */
  line: number;
  added: DiffLine[];
  removed: DiffLine[];
  /** The unchanged lines just above and below it, without white space, where the hunk shows them. */
  above?: string;
  below?: string;
}

export function diffBlocksOf(hunks: readonly Hunk[]): DiffBlock[] {
  const blocks: DiffBlock[] = [];
  for (const { oldStart = 1, newStart = 1, lines } of hunks) {
    let oldNumber = oldStart;
    let newNumber = newStart;
    let block: DiffBlock | undefined;
    let above: string | undefined;
    for (const line of lines) {
      if (line.startsWith(" ")) {
        above = withoutSpace(line);
        if (block) block.below = above;
        block = undefined;
        oldNumber++;
        newNumber++;
      }
      if (!/^[+-]/.test(line)) continue;
      if (!block) {
        block = { line: Math.max(1, newNumber), added: [], removed: [], above };
        blocks.push(block);
      }
      const text = line.slice(1);
      const content = withoutSpace(text);
      if (line.startsWith("+")) block.added.push({ number: newNumber++, text, content });
      else block.removed.push({ number: oldNumber++, text, content });
    }
  }
  return blocks;
}

export interface RemovalEvidence<E> {
  /** Whether the edit came after the old side's line of this number was committed. */
  cameAfter: (edit: E, line: number) => boolean;
  /** Whether the old side cannot hold the edit yet. */
  isNew: (edit: E) => boolean;
  /** The old side's line of this number, without white space. */
  oldLine: (line: number) => string | undefined;
  /** Who added the new side's line of this number, unless the old side has it too. */
  authorOf: (line: number) => E | undefined;
}

/** The lines that one block of an edit removed. */
interface Removal<E> {
  edit: E;
  /** Higher for a later one. */
  order: number;
  block: DiffBlock;
  /** By content, those that no line of the diff has been matched with yet. */
  unmatched: Map<string, DiffLine[]>;
}

const byContent = (lines: readonly DiffLine[]) => groupBy(lines, ({ content }) => content);

class Removers<E extends Edit> {
  /** By the number of the removed line. */
  readonly found = new Map<number, E>();
  private readonly removalsByContent = new Map<string, Removal<E>[]>();
  /** For each edit, the old texts that it names and that may be only a part of a line. */
  private readonly fragments = new Map<E, string[]>();

  constructor(
    edits: readonly E[],
    private readonly evidence: RemovalEvidence<E>,
  ) {
    let order = 0;
    for (const edit of edits) {
      const fragments = (edit.substitutions ?? []).map(({ oldText }) => withoutSpace(oldText));
      this.fragments.set(edit, fragments);
      for (const block of diffBlocksOf(edit.hunks)) {
        const removal = { edit, order: order++, block, unmatched: byContent(block.removed) };
        for (const content of removal.unmatched.keys()) {
          entryOf(this.removalsByContent, content, () => []).push(removal);
          if (edit.isPartial ?? edit.kind === "overwrite") fragments.push(content);
        }
      }
    }
  }

  /** Credits the edits that show these lines being removed. `writers` added lines in their place, `adders` anywhere. */
  matchShownLines(removed: readonly DiffLine[], writers: ReadonlySet<E>, adders: ReadonlySet<E>): void {
    const { isNew } = this.evidence;
    const wanted = byContent(removed);
    const candidates = new Set([...wanted.keys()].flatMap((content) => this.removalsByContent.get(content) ?? []));
    for (const { edit, block, unmatched } of [...candidates].sort((a, b) => b.order - a.order)) {
      // An older edit may be committed already, and have removed another line like this one.
      const isPending = isNew(edit) || this.standsAmong(removed, block);
      if (!isPending && !adders.has(edit)) continue;
      // Its new lines stand in the place of these, so it came after them even if git's clock is ahead.
      const isOpen = (line: DiffLine) =>
        isPending && writers.has(edit) ? !this.found.has(line.number) : this.mayHaveRemoved(edit, line);
      const matched = [...unmatched].flatMap(([content, { length }]) =>
        (wanted.get(content) ?? []).filter(isOpen).slice(0, length),
      );
      const isDistinctive = sumOf(matched, ({ content }) => distinctivenessOf(content)) >= DISTINCTIVE_REMOVAL;
      const isWhole = matched.length === block.removed.length && isPending;
      if (!isDistinctive && !isWhole && !writers.has(edit)) continue;
      // An edit removes a line once, however many like it are gone.
      for (const { number, content } of matched) {
        this.found.set(number, edit);
        unmatched.get(content)?.pop();
      }
    }
  }

  /** Credits an edit whose new text stands in these lines' place, and which shows only a part of them, or nothing. */
  matchReplacedLines(removed: readonly DiffLine[], writer: E): void {
    const fragments = this.fragments.get(writer) ?? [];
    const showsNothing = writer.kind === "overwrite" && fragments.length === 0;
    const showsPartOf = ({ content }: DiffLine) => fragments.some((part) => part !== "" && content.includes(part));
    for (const line of removed) {
      if (this.mayHaveRemoved(writer, line) && (showsNothing || showsPartOf(line))) this.found.set(line.number, writer);
    }
  }

  /** Whether the old side still has what an edit's block removed, among these lines and between the same neighbours. */
  private standsAmong(lines: readonly DiffLine[], { above, removed, below }: DiffBlock): boolean {
    const stretch = [above, ...removed.map(({ content }) => content), below];
    // Without neighbours on record, only several lines together tell their place.
    if (stretch.filter(Boolean).length < 2) return false;
    const standsAt = (first: number) =>
      stretch.every((content, i) => content === undefined || content === this.evidence.oldLine(first + i));
    // A diff may slide a block along equal lines, so the edit's first line need not be among the diff's.
    const first = lines[0]?.number ?? 0;
    const last = lines.at(-1)?.number ?? 0;
    for (let at = first - removed.length; at < last; at++) if (standsAt(at)) return true;
    return false;
  }

  private mayHaveRemoved(edit: E, { number }: DiffLine): boolean {
    return !this.found.has(number) && this.evidence.cameAfter(edit, number);
  }
}

/** By the number of the removed line. `edits` are oldest first, and the newest that fits wins. */
export function removersOf<E extends Edit>(
  blocks: readonly DiffBlock[],
  edits: readonly E[],
  evidence: RemovalEvidence<E>,
): Map<number, E> {
  const authorsOf = ({ added }: DiffBlock) => added.flatMap(({ number }) => evidence.authorOf(number) ?? []);
  const adders = new Set(blocks.flatMap(authorsOf));
  const removers = new Removers(edits, evidence);
  for (const block of blocks) {
    const writers = new Set(authorsOf(block));
    removers.matchShownLines(block.removed, writers, adders);
    for (const writer of writers) removers.matchReplacedLines(block.removed, writer);
  }
  return removers.found;
}
