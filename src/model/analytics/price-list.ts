// List prices, from the data bundled with the library. It is large, so only `listPrice` loads this file.
import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import { entryOf } from "../collections";

/** US dollars for a million tokens. */
export interface Rates {
  input?: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** For a cache write that is kept for an hour. */
  cacheWriteHour?: number;
  output?: number;
}

interface Listing {
  name: string;
  providerId: string;
}

/** Asked for a model that its maker does not list. */
const RESELLERS = ["github-copilot", "cursor", "zai"];

/** A model's name as an agent wrote it, then as its maker might. */
function spellings(model: string): string[] {
  const bare = model.replace(/^.*\/|^(?:[\w-]+\.)?anthropic\.|\[\w+\]$/g, "").replaceAll(" ", "-");
  const plain = bare
    .replace(/(?:-(?:thinking|minimal|low|medium|x?high))+$/, "")
    .replace(/^claude-(\d\.\d)-([a-z]+)/, "claude-$2-$1")
    .replace(/^(claude-[a-z]+-\d)(\d)$/, "$1.$2");
  return [...new Set([bare, plain, `${plain}-preview`])];
}

function find(model: string): Listing | null {
  const places = [undefined, ...RESELLERS].flatMap((providerId) =>
    spellings(model).map((name) => ({ name, providerId })),
  );
  if (model.includes("/")) places.push({ name: model, providerId: "openrouter" });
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

/** The model's rates at that time, by the size of a request. Undefined if it is not listed. */
export function listedRates(model: string, time: number | undefined): ((contextTokens: number) => Rates) | undefined {
  const listing = entryOf(listings, model, () => find(model.trim().toLowerCase()));
  const timestamp = time === undefined ? undefined : new Date(time);
  const prices = listing && calcPrice({}, listing.name, { providerId: listing.providerId, timestamp })?.model_price;
  if (prices?.input_mtok === undefined || prices.output_mtok === undefined) return undefined;
  return (contextTokens) => ({
    input: rateAt(prices.input_mtok, contextTokens),
    cacheRead: rateAt(prices.cache_read_mtok, contextTokens),
    cacheWrite: rateAt(prices.cache_write_mtok, contextTokens),
    cacheWriteHour: rateAt(prices.cache_write_1h_mtok, contextTokens),
    output: rateAt(prices.output_mtok, contextTokens),
  });
}
