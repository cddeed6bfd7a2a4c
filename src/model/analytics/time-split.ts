// Gives each moment of a session to tools, to the model or to waiting. docs/analytics.md has the rules.
import { groupBy } from "../collections";
import type { Facts } from "../facts";

/** Nothing that is silent for longer is taken to be at work, or to be waited for. */
const BREAK_MS = 30 * 60_000;
/** Reading or writing a file takes less, so a longer call was held up by a request for permission. */
const FILE_CALL_MS = 10_000;

export type TimeSplit = [modelMs: number, toolsMs: number, waitingMs: number, awayMs: number];
type Span = [start: number, end: number];
type Timed = Facts & { time: number };

/** Whether a call's duration is the tool's own, not the user's. */
export function isToolAtWork(call: Facts, questionTools: ReadonlySet<string>): boolean {
  const { name = "", toolKind, outcome, durationMs } = call;
  if (durationMs === undefined || outcome === "rejected" || questionTools.has(name)) return false;
  return durationMs <= (toolKind === "edit" || toolKind === "read" ? FILE_CALL_MS : BREAK_MS);
}

const endOf = ({ time, durationMs = 0 }: Timed) => time + durationMs;

/** In one conversation, the time that leads up to each thing that the model produced. */
function modelSpans(events: readonly Timed[]): Span[] {
  const results = events.filter(({ durationMs }) => durationMs).map((call) => ({ time: endOf(call), kind: "result" }));
  const moments = [...events, ...results].sort((a, b) => a.time - b.time);
  return moments.flatMap(({ time, kind }, at): Span[] => {
    const before = moments[at - 1];
    if (!before || time - before.time > BREAK_MS) return [];
    const isOutput = kind === "reply" || kind === "thinking" || kind === "tool";
    // After a reply the turn may have been over, and the user the one who took the time.
    const endsWork = (kind === "compaction" || kind === "error" || kind === "interruption") && before.kind !== "reply";
    return isOutput || endsWork ? [[before.time, time]] : [];
  });
}

/** The length of their union, and the gaps in it. */
function cover(spans: Span[]): { ms: number; gaps: number[] } {
  const gaps: number[] = [];
  let ms = 0;
  let reached = -Infinity;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start > reached && reached > -Infinity) gaps.push(start - reached);
    ms += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return { ms, gaps };
}

export function splitTime(facts: readonly Facts[], questionTools: ReadonlySet<string>): TimeSplit {
  const events = facts.filter((one): one is Timed => one.time !== undefined && one.kind !== "usage");
  const conversations = groupBy(events, ({ subagent }) => subagent);
  const isToldInDetail = ({ toolKind, spawned }: Facts) =>
    toolKind === "subagent" && (spawned === undefined ? conversations.size > 1 : conversations.has(spawned));
  const tools = events
    .filter((event) => isToolAtWork(event, questionTools) && !isToldInDetail(event))
    .map((call): Span => [call.time, endOf(call)]);
  const model = [...conversations.values()].flatMap(modelSpans);
  const instants = events.flatMap((event) => [event.time, endOf(event)]).map((time): Span => [time, time]);
  const toolsMs = cover(tools).ms;
  const { ms: busyMs, gaps } = cover([...tools, ...model, ...instants]);
  let waitingMs = 0;
  let awayMs = 0;
  for (const gap of gaps) {
    if (gap > BREAK_MS) awayMs += gap;
    else waitingMs += gap;
  }
  return [busyMs - toolsMs, toolsMs, waitingMs, awayMs];
}
