import type { Session } from "./session";
import type { EditReason } from "./why/story";

/** Lines that one edit wrote. They count from 1, and `end` is included. The edit's reason is there only if it was asked for. */
export interface BlameRange extends EditReason {
  start: number;
  end: number;
  sessionId: string;
  agent: string;
  timestamp?: string;
  /** The opening of the prompt that led to the edit. */
  prompt?: string;
  /** Where that prompt is a mere "yes": what it approved. */
  approves?: string;
  eventId: string;
  /** The file as the edit named it, which may be in another checkout or under an earlier name. */
  recordedPath: string;
  model?: string;
}

export interface FileBlame {
  path: string;
  /** In order. A line that is in none was written by no known session. */
  ranges: BlameRange[];
  /** The sessions that the ranges name. */
  sessions: Session[];
  /** Why some of git's evidence is lacking, if it is. Lines that are in doubt for that reason are in no range. */
  warnings?: string[];
}

export const linesIn = (ranges: readonly { start: number; end: number }[]): number =>
  ranges.reduce((sum, { start, end }) => sum + end - start + 1, 0);

/** The parts of the ranges that lie within these lines. */
export const rangesWithin = (ranges: readonly BlameRange[], first: number, last: number): BlameRange[] =>
  ranges
    .filter(({ start, end }) => start <= last && end >= first)
    .map((range) => ({ ...range, start: Math.max(range.start, first), end: Math.min(range.end, last) }));
