import { entryOf } from "../collections";
import type { Transcript } from "../events";
import { type Facts, factsOf } from "../facts";
import type { Session } from "../session";
import { compareText, present } from "../text";
import type { Analytics, DayActivity } from "./analytics";
import { dayOf, type Period, periodsOf } from "./periods";
import { spendOf, unpricedIn } from "./spend";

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
  periods: Period[];
}

const CHARACTERS_PER_TOKEN = 4;

const noCalls = (): ToolTally => ({ calls: 0, errors: 0, timedCalls: 0, totalMs: 0, maxMs: 0 });

export function tallyOf(ownFacts: readonly Facts[]): Tally {
  const sums = { events: 0, inputCharacters: 0, outputCharacters: 0 };
  const tools = new Map<string, ToolTally>();
  for (const { kind, input, output, name, outcome, durationMs } of ownFacts) {
    if (kind === "usage") continue;
    sums.events++;
    sums.inputCharacters += input ?? 0;
    sums.outputCharacters += output ?? 0;
    if (name === undefined) continue;
    const tool = entryOf(tools, name, noCalls);
    tool.calls++;
    if (outcome === "failed") tool.errors++;
    if (durationMs === undefined) continue;
    tool.timedCalls++;
    tool.totalMs += durationMs;
    tool.maxMs = Math.max(tool.maxMs, durationMs);
  }
  return { ...sums, tools: [...tools], periods: periodsOf(ownFacts) };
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
    for (const period of tally.periods) {
      const { prompts, toolCalls } = period;
      const day = prompts + toolCalls > 0 && dayOf(period);
      if (!day) continue;
      const activity = entryOf(days, day, () => ({ day, prompts: 0, toolCalls: 0 }));
      activity.prompts += prompts;
      activity.toolCalls += toolCalls;
    }
  }

  const busiestFirst = [...tools].sort((a, b) => b[1].calls - a[1].calls || compareText(a[0], b[0]));
  const perTool = (has: keyof ToolTally, value: (tool: ToolTally) => number) =>
    Object.fromEntries(busiestFirst.filter(([, tool]) => tool[has] > 0).map(([name, tool]) => [name, value(tool)]));
  const overTools = (field: keyof ToolTally) => busiestFirst.reduce((sum, [, tool]) => sum + tool[field], 0);
  const total = (value: (entry: (typeof sessions)[number]) => number) => sessions.reduce((n, s) => n + value(s), 0);
  const toolCalls = overTools("calls");
  const periods = sessions.flatMap(({ tally }) => tally.periods);
  const unpriced = new Set(periods.filter((period) => unpricedIn(period) > 0).map(({ model }) => model));
  const isPartial = ({ tokens }: Session) => tokens && (tokens.input === undefined || tokens.output === undefined);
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
    ...spendOf(periods),
    unpricedModels: unpriced.size > 0 ? [...unpriced].sort() : undefined,
    sessionsWithoutTokens: total(({ session, tally }) => (tally.events > 0 && !session.tokens ? 1 : 0)) || undefined,
    sessionsWithPartialTokens: total(({ session }) => (isPartial(session) ? 1 : 0)) || undefined,
    activity: [...days.values()].sort((a, b) => compareText(a.day, b.day)),
  });
}

/** The analytics of one transcript. Pure. */
export function analyze({ session, events, usage }: Transcript): Analytics {
  const own = [...events, ...(usage ?? [])].filter((event) => !event.inherited).map(factsOf);
  if (!usage && session.tokens) {
    const [model, another] = session.models ?? [];
    const time = Date.parse(session.startTime);
    own.push({ kind: "usage", time, model: another ? undefined : model, isTotal: 1, ...session.tokens });
  }
  return sumTallies([{ session, tally: tallyOf(own) }]);
}
