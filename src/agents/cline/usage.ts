import type { Usage } from "../../model/events";
import { count, type Json } from "../json";

export type Spent = Pick<Usage, "input" | "output" | "cacheRead" | "cacheWrite" | "costUsd">;

/** A cost of zero is also what is recorded for a model whose price is not known, so it says nothing. */
const costOf = (value: unknown) => count(value) || undefined;

/** For input that includes the cache, unless it is too small to. */
export function lessCache(spent: Spent): Spent {
  const { input, cacheRead = 0, cacheWrite = 0 } = spent;
  const cached = cacheRead + cacheWrite;
  return input !== undefined && input >= cached ? { ...spent, input: input - cached } : spent;
}

/** What a row of a task says that its request took. */
export function spentInRow(fields: Json): Spent | undefined {
  const spent = {
    input: count(fields.tokensIn),
    output: count(fields.tokensOut),
    cacheRead: count(fields.cacheReads),
    cacheWrite: count(fields.cacheWrites),
    costUsd: costOf(fields.cost),
  };
  return Object.values(spent).some(Boolean) ? spent : undefined;
}

export function spentInMessage(metrics: Json): Spent | undefined {
  const input = count(metrics.inputTokens);
  const output = count(metrics.outputTokens);
  if (input === undefined && output === undefined) return undefined;
  const cache = { cacheRead: count(metrics.cacheReadTokens), cacheWrite: count(metrics.cacheWriteTokens) };
  return lessCache({ input, output, ...cache, costUsd: costOf(metrics.cost) });
}
