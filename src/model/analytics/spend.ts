import { groupBy, sumOf } from "../collections";
import { addTokens, sumOfKinds, TOKEN_KINDS } from "../facts";
import type { Tokens } from "../session";
import { compareText, present } from "../text";
import { type Breakdown, isCalendarUnit, type Slice, type Spend } from "./insights";
import type { Figures } from "./periods";
import { CHARGES_PER_USD, type Prices, repricer } from "./prices";

/** Some of the figures of one day, model, agent, branch or session. */
export type KeyedFigures = Figures & { key: string };

export interface SessionCounts {
  sessions: number;
  withoutTokens: number;
  withPartialTokens: number;
}

type Repriced<Row> = Row & { usesOwnPrices?: boolean };

/** The same figures, at the user's own prices where there are any. */
export function repriced<Row extends Figures>(rows: readonly Row[], prices: Prices): Repriced<Row>[] {
  const reprice = repricer(prices);
  return rows.map((row) => {
    const { model, tokens, cacheWriteHour, charges: listed } = row;
    const charges = reprice(model, { ...tokens, cacheWriteHour }, listed);
    const usesOwnPrices = TOKEN_KINDS.some((kind) => charges?.[kind] !== listed?.[kind]);
    const priced = { ...row, charges, usesOwnPrices, recordedCharge: undefined };
    // A recorded cost cannot be split, so it gives way only to prices for all its tokens.
    return row.recordedCharge !== undefined && (!usesOwnPrices || unpricedIn(priced) > 0) ? row : priced;
  });
}

export const unpricedIn = ({ tokens, charges, recordedCharge }: Figures): number =>
  recordedCharge !== undefined
    ? 0
    : sumOf(TOKEN_KINDS, (kind) => (charges?.[kind] === undefined ? (tokens?.[kind] ?? 0) : 0));

/** All that the model was sent. Where an agent says nothing of its cache, that is no miss, and is left out. */
function sentWithCache({ tokens = {} }: Figures): number {
  const { input = 0, cacheRead, cacheWrite = 0 } = tokens;
  return cacheRead === undefined ? 0 : input + cacheRead + cacheWrite;
}

function inUsd(charges: Tokens): Tokens {
  const costs: Tokens = {};
  for (const kind of TOKEN_KINDS) if (charges[kind] !== undefined) costs[kind] = charges[kind] / CHARGES_PER_USD;
  return costs;
}

export function spendOf(rows: readonly Repriced<Figures>[], counts?: Omit<SessionCounts, "sessions">): Spend {
  let tokens: Tokens | undefined;
  let charges: Tokens | undefined;
  let recorded: number | undefined;
  for (const row of rows) {
    if (row.recordedCharge !== undefined) recorded = (recorded ?? 0) + row.recordedCharge;
    tokens = addTokens(tokens, row.tokens);
    charges = addTokens(charges, row.charges);
  }
  const sent = sumOf(rows, sentWithCache);
  const hasCost = charges !== undefined || recorded !== undefined;
  const unpriced = sumOf(rows, unpricedIn);
  const { withoutTokens = 0, withPartialTokens = 0 } = counts ?? {};
  // A recorded cost does not depend on the tokens in the transcript.
  const leavesOut = unpriced + withoutTokens + (charges ? withPartialTokens : 0) > 0;
  return present<Spend>({
    tokens,
    costUsd: hasCost ? (sumOfKinds(charges) + (recorded ?? 0)) / CHARGES_PER_USD : undefined,
    costs: charges && inUsd(charges),
    recordedCostUsd: recorded && recorded / CHARGES_PER_USD,
    isCostPartial: (hasCost && leavesOut) || undefined,
    usesOwnPrices: rows.some((row) => row.usesOwnPrices) || undefined,
    unpricedTokens: unpriced || undefined,
    sessionsWithoutTokens: withoutTokens || undefined,
    sessionsWithPartialTokens: withPartialTokens || undefined,
    cacheHitRate: sent > 0 ? (tokens?.cacheRead ?? 0) / sent : undefined,
  });
}

export const costliestFirst = (a: Spend, b: Spend): number =>
  (b.costUsd ?? -1) - (a.costUsd ?? -1) || (b.unpricedTokens ?? 0) - (a.unpricedTokens ?? 0);

export const sliceOf = (key: string, rows: readonly Figures[], counts: SessionCounts | undefined): Slice =>
  present<Slice>({
    key,
    sessionCount: counts?.sessions ?? 0,
    promptCount: sumOf(rows, ({ prompts }) => prompts),
    toolCalls: sumOf(rows, ({ toolCalls }) => toolCalls),
    ...spendOf(rows, counts),
  });

/** Dates oldest first, else the costliest first. They have no labels yet. */
export function slicesOf(
  rows: readonly KeyedFigures[],
  counts: ReadonlyMap<string, SessionCounts>,
  by: Breakdown,
): Slice[] {
  const slices = [...groupBy(rows, ({ key }) => key)].map(([key, own]) => sliceOf(key, own, counts.get(key)));
  return slices.sort((a, b) => (isCalendarUnit(by) ? 0 : costliestFirst(a, b)) || compareText(a.key, b.key));
}
