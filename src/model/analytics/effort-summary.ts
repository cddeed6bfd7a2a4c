// One session's effort, in a form that is small to store and quick to add up. Events and paths are rows of the index.
import { entryOf, groupBy } from "../collections";
import { parseIndexed } from "../errors";
import type { Outcome } from "../events";
import type { Facts, Failure } from "../facts";
import type { Attributed, RequestChoice } from "./requests";
import { isToolAtWork, splitTime, type TimeSplit } from "./time-split";

/** The length of a short list. */
export const LISTED = 20;

export type EventFacts = Facts & { row: number; key: number };

export interface FileUse {
  event: number;
  path: number;
  write: 0 | 1;
  outcome: Outcome;
}

export const FILE_COUNTS = [
  "edits",
  "reads",
  "failedEdits",
  "rejectedEdits",
  "repeatedEdits",
  "repeatedReads",
] as const;
export type FileCounts = Record<(typeof FILE_COUNTS)[number], number>;

export const noFileUses = (): FileCounts => ({
  edits: 0,
  reads: 0,
  failedEdits: 0,
  rejectedEdits: 0,
  repeatedEdits: 0,
  repeatedReads: 0,
});

export interface EffortSummary {
  time: TimeSplit;
  /** The durations are all there, the longest first, so that percentiles are exact. */
  tools: [
    name: string,
    calls: number,
    errors: number,
    example: number,
    durations: number[],
    latestFailed: number | null,
    unknowns: number,
  ][];
  slowest: [event: number, durationMs: number][];
  /** The counts are those of `FILE_COUNTS`. */
  files: [path: number, ...counts: number[]][];
  failures: [what: string, cause: string, count: number, example: number][];
  rejectedEdits: [event: number, time: number][];
}

const slowestFirst = (calls: readonly EventFacts[]) =>
  calls
    .flatMap(({ row, durationMs }): [number, number][] => (durationMs === undefined ? [] : [[row, durationMs]]))
    .sort((a, b) => b[1] - a[1]);

const WRITE_COUNTS = { ok: "edits", failed: "failedEdits", rejected: "rejectedEdits", unknown: undefined } as const;

/** A use repeats an earlier one even if that is not chosen. */
function countFiles(uses: readonly FileUse[], chosenCalls: ReadonlySet<number>): EffortSummary["files"] {
  const files = new Map<number, FileCounts>();
  const seen = { edits: new Set<number>(), reads: new Set<number>() };
  for (const { event, path, write, outcome } of uses) {
    const count = write ? WRITE_COUNTS[outcome] : outcome === "ok" && "reads";
    if (!count) continue;
    const file = chosenCalls.has(event) ? entryOf(files, path, noFileUses) : undefined;
    if (file) file[count]++;
    if (count !== "edits" && count !== "reads") continue;
    if (file && seen[count].has(path)) file[count === "edits" ? "repeatedEdits" : "repeatedReads"]++;
    seen[count].add(path);
  }
  return [...files].map(([path, file]) => [path, ...FILE_COUNTS.map((count) => file[count])]);
}

/** `events` and `uses` are all of the session's own, in time order, whatever is chosen. */
export function summariseEffort(
  events: readonly Attributed<EventFacts>[],
  uses: readonly FileUse[],
  questionTools: ReadonlySet<string>,
  choice: RequestChoice,
): EffortSummary {
  const calls = events
    .filter((event) => event.facts.kind === "tool" && choice.has(event))
    .map(({ facts }) => facts)
    .reverse();
  const failures = calls.flatMap(({ row, failure }) => (failure ? { row, of: parseIndexed(failure) as Failure } : []));
  return {
    time: splitTime(events, questionTools, choice),
    tools: [...groupBy(calls, ({ name = "" }) => name)].map(([name, own]) => {
      const timed = slowestFirst(own);
      const failed = own.filter(({ outcome }) => outcome === "failed");
      return [
        name,
        own.length,
        failed.length,
        timed[0]?.[0] ?? own[0].row,
        timed.map(([, ms]) => ms),
        failed[0]?.row ?? null,
        own.filter(({ outcome }) => outcome === "unknown").length,
      ];
    }),
    slowest: slowestFirst(calls.filter((call) => isToolAtWork(call, questionTools))).slice(0, LISTED),
    files: countFiles(uses, new Set(calls.map(({ row }) => row))),
    failures: [...groupBy(failures, ({ of: [what, cause] }) => `${cause}\n${what}`).values()].map((group) => {
      const [{ row, of }] = group;
      return [of[0], of[1], group.length, row];
    }),
    rejectedEdits: calls
      .filter(({ toolKind, outcome }) => toolKind === "edit" && outcome === "rejected")
      .map(({ row, time = 0 }) => [row, time]),
  };
}
