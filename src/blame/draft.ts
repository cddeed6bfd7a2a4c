import type { Word } from "./vocabulary";

/** A line that is not blank. */
export interface Line {
  word: Word;
  blanksBefore: number;
}

/** A line of the file as it was at some time. */
export interface DraftLine extends Line {
  /** The lines of today's text that it has become, from 0: none if it is gone, several if it was wrapped. */
  today: number[];
}

/** Unlike `splice`, for any number of lines. */
export function replaceLines(draft: DraftLine[], start: number, end: number, lines: readonly DraftLine[]): void {
  if (lines.length < 1000) draft.splice(start, end - start, ...lines);
  else for (const line of [...lines, ...draft.splice(start).slice(end - start)]) draft.push(line);
}

/** The index of the first line at or after a line number, which counts blank lines too. */
export function indexOfLineNumber(draft: readonly Line[], wanted: number): number {
  let [index, number] = [0, 0];
  for (const { blanksBefore } of draft) {
    number += blanksBefore + 1;
    if (number >= wanted) break;
    index++;
  }
  return index;
}
