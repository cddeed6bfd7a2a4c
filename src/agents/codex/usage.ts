import { count, filled, isObject, type Json, object } from "../json";
import { identity } from "../recorder";
import { momentOf, type Reading, restOn } from "./state";

type Counts = (number | undefined)[];

const FIELDS = ["input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens"];
const countsOf = (usage: unknown): Counts => FIELDS.map((field) => count(object(usage)[field]));

function addUsage(id: string, counts: Counts, model: string | undefined, { state, out, timestamp }: Reading): void {
  if (state.inCopy || !counts.some(Boolean)) return;
  const [prompt, cacheRead, cacheWrite, output] = counts;
  const input = prompt === undefined ? undefined : Math.max(0, prompt - (cacheRead ?? 0) - (cacheWrite ?? 0));
  out.add({ kind: "usage", id, timestamp, subagent: state.subagent, model, input, cacheRead, cacheWrite, output });
}

function increase(total: Counts, before: number[] = []): Counts {
  const more = total.map((now, i) => (now === undefined ? undefined : now - (before[i] ?? 0)));
  // Older versions count from zero again on resuming.
  return more.some((tokens = 0) => tokens < 0) ? total : more;
}

/** A running total, which is repeated at times, and which a fork or a subagent inherits. */
export function readTokenCount({ info }: Json, reading: Reading): void {
  const { state, out } = reading;
  const { total_token_usage: running, last_token_usage: last } = object(info);
  if (!isObject(running) && !isObject(last)) return;
  const before = state.total;
  const counts = isObject(last) ? countsOf(last) : increase(countsOf(running), before);
  const total = countsOf(running ?? last).map((tokens) => tokens ?? 0);
  if (total.join() === before?.join()) return;
  state.total = total;
  restOn("total", state, out);
  if (state.inheritsTotal || state.itemisedTurn === state.scope) return;
  state.counted = state.scope + counts.join();
  addUsage(momentOf(reading), counts, state.model, reading);
}

/** One request. It outranks the running total, which tells of the same spend. */
export function readUsageRecord(record: Json, reading: Reading): void {
  const { state } = reading;
  const counts = countsOf(record.usage);
  const isCounted = state.counted === state.scope + counts.join();
  state.counted = undefined;
  state.itemisedTurn = state.scope;
  const id = identity(filled(record.response_id) ?? String(reading.position), state.scope);
  if (!isCounted) addUsage(id, counts, filled(record.model) ?? state.model, reading);
}
