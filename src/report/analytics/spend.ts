import type { Slice, Spend } from "../../model/analytics/insights";
import { numeric, tokenRows } from "../analytics-figures";
import { costText, sourceColumns, tokensText } from "../cost-wording";
import { formatCompact, formatCount, formatPercent, known } from "../format";

export const tokenTotal = ({ tokens }: Spend): number | undefined =>
  tokens && tokenRows(tokens).reduce((sum, { count }) => sum + count, 0);

export const spendColumns = (slices: readonly Slice[]) => [
  numeric<Slice>("Cost", costText),
  ...sourceColumns(slices),
  numeric<Slice>("Tokens", (slice) => tokensText(slice, tokenTotal(slice))),
  ...(slices.some(({ unpricedTokens }) => unpricedTokens)
    ? [
        numeric<Slice>("Unpriced tokens", ({ unpricedTokens }) =>
          unpricedTokens ? formatCompact(unpricedTokens) : undefined,
        ),
      ]
    : []),
  numeric<Slice>("Cache hits", ({ cacheHitRate }) => known(cacheHitRate, formatPercent)),
  numeric<Slice>("Prompts", ({ promptCount }) => formatCount(promptCount)),
  numeric<Slice>("Tool calls", ({ toolCalls }) => formatCount(toolCalls)),
];
