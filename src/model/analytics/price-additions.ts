// Prices that the library lacks. Each is from the maker's own page, and the library's goes first once it has one.
import type { Rates } from "./rates";

export const ADDED_PRICES = new Map<string, Rates & { upToTokens: number }>([
  // https://developers.openai.com/api/docs/models/gpt-6.3-astra. A longer request has other rates, and stays unpriced.
  ["gpt-6.3-astra", { input: 8, cacheRead: 0.4, cacheWrite: 10, output: 40, upToTokens: 272_000 }],
]);
