// How every surface says where a cost comes from, and that a figure is partial.
import type { Lasted, Spend } from "../model/analytics/insights";
import { formatCompact, formatLineCost, formatUsd, known } from "./format";

const isRecorded = ({ recordedCostUsd }: Spend) => recordedCostUsd !== undefined;
const plusIf = (isPartial: unknown) => (isPartial ? "+" : "");

/** "at list price", "as the agent recorded", or both. */
export function costBasis(spends: readonly Spend[]): string {
  const prices = spends.some(({ usesOwnPrices }) => usesOwnPrices) ? "at your prices where set" : "at list price";
  if (!spends.some(isRecorded)) return prices;
  return spends.some(({ costs }) => costs) ? `${prices}, else as the agent recorded` : "as the agent recorded";
}

/** "$12.30"; "$12.30+" if it leaves something out; "Unpriced" if there is neither a price nor a recorded cost. */
export const costText = ({ costUsd, isCostPartial }: Spend): string =>
  costUsd === undefined ? "Unpriced" : formatUsd(costUsd) + plusIf(isCostPartial);

function costSource(spend: Spend): string | undefined {
  if (isRecorded(spend)) return spend.costs ? "partly recorded" : "recorded";
  return spend.costs && (spend.usesOwnPrices ? "your prices" : "list price");
}

/** For a table of these rows. There is none if no cost was recorded, since one note then speaks for all. */
export const sourceColumns = (rows: readonly Spend[]) =>
  rows.some(isRecorded) ? [{ heading: "Basis", cell: costSource, align: "right" as const }] : [];

/** For a cost that stands alone: "$12.30", "$12.30 recorded". */
export const costWithSource = (spend: Spend): string =>
  isRecorded(spend) ? `${costText(spend)} ${costSource(spend) ?? ""}` : costText(spend);

/** "+" if more tokens were used than were recorded. */
export const tokensMark = (spend: Spend): string =>
  plusIf(spend.sessionsWithoutTokens ?? spend.sessionsWithPartialTokens);

/** One of the spend's counts: "1.2k", "1.2k+". */
export const tokensText = (spend: Spend, count: number | undefined): string | undefined =>
  known(count, (tokens) => formatCompact(tokens) + tokensMark(spend));

export const lineCostText = ({ costPerSurvivingLine, isCostPartial }: Partial<Lasted> = {}): string | undefined =>
  known(costPerSurvivingLine, (cost) => formatLineCost(cost) + plusIf(isCostPartial));

/** After a list of a session's counts. */
export const PARTIAL_NOTE = "(partial: the agent did not record all)";

const PLUS_NOTE = "A + leaves out what is unpriced or was not recorded.";

/** If a table of these rows has one. */
export const plusNote = (rows: readonly Spend[]): string | undefined =>
  rows.some((row) => row.isCostPartial ?? (row.tokens && tokensMark(row))) ? PLUS_NOTE : undefined;
