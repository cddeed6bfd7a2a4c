// Which edit removed each line that a diff lacks on its new side.
import type { Hunk } from "../model/changes";
import { entryOf, groupBy } from "../model/collections";
import { withoutSpace } from "../model/text";
import type { Edit } from "./edits";
import { substanceOf } from "./vocabulary";

/** Removed lines of this much substance are believed by their text alone. */
const TELLING = 0.5;

export interface DiffLine {
  /** From 1, on its own side. */
  number: number;
  essence: string;
}

/** Changed lines with no unchanged one between them. */
export interface Run {
  /** Its place on the new side. */
  line: number;
  added: DiffLine[];
  removed: DiffLine[];
}

export function runsOf(hunks: readonly Hunk[]): Run[] {
  const runs: Run[] = [];
  for (const { oldStart = 1, newStart = 1, lines } of hunks) {
    let [before, after] = [oldStart, newStart];
    let run: Run | undefined;
    for (const line of lines) {
      if (line.startsWith(" ")) [run, before, after] = [undefined, before + 1, after + 1];
      if (!/^[+-]/.test(line)) continue;
      if (!run) runs.push((run = { line: Math.max(1, after), added: [], removed: [] }));
      const essence = withoutSpace(line.slice(1));
      if (line.startsWith("+")) run.added.push({ number: after++, essence });
      else run.removed.push({ number: before++, essence });
    }
  }
  return runs;
}

export interface RemovalEvidence<E> {
  /** Whether the edit came after the old side's line of this number was committed. */
  cameAfter: (edit: E, line: number) => boolean;
  /** Whether the old side cannot hold the edit yet. */
  isNew: (edit: E) => boolean;
  /** Who added the new side's line of this number, unless the old side has it too. */
  authorOf: (line: number) => E | undefined;
}

/** For an edit that does not show whole old lines, and whose new text stands in this line's place. */
function replaced(edit: Edit, { essence }: DiffLine, fragments: readonly string[]): boolean {
  const showsNothing = edit.kind === "overwrite" && fragments.length === 0;
  return showsNothing || fragments.some((fragment) => fragment !== "" && essence.includes(fragment));
}

/** By the number of the removed line. `edits` are oldest first, and the newest that fits wins. */
export function removersOf<E extends Edit>(
  runs: readonly Run[],
  edits: readonly E[],
  { cameAfter, isNew, authorOf }: RemovalEvidence<E>,
): Map<number, E> {
  const cuts = edits
    .flatMap((edit) => runsOf(edit.hunks).map(({ removed }) => ({ edit, removed })))
    .map(({ edit, removed }, age) => ({ edit, age, size: removed.length, lines: groupBy(removed, (l) => l.essence) }));
  const cutsWith = new Map<string, typeof cuts>();
  const fragments = new Map(edits.map((e) => [e, (e.substitutions ?? []).map(({ oldText }) => withoutSpace(oldText))]));
  for (const cut of cuts) {
    for (const essence of cut.lines.keys()) {
      entryOf(cutsWith, essence, () => []).push(cut);
      if (cut.edit.isPartial ?? cut.edit.kind === "overwrite") fragments.get(cut.edit)?.push(essence);
    }
  }

  const removers = new Map<number, E>();
  const adders = new Set(runs.flatMap(({ added }) => added.map(({ number }) => authorOf(number))));
  for (const { added, removed } of runs) {
    const writers = new Set(added.flatMap(({ number }) => authorOf(number) ?? []));
    const alike = groupBy(removed, ({ essence }) => essence);
    const isOpen = (edit: E, { number }: DiffLine) => !removers.has(number) && cameAfter(edit, number);
    const candidates = new Set([...alike.keys()].flatMap((essence) => cutsWith.get(essence) ?? []));
    for (const { edit, size, lines } of [...candidates].sort((a, b) => b.age - a.age)) {
      // An older edit may be committed already, and have removed another line like this one.
      if (!isNew(edit) && !adders.has(edit)) continue;
      const found = [...lines].flatMap(([essence, { length }]) =>
        (alike.get(essence) ?? []).filter((line) => isOpen(edit, line)).slice(0, length),
      );
      const weight = found.reduce((sum, { essence }) => sum + substanceOf(essence), 0);
      const isWhole = found.length === size && isNew(edit);
      if (weight < TELLING && !isWhole && !writers.has(edit)) continue;
      // An edit removes a line once, however many like it are gone.
      for (const { number, essence } of found) {
        removers.set(number, edit);
        lines.get(essence)?.pop();
      }
    }
    for (const edit of writers) {
      for (const line of removed) {
        if (isOpen(edit, line) && replaced(edit, line, fragments.get(edit) ?? [])) removers.set(line.number, edit);
      }
    }
  }
  return removers;
}
