// A session's counts, in rows that the index can store and add up, and the analytics that follow from their sums.
import { entryOf, groupBy, sumOf } from "../collections";
import type { Transcript } from "../events";
import { factsOf } from "../facts";
import { arePartial, tokenEvidenceOf } from "../partial-tokens";
import { compareText, present } from "../text";
import type { Analytics, DayActivity } from "./analytics";
import { dayOf, emptyPeriod, type Period, periodsOf } from "./periods";
import { attribute, type Attributed, RequestChoice, type RequestFilter, type SessionFrame } from "./requests";
import { withRecordedCosts } from "./running-cost";
import { type KeyedFigures, type SessionCounts, spendOf, unpricedIn } from "./spend";

export interface ToolSums {
  name: string;
  calls: number;
  errors: number;
  /** Calls whose outcome is not recorded. */
  unknowns: number;
  timedCalls: number;
  totalMs: number;
  maxMs: number;
}

type BranchAndModel = Pick<Attributed, "branch" | "model">;

export interface Tally {
  /** Its agent recorded no tokens, or only some. */
  lacksTokens: boolean;
  hasPartialTokens: boolean;
  periods: Period[];
  tools: (ToolSums & BranchAndModel)[];
  /** The parts of the session's duration. */
  durations: (BranchAndModel & { ms: number })[];
}

/** Tallies, added up. A day or a tool may still have several rows. */
export interface Sums extends SessionCounts {
  days: KeyedFigures[];
  tools: ToolSums[];
  durationMs: number;
}

const CHARACTERS_PER_TOKEN = 4;

function toolsOf(events: readonly Attributed[]): Tally["tools"] {
  const tools = new Map<string, Tally["tools"][number]>();
  for (const { facts, branch, model } of events) {
    const { name, outcome, durationMs } = facts;
    if (name === undefined) continue;
    const noCalls = () => ({
      name,
      branch,
      model,
      calls: 0,
      errors: 0,
      unknowns: 0,
      timedCalls: 0,
      totalMs: 0,
      maxMs: 0,
    });
    const tool = entryOf(tools, `${branch}\n${model}\n${name}`, noCalls);
    tool.calls++;
    if (outcome === "failed") tool.errors++;
    if (outcome === "unknown") tool.unknowns++;
    if (durationMs === undefined) continue;
    tool.timedCalls++;
    tool.totalMs += durationMs;
    tool.maxMs = Math.max(tool.maxMs, durationMs);
  }
  return [...tools.values()];
}

/** Each event has the time since the one before it, and the last one also the time after it. */
function durationsOf(events: readonly Attributed[], frame: SessionFrame, choice: RequestChoice): Tally["durations"] {
  const parts = new Map<string, Tally["durations"][number]>();
  const end = Date.parse(frame.modifiedTime);
  const last = events.at(-1);
  let reached = end - (frame.durationMs ?? 0);
  for (const event of events) {
    const { branch, model } = event;
    const until = event === last ? end : Math.max(reached, event.time);
    entryOf(parts, `${branch}\n${model}`, () => ({ branch, model, ms: 0 })).ms += choice.msOf(reached, until, event);
    reached = until;
  }
  return [...parts.values()];
}

/** `all` are the session's own events, whatever the filter. */
export function tallyOf(all: readonly Attributed[], frame: SessionFrame, filter?: RequestFilter): Tally {
  const events = withRecordedCosts(all, frame);
  const choice = new RequestChoice(frame, filter);
  const chosen = events.filter((event) => choice.has(event));
  const evidence = tokenEvidenceOf(all.map(({ facts }) => facts));
  return {
    lacksTokens: events.length > 0 && !evidence.tokens,
    hasPartialTokens: arePartial(evidence),
    // A session with nothing of its own still counts as one.
    periods: events.length > 0 ? periodsOf(chosen) : [emptyPeriod(undefined, frame.firstBranch ?? "", "")],
    tools: toolsOf(chosen),
    durations: durationsOf(events, frame, choice),
  };
}

function activityOf(days: readonly KeyedFigures[]): DayActivity[] {
  const active = days.filter(({ key, prompts, toolCalls }) => key !== "" && prompts + toolCalls > 0);
  return [...groupBy(active, ({ key }) => key)]
    .map(([day, own]) => ({
      day,
      prompts: sumOf(own, (row) => row.prompts),
      toolCalls: sumOf(own, (row) => row.toolCalls),
    }))
    .sort((a, b) => compareText(a.day, b.day));
}

/** One row for each tool, the most called first. */
function joinTools(rows: readonly ToolSums[]): ToolSums[] {
  const tools = [...groupBy(rows, ({ name }) => name)].map(([name, own]) => ({
    name,
    calls: sumOf(own, (row) => row.calls),
    errors: sumOf(own, (row) => row.errors),
    unknowns: sumOf(own, (row) => row.unknowns),
    timedCalls: sumOf(own, (row) => row.timedCalls),
    totalMs: sumOf(own, (row) => row.totalMs),
    maxMs: Math.max(...own.map((row) => row.maxMs)),
  }));
  return tools.sort((a, b) => b.calls - a.calls || compareText(a.name, b.name));
}

export function analyticsOf(sums: Sums): Analytics {
  const { days } = sums;
  const tools = joinTools(sums.tools);
  const perTool = (has: "calls" | "errors" | "unknowns" | "timedCalls", value: (tool: ToolSums) => number) =>
    Object.fromEntries(tools.filter((tool) => tool[has] > 0).map((tool) => [tool.name, value(tool)]));
  const toolCalls = sumOf(tools, ({ calls }) => calls);
  const unknowns = sumOf(tools, (tool) => tool.unknowns);
  const unpriced = new Set(days.filter((row) => unpricedIn(row) > 0).map(({ model }) => model));
  return present<Analytics>({
    sessionCount: sums.sessions,
    promptCount: sumOf(days, ({ prompts }) => prompts),
    eventCount: sumOf(days, ({ events }) => events),
    durationMs: sums.durationMs,
    activeTimeMs: sumOf(tools, ({ totalMs }) => totalMs),
    toolCalls,
    toolCounts: perTool("calls", (tool) => tool.calls),
    errorCounts: perTool("errors", (tool) => tool.errors),
    unknownCounts: unknowns > 0 ? perTool("unknowns", (tool) => tool.unknowns) : undefined,
    successRate: toolCalls > unknowns ? (toolCalls - sumOf(tools, ({ errors }) => errors)) / toolCalls : undefined,
    avgLatencyMs: perTool("timedCalls", (tool) => tool.totalMs / tool.timedCalls),
    maxLatencyMs: perTool("timedCalls", (tool) => tool.maxMs),
    estimatedInputTokens: Math.round(sumOf(days, (row) => row.inputCharacters) / CHARACTERS_PER_TOKEN),
    estimatedOutputTokens: Math.round(sumOf(days, (row) => row.outputCharacters) / CHARACTERS_PER_TOKEN),
    ...spendOf(days, sums),
    unpricedModels: unpriced.size > 0 ? [...unpriced].sort() : undefined,
    activity: activityOf(days),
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
  const tally = tallyOf(attribute(own, session), session);
  return analyticsOf({
    sessions: 1,
    withoutTokens: Number(tally.lacksTokens),
    withPartialTokens: Number(tally.hasPartialTokens),
    days: tally.periods.map((period) => ({ ...period, key: dayOf(period.quarter) })),
    tools: tally.tools,
    durationMs: session.durationMs ?? 0,
  });
}
