import { entryOf } from "../collections";
import { addTokens, type Facts, TOKEN_KINDS } from "../facts";
import type { Tokens } from "../session";
import { bareName, isFree } from "./model-names";
import type * as PriceList from "./price-list";
import type { Rates } from "./rates";

/** By a model's name. */
export type Prices = Record<string, Rates>;

/** In billionths of a dollar. Whole numbers add up to the same sum in any order. */
export type Charges = Tokens;
export const CHARGES_PER_USD = 1e9;

type Used = Pick<Facts, keyof Rates>;

function chargesAt(rates: Rates, used: Used): Charges {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWriteHour = cacheWrite } = rates;
  const rateOf = { input, cacheRead, cacheWrite, output };
  const charges: Charges = {};
  for (const kind of TOKEN_KINDS) {
    const count = used[kind];
    const rate = rateOf[kind];
    if (count === undefined || rate === undefined) continue;
    const hourLong = kind === "cacheWrite" ? Math.min(count, used.cacheWriteHour ?? 0) : 0;
    const millionths = (count - hourLong) * rate + hourLong * (cacheWriteHour ?? rate);
    charges[kind] = Math.round(millionths * (CHARGES_PER_USD / 1e6));
  }
  return charges;
}

let priceList: typeof PriceList | undefined;

/** Prices a model's requests of that time. It gives nothing for one that has no list price. */
export function listPrice(model: string, time: number | undefined): (usage: Facts) => Charges | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- `analyze` cannot wait for an import()
  priceList ??= require("./price-list") as typeof PriceList;
  const ratesFor = priceList.listedRates(model, time);
  return (usage) => {
    // A total of many requests does not show that any one of them was long.
    const context = usage.isTotal ? 0 : (usage.input ?? 0) + (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0);
    const rates = ratesFor(context, usage.isFast === 1);
    return rates && addTokens(undefined, chargesAt(rates, usage));
  };
}

/** What the agent says that a request cost. Agents write 0 when they know no price, so only a free model's 0 counts. */
export function recordedCharge({ costUsd, model = "" }: Facts): number | undefined {
  if (costUsd === undefined || (costUsd === 0 && !isFree(model))) return undefined;
  return Math.round(costUsd * CHARGES_PER_USD);
}

const spelled = (model: string) => model.trim().toLowerCase().replace(/[. ]/g, "-");
const withoutProviderAndDate = (model: string) => model.replace(/^.*\/|[-@]20\d\d-?\d\d-?\d\d$/g, "");

export type Repricer = (model: string, used: Used, listed: Charges | undefined) => Charges | undefined;

/** Puts the user's prices in place of list prices. A rate that they leave out stays as listed. */
export function repricer(prices: Prices = {}): Repricer {
  const byName = new Map(Object.entries(prices).map(([model, rates]) => [spelled(model), rates]));
  const found = new Map<string, Rates | null>();
  const named = (name: string) => byName.get(name) ?? byName.get(withoutProviderAndDate(name));
  const find = (model: string) => named(spelled(model)) ?? named(spelled(bareName(model))) ?? null;
  return (model, used, listed) => {
    const rates = entryOf(found, model, () => find(model));
    if (!rates) return listed;
    const charges = chargesAt(rates, used);
    for (const kind of TOKEN_KINDS) if (listed && rates[kind] === undefined) charges[kind] = listed[kind];
    return charges;
  };
}

const RATE_NAMES: readonly string[] = [...TOKEN_KINDS, "cacheWriteHour"];
const isRecord = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function areRates(value: unknown): value is Rates {
  if (!isRecord(value)) return false;
  const isRate = (rate: unknown) => typeof rate === "number" && Number.isFinite(rate) && rate >= 0;
  const isWhole = !("cacheWriteHour" in value) || "cacheWrite" in value;
  return isWhole && Object.entries(value).every(([name, rate]) => RATE_NAMES.includes(name) && isRate(rate));
}

/** The sound entries of what a user wrote, and what is wrong with the first of the others. */
export function readPrices(value: unknown): { prices: Prices; problem?: string } {
  if (!isRecord(value)) return { prices: {}, problem: "It must be an object of models' names and their rates." };
  const entries: [string, unknown][] = Object.entries(value);
  const prices = Object.fromEntries(entries.filter((entry): entry is [string, Rates] => areRates(entry[1])));
  const [wrong] = entries.find(([, rates]) => !areRates(rates)) ?? [];
  if (wrong === undefined) return { prices };
  const rates = "input, output, cacheRead, cacheWrite and, with that, cacheWriteHour";
  return { prices, problem: `"${wrong}" takes numbers of 0 or more for ${rates}.` };
}
