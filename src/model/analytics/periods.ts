import { entryOf } from "../collections";
import { addTokens, type Facts } from "../facts";
import type { Tokens } from "../session";
import { type Charges, listPrice } from "./prices";

/** What one session did with one model in a quarter of an hour. These add up to days in any time zone. */
export interface Period {
  /** Since 1970. */
  quarter?: number;
  /** "" if it is not recorded. */
  model: string;
  prompts: number;
  toolCalls: number;
  tokens?: Tokens;
  cacheWriteHour?: number;
  /** At list price. Each request is priced by itself, since a long one can cost more for every token. */
  charges?: Charges;
}

/** Every time zone's midnight falls on a quarter of an hour. */
const QUARTER_MS = 15 * 60_000;

export function periodsOf(ownFacts: readonly Facts[]): Period[] {
  const counted = ownFacts.filter(({ kind }) => kind === "prompt" || kind === "tool" || kind === "usage");
  const latestFirst = counted.sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).reverse();
  const periods = new Map<string, Period>();
  const prices = new Map<Period, ReturnType<typeof listPrice> | null>();
  // A prompt counts for the model that answered it, and one with no answer for the last model used.
  let answering = latestFirst.find(({ model, subagent }) => model && !subagent)?.model;
  for (const facts of latestFirst) {
    const { kind, time, subagent, cacheWriteHour } = facts;
    if (facts.model && !subagent) answering = facts.model;
    const model = facts.model ?? (kind === "usage" ? undefined : answering) ?? "";
    const quarter = time === undefined ? undefined : Math.floor(time / QUARTER_MS);
    const create = (): Period => ({ quarter, model, prompts: 0, toolCalls: 0 });
    const period = entryOf(periods, `${String(quarter)} ${model}`, create);
    if (kind !== "usage") {
      period[kind === "prompt" ? "prompts" : "toolCalls"]++;
      continue;
    }
    period.tokens = addTokens(period.tokens, facts);
    if (cacheWriteHour) period.cacheWriteHour = (period.cacheWriteHour ?? 0) + cacheWriteHour;
    const price = entryOf(prices, period, () => listPrice(model, time) ?? null);
    period.charges = addTokens(period.charges, price?.(facts));
  }
  return [...periods.values()];
}

/** Neighbouring periods are mostly on one day, and naming a day is slow. */
let lastDay = { from: 0, until: 0, name: "" };

/** YYYY-MM-DD in the user's time zone; "" if its time is not recorded. */
export function dayOf({ quarter }: Period): string {
  if (quarter === undefined) return "";
  const time = quarter * QUARTER_MS;
  if (time < lastDay.from || time >= lastDay.until) lastDay = dayAround(new Date(time));
  return lastDay.name;
}

function dayAround(date: Date): typeof lastDay {
  const twoDigits = (part: number) => String(part).padStart(2, "0");
  const year = date.getFullYear();
  const month = date.getMonth();
  const day = date.getDate();
  const name = `${String(year)}-${twoDigits(month + 1)}-${twoDigits(day)}`;
  return { from: new Date(year, month, day).getTime(), until: new Date(year, month, day + 1).getTime(), name };
}
