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

/** The most called first. */
export function sumTools(summaries: readonly EffortSummary[], examples: Examples): ToolFigures[] {
  const tools = new Map<string, { calls: number; errors: number; example: number; worst: number; all: number[] }>();
  for (const summary of summaries) {
    for (const [name, calls, errors, example, durations] of summary.tools) {
      const tool = entryOf(tools, name, () => ({ calls: 0, errors: 0, example, worst: -1, all: [] as number[] }));
      tool.calls += calls;
      tool.errors += errors;
      for (const ms of durations) tool.all.push(ms);
      const worst = durations[0] ?? -1;
      if (worst > tool.worst) Object.assign(tool, { worst, example });
    }
  }
  const figures = [...tools].map(([name, { calls, errors, example, all }]) => {
    const sorted = Float64Array.from(all).sort();
    const [medianMs, p95Ms, maxMs] = [50, 95, 100].map((percent) => percentile(sorted, percent));
    return present<ToolFigures>({ name, calls, errors, medianMs, p95Ms, maxMs, example: exampleOf(examples(example)) });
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
    tools: sumTools(summaries, examples).slice(0, LISTED),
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
