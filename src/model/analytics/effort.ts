// Adds up sessions' summaries. They come newest first, so of equal examples the first is kept.
import { entryOf } from "../collections";
import { compareText, present } from "../text";
import { type EffortSummary, LISTED } from "./effort-summary";
import type { Example, FailureGroup, Struggles, TimeSpent, ToolFigures } from "./insights";

/** Looks up an event that a summary names. */
export type Examples = (event: number) => Example & { name: string; error?: string };

const exampleOf = ({ sessionId, eventId, timestamp, text }: Example) =>
  present<Example>({ sessionId, eventId, timestamp, text });

/** By nearest rank, so it is the duration of a real call. */
const percentile = (ascending: Float64Array, percent: number) =>
  ascending[Math.ceil((ascending.length * percent) / 100) - 1];

interface ToolCalls {
  calls: number;
  errors: number;
  unknowns: number;
  durations: number[];
  worstMs: number;
  example: number;
  failed?: number;
}

/** The most called first. */
export function sumTools(summaries: readonly EffortSummary[], examples: Examples): ToolFigures[] {
  const tools = new Map<string, ToolCalls>();
  for (const summary of summaries) {
    for (const [name, calls, errors, example, durations, latestFailed, unknowns] of summary.tools) {
      const tool = entryOf(tools, name, (): ToolCalls => ({
        calls: 0,
        errors: 0,
        unknowns: 0,
        durations: [],
        worstMs: -1,
        example,
      }));
      tool.calls += calls;
      tool.errors += errors;
      tool.unknowns += unknowns;
      tool.failed ??= latestFailed ?? undefined;
      for (const ms of durations) tool.durations.push(ms);
      const worstMs = durations[0] ?? -1;
      if (worstMs > tool.worstMs) Object.assign(tool, { worstMs, example });
    }
  }
  const figures = [...tools].map(([name, { calls, errors, unknowns, durations, example, failed }]) => {
    const sorted = Float64Array.from(durations).sort();
    return present<ToolFigures>({
      name,
      calls,
      errors,
      unknowns: unknowns || undefined,
      medianMs: percentile(sorted, 50),
      p95Ms: percentile(sorted, 95),
      maxMs: sorted.at(-1),
      example: exampleOf(examples(example)),
      failedExample: failed === undefined ? undefined : exampleOf(examples(failed)),
    });
  });
  return figures.sort((a, b) => b.calls - a.calls || compareText(a.name, b.name));
}

/** The `LISTED` pairs with the greatest values. Each list must begin with its own greatest. */
function greatest(lists: readonly [event: number, value: number][][]): [event: number, value: number][] {
  let kept: [number, number][] = [];
  for (const list of lists) {
    if ((list[0]?.[1] ?? -Infinity) <= (kept[LISTED - 1]?.[1] ?? -Infinity)) continue;
    kept = [...kept, ...list].sort((a, b) => b[1] - a[1]).slice(0, LISTED);
  }
  return kept;
}

export function sumTime(summaries: readonly EffortSummary[], examples: Examples): TimeSpent {
  const total = (part: 0 | 1 | 2 | 3) => summaries.reduce((sum, { time }) => sum + time[part], 0);
  return {
    modelMs: total(0),
    toolsMs: total(1),
    waitingMs: total(2),
    awayMs: total(3),
    tools: sumTools(summaries, examples),
    slowestCalls: greatest(summaries.map(({ slowest }) => slowest)).map(([event, durationMs]) => {
      const call = examples(event);
      return { ...exampleOf(call), name: call.name, durationMs };
    }),
  };
}

function sumFailures(summaries: readonly EffortSummary[], examples: Examples): FailureGroup[] {
  const groups = new Map<string, Omit<FailureGroup, "example"> & { event: number }>();
  for (const { failures } of summaries) {
    for (const [what, cause, count, event] of failures) {
      entryOf(groups, `${cause}\n${what}`, () => ({ what, cause, count: 0, event })).count += count;
    }
  }
  return [...groups.values()]
    .sort((a, b) => b.count - a.count || compareText(a.what, b.what) || compareText(a.cause, b.cause))
    .slice(0, LISTED)
    .map(({ event, ...group }) => {
      const call = examples(event);
      return { ...group, example: exampleOf({ ...call, text: call.error ?? call.text }) };
    });
}

export function sumSetbacks(summaries: readonly EffortSummary[], examples: Examples): Omit<Struggles, "files"> {
  const rejected = summaries.map(({ rejectedEdits }) => rejectedEdits);
  return {
    failures: sumFailures(summaries, examples),
    rejectedEditCount: rejected.reduce((sum, edits) => sum + edits.length, 0),
    rejectedEdits: greatest(rejected).map(([event]) => exampleOf(examples(event))),
  };
}
