// Takes the edits back one by one, newest first, so that each older one meets the file much as it left it.
// docs/blame.md has the method.
import { type Replacement, splitLines } from "../model/changes";
import { groupBy } from "../model/collections";
import { withoutSpace } from "../model/text";
import { align, type Alignment } from "./align";
import { Authors } from "./authors";
import { CLOCK_MS } from "./committed";
import { type DraftLine, indexOfLineNumber, replaceLines } from "./draft";
import { type Block, blockOf, type Edit, type HunkLine } from "./edits";
import { asSubstitution, completeEnds, undoSubstitution } from "./fragments";
import { reflow } from "./reflow";
import { evidenceOf, Vocabulary, type Word } from "./vocabulary";

/** An edit whose added lines are mostly missing was undone, or is on another branch, unless much of it is there. */
const PRESENT = { share: 0.3, weight: 3 };
/** A line that one hunk removes and another adds has moved, if it is this telling. */
const TELLING_LINE = 0.5;
const MOST_REFLOWS = 8;

function isPresent(news: readonly HunkLine[], { positions, weights }: Alignment): boolean {
  let [added, found] = [0, 0];
  news.forEach(({ mark }, i) => {
    if (mark !== "+") return;
    added += weights[i] ?? 0;
    if (positions[i] !== -1) found += weights[i] ?? 0;
  });
  return positions.some((position) => position >= 0) && (found >= PRESENT.share * added || found >= PRESENT.weight);
}

const removedBy = (lines: readonly HunkLine[]) =>
  groupBy(lines.filter(({ mark }) => mark === "-").reverse(), ({ word }) => word);

class Rewind {
  readonly authors = new Authors();
  private readonly draft: DraftLine[] = [];

  constructor(
    essences: readonly string[],
    private readonly vocabulary: Vocabulary,
    private readonly committedAt: readonly (number | undefined)[],
  ) {
    let blanksBefore = 0;
    essences.forEach((essence, line) => {
      if (essence !== "") this.draft.push({ word: vocabulary.wordOf(essence), blanksBefore, today: [line] });
      blanksBefore = essence === "" ? blanksBefore + 1 : 0;
    });
  }

  undo(edit: Edit, index: number, blocks: readonly Block[], isTentative: boolean): void {
    for (const change of [...(edit.substitutions ?? [])].reverse()) this.substitute(change, edit, index, true);
    const removedAnywhere = removedBy(blocks.flatMap(({ lines }) => lines));
    for (const block of [...blocks].reverse()) {
      const inline = edit.isPartial && asSubstitution(block.lines);
      if (edit.isPartial) completeEnds(block.lines, this.draft, index, this.vocabulary);
      const found = this.find(block, edit.kind === "append");
      if (!found) {
        if (inline) this.substitute(inline, edit, index, false);
        continue;
      }
      const undone = this.credit(found, edit, { edit: index, isTentative }, removedBy(block.lines), removedAnywhere);
      if (!isTentative) this.restore(block, found, undone);
    }
  }

  private substitute(change: Replacement, edit: Edit, index: number, trustsUnique: boolean): void {
    const lines = this.draft.filter((line) => this.mayHaveWritten(edit, line));
    for (const line of undoSubstitution(lines, change, index, this.vocabulary, trustsUnique)) {
      this.authors.claim(line, { edit: index, isTentative: false });
    }
  }

  /** Where the lines of a hunk's new side are, if the file has this change. */
  private find({ lines, start }: Block, isAppended: boolean): Map<HunkLine, number> | undefined {
    const { draft } = this;
    const news = lines.filter(({ mark }) => mark !== "-");
    const locate = () =>
      align(news, draft, start === undefined ? undefined : indexOfLineNumber(draft, start), isAppended);
    let alignment = locate();
    for (let n = 0; n < MOST_REFLOWS && reflow(draft, news, alignment.positions); n++) alignment = locate();
    if (!isPresent(news, alignment)) return undefined;
    const { positions } = alignment;
    return new Map(news.map((line, i) => [line, positions[i] ?? -1] as const).filter(([, at]) => at >= 0));
  }

  /** Gives the edit the lines that it wrote. Returns the places of those that were not there before it. */
  private credit(
    found: ReadonlyMap<HunkLine, number>,
    edit: Edit,
    claim: { edit: number; isTentative: boolean },
    removed: ReadonlyMap<Word, HunkLine[]>,
    removedAnywhere: ReadonlyMap<Word, HunkLine[]>,
  ): Set<number> {
    const undone = new Set<number>();
    for (const [{ mark, word, addsBlankBefore, addsBlankAfter }, at] of found) {
      const line = this.draft[at];
      if (!line) continue;
      if (mark === " " || !this.mayHaveWritten(edit, line)) {
        this.authors.predates(line);
        continue;
      }
      undone.add(at);
      // A line that the edit also removed was only indented or moved.
      const elsewhere = removedAnywhere.get(word);
      const moved = elsewhere?.length === 1 && evidenceOf(word) >= TELLING_LINE ? elsewhere[0] : undefined;
      const former = removed.get(word)?.pop() ?? moved;
      if (former?.today.length === 0) former.today = line.today;
      else this.authors.claim(line, { ...claim, addsBlankBefore, addsBlankAfter });
    }
    return undone;
  }

  /** Puts the hunk's old side in place of its new one. */
  private restore({ lines }: Block, found: ReadonlyMap<HunkLine, number>, undone: ReadonlySet<number>): void {
    const { draft } = this;
    const returning: [at: number, line: HunkLine][] = [];
    let [next = 0] = found.values();
    lines.forEach((line, i) => {
      const at = found.get(line);
      if (line.mark === "-") returning.push([next, line]);
      if (at === undefined) return;
      next = at + 1;
      const kept = draft[at];
      if (kept && line.mark === " " && i > 0) kept.blanksBefore = line.blanksBefore;
    });
    const before = groupBy(returning, ([at]) => at);
    const places = [...before.keys(), ...undone];
    if (places.length === 0) return;
    const [start, last] = [places.reduce((a, b) => Math.min(a, b)), places.reduce((a, b) => Math.max(a, b))];
    const restored: DraftLine[] = [];
    for (let at = start; at <= last; at++) {
      for (const [, line] of before.get(at) ?? []) restored.push(line);
      const line = draft[at];
      if (line && !undone.has(at)) restored.push(line);
    }
    replaceLines(draft, start, last + 1, restored);
  }

  /** No edit wrote a line that was committed before it. */
  private mayHaveWritten({ time }: Edit, { today }: DraftLine): boolean {
    return time === undefined || today.every((line) => (this.committedAt[line] ?? Infinity) + CLOCK_MS > time);
  }
}

/**
 * For each line of a text, the index of the edit that wrote it, if one did. `edits` are oldest first, without failed and
 * rejected ones. `committedAt` gives, where git knows it, when each line was committed.
 */
export function blameLines(
  text: string,
  edits: readonly Edit[],
  committedAt: readonly (number | undefined)[] = [],
): (number | undefined)[] {
  const vocabulary = new Vocabulary();
  const essences = splitLines(text).map(withoutSpace);
  const history = edits.map((edit, index) => {
    const isRewrite = edit.kind === "overwrite" || (edit.kind === "create" && edits[index - 1]?.kind === "delete");
    const isTentative = isRewrite && edit.hunks.every(({ lines }) => lines.every((line) => line.startsWith("+")));
    const hunks = edit.kind === "delete" ? [] : edit.hunks;
    return { edit, index, isTentative, blocks: hunks.map((hunk) => blockOf(hunk, index, vocabulary)) };
  });
  const rewind = new Rewind(essences, vocabulary, committedAt);
  for (const { edit, index, blocks, isTentative } of history.reverse()) rewind.undo(edit, index, blocks, isTentative);
  return rewind.authors.result(essences.map((essence) => essence === ""));
}
