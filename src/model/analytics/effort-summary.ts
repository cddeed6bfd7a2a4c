// One session's effort, in a form that is small to store and quick to add up. Events and paths are rows of the index.
import { entryOf, groupBy } from "../collections";
import { parseIndexed } from "../errors";
import type { Outcome } from "../events";
import type { Facts, Failure } from "../facts";
import { isToolAtWork, splitTime, type TimeSplit } from "./time-split";

/** The length of a short list. */
export const LISTED = 20;

export type EventFacts = Facts & { row: number; key: number };

export interface FileUse {
  path: number;
  write: 0 | 1;
  outcome: Outcome;
}

type FileCounts = [path: number, edits: number, reads: number, failedEdits: number, rejectedEdits: number];

export interface EffortSummary {
  time: TimeSplit;
  /** The durations are all there, the longest first, so that percentiles are exact. */
  tools: [name: string, calls: number, errors: number, example: number, durations: number[]][];
  slowest: [event: number, durationMs: number][];
  files: FileCounts[];
  failures: [what: string, cause: string, count: number, example: number][];
  rejectedEdits: [event: number, time: number][];
}

const slowestFirst = (calls: readonly EventFacts[]) =>
  calls
    .flatMap(({ row, durationMs }): [number, number][] => (durationMs === undefined ? [] : [[row, durationMs]]))
    .sort((a, b) => b[1] - a[1]);

function countFiles(uses: readonly FileUse[]): FileCounts[] {
  const files = new Map<number, FileCounts>();
  const writeColumns = { ok: 1, failed: 3, rejected: 4, unknown: undefined } as const;
  for (const { path, write, outcome } of uses) {
    const column = write ? writeColumns[outcome] : outcome === "ok" ? 2 : undefined;
    if (column) entryOf(files, path, (): FileCounts => [path, 0, 0, 0, 0])[column]++;
  }
  return [...files.values()];
}

/** `events` are the session's own, in time order. */
export function summariseEffort(
  events: readonly EventFacts[],
  uses: readonly FileUse[],
  questionTools: ReadonlySet<string>,
): EffortSummary {
  const calls = events.filter(({ kind }) => kind === "tool").reverse();
  const failures = calls.flatMap(({ row, failure }) => (failure ? { row, of: parseIndexed(failure) as Failure } : []));
  return {
    time: splitTime(events, questionTools),
    tools: [...groupBy(calls, ({ name = "" }) => name)].map(([name, own]) => {
      const timed = slowestFirst(own);
      const errors = own.filter(({ outcome }) => outcome === "failed").length;
      return [name, own.length, errors, timed[0]?.[0] ?? own[0].row, timed.map(([, ms]) => ms)];
    }),
    slowest: slowestFirst(calls.filter((call) => isToolAtWork(call, questionTools))).slice(0, LISTED),
    files: countFiles(uses),
    failures: [...groupBy(failures, ({ of: [what, cause] }) => `${cause}\n${what}`).values()].map((group) => {
      const [{ row, of }] = group;
      return [of[0], of[1], group.length, row];
    }),
    rejectedEdits: calls
      .filter(({ toolKind, outcome }) => toolKind === "edit" && outcome === "rejected")
      .map(({ row, time = 0 }) => [row, time]),
  };
}
