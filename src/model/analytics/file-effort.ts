import { entryOf } from "../collections";
import { compareText } from "../text";
import { type EffortSummary, FILE_COUNTS, type FileCounts, noFileUses } from "./effort-summary";
import type { FileFigures } from "./insights";

/** `sessions` are rows of the index. */
export type FileSums = FileCounts & { sessions: number[] };

export const repeatsOf = (file: Pick<FileFigures, "repeatedEdits" | "repeatedReads">): number =>
  file.repeatedEdits + file.repeatedReads;

export const mostRepeatedFirst = (a: FileFigures, b: FileFigures): number =>
  repeatsOf(b) - repeatsOf(a) || b.edits + b.reads - a.edits - a.reads || compareText(a.path, b.path);

/** By recorded path, from summaries by session. */
export function sumFiles(summaries: ReadonlyMap<number, EffortSummary>): Map<number, FileSums> {
  const sums = new Map<number, FileSums>();
  for (const [session, { files }] of summaries) {
    for (const [path, ...counts] of files) {
      const file = entryOf(sums, path, (): FileSums => ({ ...noFileUses(), sessions: [] }));
      file.sessions.push(session);
      FILE_COUNTS.forEach((count, at) => (file[count] += counts[at] ?? 0));
    }
  }
  return sums;
}

/** One file's figures, from those of its copies in several checkouts. */
export function joinCopies(copies: readonly FileSums[]): Omit<FileFigures, "label" | "path"> {
  const sums = noFileUses();
  for (const copy of copies) for (const count of FILE_COUNTS) sums[count] += copy[count];
  return { sessionCount: new Set(copies.flatMap(({ sessions }) => sessions)).size, ...sums };
}
