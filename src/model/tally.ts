import type { Analytics, DayActivity } from "./analytics";
import { entryOf } from "./collections";
import type { Transcript } from "./events";
import { addTokens, type Facts, factsOf } from "./facts";
import type { Session } from "./session";
import { present } from "./text";

interface ToolTally {
  calls: number;
  errors: number;
  timedCalls: number;
  totalMs: number;
  maxMs: number;
}

/** One session's counts, in a form that can be stored and added up in any time zone. */
export interface Tally {
  events: number;
  inputCharacters: number;
  outputCharacters: number;
  tools: [name: string, ToolTally][];
  quarters: [quarter: number, prompts: number, toolCalls: number][];
}

/** Every time zone's midnight falls on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;
const CHARACTERS_PER_TOKEN = 4;

const noCalls = (): ToolTally => ({ calls: 0, errors: 0, timedCalls: 0, totalMs: 0, maxMs: 0 });

export function tallyOf(ownFacts: Iterable<Facts>): Tally {
  const sums = { events: 0, inputCharacters: 0, outputCharacters: 0 };
  const tools = new Map<string, ToolTally>();
  const quarters = new Map<number, Tally["quarters"][number]>();
  for (const { kind, time, input, output, name, outcome, durationMs } of ownFacts) {
    if (kind === "usage") continue;
    sums.events++;
    sums.inputCharacters += input ?? 0;
    sums.outputCharacters += output ?? 0;
    if (time !== undefined && (kind === "prompt" || kind === "tool")) {
      const quarter = Math.floor(time / QUARTER_MS);
      entryOf(quarters, quarter, (): Tally["quarters"][number] => [quarter, 0, 0])[kind === "prompt" ? 1 : 2]++;
    }
    if (name === undefined) continue;
    const tool = entryOf(tools, name, noCalls);
    tool.calls++;
    if (outcome === "failed") tool.errors++;
    if (durationMs === undefined) continue;
    tool.timedCalls++;
    tool.totalMs += durationMs;
    tool.maxMs = Math.max(tool.maxMs, durationMs);
  }
  return { ...sums, tools: [...tools], quarters: [...quarters.values()] };
}

function localDay(time: number): string {
  const date = new Date(time);
  const twoDigits = (part: number) => String(part).padStart(2, "0");
  return `${String(date.getFullYear())}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

export function sumTallies(sessions: readonly { session: Session; tally: Tally }[]): Analytics {
  const tools = new Map<string, ToolTally>();
  const days = new Map<string, DayActivity>();
  for (const { tally } of sessions) {
    for (const [name, more] of tally.tools) {
      const tool = entryOf(tools, name, noCalls);
      for (const field of ["calls", "errors", "timedCalls", "totalMs"] as const) tool[field] += more[field];
      tool.maxMs = Math.max(tool.maxMs, more.maxMs);
    }
    for (const [quarter, prompts, toolCalls] of tally.quarters) {
      const day = localDay(quarter * QUARTER_MS);
      const activity = entryOf(days, day, () => ({ day, prompts: 0, toolCalls: 0 }));
      activity.prompts += prompts;
      activity.toolCalls += toolCalls;
    }
  }

  const busiestFirst = [...tools].sort((a, b) => b[1].calls - a[1].calls || (a[0] < b[0] ? -1 : 1));
  const perTool = (has: keyof ToolTally, value: (tool: ToolTally) => number) =>
    Object.fromEntries(busiestFirst.filter(([, tool]) => tool[has] > 0).map(([name, tool]) => [name, value(tool)]));
  const overTools = (field: keyof ToolTally) => busiestFirst.reduce((sum, [, tool]) => sum + tool[field], 0);
  const total = (value: (entry: (typeof sessions)[number]) => number) => sessions.reduce((n, s) => n + value(s), 0);
  const toolCalls = overTools("calls");
  return present<Analytics>({
    sessionCount: sessions.length,
    promptCount: total(({ session }) => session.promptCount),
    eventCount: total(({ tally }) => tally.events),
    durationMs: total(({ session }) => session.durationMs ?? 0),
    activeTimeMs: overTools("totalMs"),
    toolCalls,
    toolCounts: perTool("calls", (tool) => tool.calls),
    errorCounts: perTool("errors", (tool) => tool.errors),
    successRate: toolCalls > 0 ? (toolCalls - overTools("errors")) / toolCalls : undefined,
    avgLatencyMs: perTool("timedCalls", (tool) => tool.totalMs / tool.timedCalls),
    maxLatencyMs: perTool("timedCalls", (tool) => tool.maxMs),
    estimatedInputTokens: Math.round(total(({ tally }) => tally.inputCharacters) / CHARACTERS_PER_TOKEN),
    estimatedOutputTokens: Math.round(total(({ tally }) => tally.outputCharacters) / CHARACTERS_PER_TOKEN),
    tokens: sessions.reduce<Session["tokens"]>((sum, { session }) => addTokens(sum, session.tokens), undefined),
    activity: [...days.values()].sort((a, b) => (a.day < b.day ? -1 : 1)),
  });
}

/** The analytics of one transcript. Pure. */
export function analyze({ session, events }: Transcript): Analytics {
  const own = events.filter((event) => !event.inherited);
  return sumTallies([{ session, tally: tallyOf(own.map(factsOf)) }]);
}
