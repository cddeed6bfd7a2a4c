import { entryOf } from "../collections";
import { addTokens } from "../facts";
import type { Tokens } from "../session";
import type { CalendarUnit } from "./insights";
import { type Charges, listPrice, recordedCharge } from "./prices";
import type { Attributed } from "./requests";

export const COUNTS = ["prompts", "toolCalls", "events", "inputCharacters", "outputCharacters"] as const;

/** What was done with one model: in one period, or in many that were added up. */
export interface Figures extends Record<(typeof COUNTS)[number], number> {
  /** "" if it is not recorded. */
  model: string;
  tokens?: Tokens;
  cacheWriteHour?: number;
  /** At list price. Each request is priced by itself, since a long one can cost more for every token. */
  charges?: Charges;
  /** What the agent recorded, for requests that have no list price. They are never added up with others. */
  recordedCharge?: number;
}

/** What one session did on one branch with one model in a quarter of an hour. These add up to days in any time zone. */
export interface Period extends Figures {
  /** Since 1970. */
  quarter?: number;
  branch: string;
}

/** Every time zone's midnight falls on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;

export const emptyPeriod = (quarter: number | undefined, branch: string, model: string): Period => ({
  quarter,
  branch,
  model,
  prompts: 0,
  toolCalls: 0,
  events: 0,
  inputCharacters: 0,
  outputCharacters: 0,
});

export function periodsOf(events: readonly Attributed[]): Period[] {
  const periods = new Map<string, Period>();
  const prices = new Map<string, ReturnType<typeof listPrice>>();
  for (const { facts, branch, model } of events) {
    const { kind, time, cacheWriteHour } = facts;
    const quarter = time === undefined ? undefined : Math.floor(time / QUARTER_MS);
    const key = `${String(quarter)}\n${branch}\n${model}`;
    const charges = kind === "usage" ? entryOf(prices, key, () => listPrice(model, time))(facts) : undefined;
    const recorded = charges ? undefined : recordedCharge(facts);
    // One model's requests can be priced in different ways. Each way has a period of its own, to be told apart in sums.
    const way = kind !== "usage" || charges ? "" : recorded === undefined ? "\nunpriced" : "\nrecorded";
    const period = entryOf(periods, key + way, () => emptyPeriod(quarter, branch, model));
    if (kind === "usage") {
      period.tokens = addTokens(period.tokens, facts);
      if (cacheWriteHour) period.cacheWriteHour = (period.cacheWriteHour ?? 0) + cacheWriteHour;
      period.charges = addTokens(period.charges, charges);
      if (recorded !== undefined) period.recordedCharge = (period.recordedCharge ?? 0) + recorded;
      continue;
    }
    period.events++;
    period.inputCharacters += facts.input ?? 0;
    period.outputCharacters += facts.output ?? 0;
    if (kind === "prompt") period.prompts++;
    if (kind === "tool") period.toolCalls++;
  }
  return [...periods.values()];
}

/** Neighbouring periods are mostly on one day, and naming a day is slow. */
let lastDay = { from: 0, until: 0, name: "" };

/** YYYY-MM-DD in the user's time zone; "" if its time is not recorded. */
export function dayOf(quarter: number | undefined): string {
  if (quarter === undefined) return "";
  const time = quarter * QUARTER_MS;
  if (time < lastDay.from || time >= lastDay.until) lastDay = dayAround(new Date(time));
  return lastDay.name;
}

/** Its day, the Monday of its week, or its month as YYYY-MM. */
export function dateOf(quarter: number, unit: CalendarUnit): string {
  if (unit === "day") return dayOf(quarter);
  if (unit === "month") return dayOf(quarter).slice(0, -3);
  const date = new Date(quarter * QUARTER_MS);
  const sinceMonday = (date.getDay() + 6) % 7;
  return dayAround(new Date(date.getFullYear(), date.getMonth(), date.getDate() - sinceMonday, 12)).name;
}

function dayAround(date: Date): typeof lastDay {
  const twoDigits = (part: number) => String(part).padStart(2, "0");
  const year = date.getFullYear();
  const month = date.getMonth();
  const day = date.getDate();
  const name = `${String(year)}-${twoDigits(month + 1)}-${twoDigits(day)}`;
  return { from: new Date(year, month, day).getTime(), until: new Date(year, month, day + 1).getTime(), name };
}
