// List prices, from the data bundled with the library. It is large, so only `listPrice` loads this file.
import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import { entryOf } from "../collections";
import { bareName, isFree } from "./model-names";
import { ADDED_PRICES } from "./price-additions";
import type { Rates } from "./rates";

interface Listing {
  name: string;
  providerId: string;
}

/** Asked for a model that its maker does not list. */
const RESELLERS = ["github-copilot", "cursor", "zai"];

/** A model's name as an agent wrote it, then as its maker might. */
function spellings(model: string): string[] {
  const bare = bareName(model);
  const plain = bare
    .replace(/(?:-(?:thinking|minimal|low|medium|x?high))+$/, "")
    .replace(/^claude-(\d\.\d)-([a-z]+)/, "claude-$2-$1")
    .replace(/^(claude-[a-z]+-\d)(\d)$/, "$1.$2");
  return [...new Set([bare, plain, `${plain}-preview`])];
}

function find(model: string): Listing | null {
  // The library matches by prefix, and would give the paid model's price.
  if (isFree(model)) return null;
  const places = [undefined, ...RESELLERS].flatMap((providerId) =>
    spellings(model).map((name) => ({ name, providerId })),
  );
  if (model.includes("/")) places.push({ name: model, providerId: "openrouter" });
  // Bedrock's ids name the maker, as in "us.amazon.nova-pro-v1:0".
  if (/^[a-z-]+\.[a-z]/.test(bareName(model))) places.push({ name: bareName(model), providerId: "aws" });
  for (const { name, providerId } of places) {
    const found = calcPrice({}, name, { providerId });
    // The library matches by prefix, but a model's fast mode costs several times as much.
    const isOtherMode = /^claude.*-fast/.test(name) && !found?.model.id.includes("fast");
    if (found && !isOtherMode) return { name, providerId: found.provider.id };
  }
  return null;
}

function rateAt(price: ModelPrice[string], contextTokens: number): number | undefined {
  if (typeof price !== "object") return price;
  return price.tiers.findLast(({ start }) => contextTokens > start)?.price ?? price.base;
}

const listings = new Map<string, Listing | null>();

function pricesOf(model: string, time: number | undefined): ModelPrice | undefined {
  const listing = entryOf(listings, model, () => find(model.trim().toLowerCase()));
  const timestamp = time === undefined ? undefined : new Date(time);
  const prices = listing && calcPrice({}, listing.name, { providerId: listing.providerId, timestamp })?.model_price;
  return prices?.input_mtok === undefined || prices.output_mtok === undefined ? undefined : prices;
}

/** A fast mode multiplies every rate. The library has those modes only as models of a reseller. */
function fastFactor(model: string, prices: ModelPrice, time: number | undefined): number | undefined {
  const dotted = bareName(model)
    .replace(/[-@]\d{8}$/, "")
    .replace(/(\d)-(\d)$/, "$1.$2");
  const fast = rateAt(pricesOf(`anthropic/${dotted.replace(/-fast$/, "")}-fast`, time)?.input_mtok, 0);
  const standard = rateAt(prices.input_mtok, 0);
  return fast && standard ? fast / standard : undefined;
}

/** The model's rates at that time, by the size of a request. Undefined where none are listed. */
export function listedRates(
  model: string,
  time: number | undefined,
): (contextTokens: number, isFast: boolean) => Rates | undefined {
  const prices = pricesOf(model, time);
  const added = prices
    ? undefined
    : spellings(model)
        .map((name) => ADDED_PRICES.get(name))
        .find(Boolean);
  return (contextTokens, isFast) => {
    if (!prices) return added && !isFast && contextTokens <= added.upToTokens ? added : undefined;
    const factor = isFast ? fastFactor(model, prices, time) : 1;
    if (factor === undefined) return undefined;
    const rate = (price: ModelPrice[string]) => {
      const standard = rateAt(price, contextTokens);
      return standard && standard * factor;
    };
    return {
      input: rate(prices.input_mtok),
      cacheRead: rate(prices.cache_read_mtok),
      cacheWrite: rate(prices.cache_write_mtok),
      cacheWriteHour: rate(prices.cache_write_1h_mtok),
      output: rate(prices.output_mtok),
    };
  };
}
