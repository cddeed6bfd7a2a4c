import { entryOf } from "../collections";
import { compareText } from "../text";
import {} from "./effort";
import type { EffortSummary } from "./effort-summary";
import type { FileFigures } from "./insights";

const COUNTS = ["edits", "reads", "failedEdits", "rejectedEdits", "repeatedEdits", "repeatedReads"] as const;

/** `sessions` are places in the list of summaries. */
export type FileSums = Pick<FileFigures, (typeof COUNTS)[number]> & { sessions: number[] };

const nothing = (): FileSums => ({
  edits: 0,
  reads: 0,
  failedEdits: 0,
  rejectedEdits: 0,
  repeatedEdits: 0,
  repeatedReads: 0,
  sessions: [],
});

export const repeatsOf = (file: Pick<FileFigures, "repeatedEdits" | "repeatedReads">): number =>
  file.repeatedEdits + file.repeatedReads;

export const mostRepeatedFirst = (a: FileFigures, b: FileFigures): number =>
  repeatsOf(b) - repeatsOf(a) || b.edits + b.reads - a.edits - a.reads || compareText(a.path, b.path);

/** By recorded path. */
export function sumFiles(summaries: readonly EffortSummary[]): Map<number, FileSums> {
  const sums = new Map<number, FileSums>();
  summaries.forEach(({ files }, session) => {
    for (const [path, edits, reads, failedEdits, rejectedEdits] of files) {
      const file = entryOf(sums, path, nothing);
      file.sessions.push(session);
      file.edits += edits;
      file.reads += reads;
      file.failedEdits += failedEdits;
      file.rejectedEdits += rejectedEdits;
      file.repeatedEdits += Math.max(0, edits - 1);
      file.repeatedReads += Math.max(0, reads - 1);
    }
  });
  return sums;
}

/** One file's figures, from those of its copies in several checkouts. */
export function joinCopies(copies: readonly FileSums[]): Omit<FileFigures, "label" | "path"> {
  const { sessions: _, ...sums } = nothing();
  for (const copy of copies) for (const count of COUNTS) sums[count] += copy[count];
  return { sessionCount: new Set(copies.flatMap(({ sessions }) => sessions)).size, ...sums };
}
