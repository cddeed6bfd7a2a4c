import type { Analytics } from "../../model/analytics/analytics";
import { errorTotal } from "../analytics-figures";
import { costBasis, costText, tokensMark, tokensText } from "../cost-wording";
import { formatCount, formatPercent, plural } from "../format";
import type { SurvivalState } from "./analytics-report";
import { Figure } from "./card";
import { tokenTotal } from "./spend";

function lasted(state: SurvivalState): { figure: string; detail: string } {
  if (state.kind === "working") return { figure: "…", detail: "tracing lines" };
  if (state.kind === "unavailable") return { figure: "–", detail: "not known" };
  const { share, written, notOnThisBranch } = state.survival;
  if (share !== undefined) return { figure: formatPercent(share), detail: `of ${plural(written, "line")} written` };
  return { figure: "–", detail: notOnThisBranch > 0 ? "not on this branch" : "no lines written" };
}

export function Headlines({ analytics, survival }: { analytics: Analytics; survival: SurvivalState }) {
  const { promptCount, toolCalls, costUsd } = analytics;
  const reported = tokenTotal(analytics);
  // Both bases in full would not fit under the figure. The section on cost has them.
  const isMixed = analytics.costs && analytics.recordedCostUsd !== undefined;
  const basis =
    (isMixed ? "priced or recorded" : costBasis([analytics])) + (analytics.isCostPartial ? ", partial" : "");
  const tokensDetail = tokensMark(analytics) ? "cache included, partial" : "cache included";
  return (
    <dl class="figures headlines">
      <Figure
        label="Estimated cost"
        figure={costText(analytics)}
        detail={costUsd === undefined ? "no price or no tokens" : basis}
      />
      <Figure label="Still in the code" {...lasted(survival)} />
      <Figure
        label="Tokens"
        figure={tokensText(analytics, reported) ?? "–"}
        detail={reported === undefined ? "not recorded" : tokensDetail}
      />
      <Figure label="Prompts" figure={formatCount(promptCount)} detail="typed by a person" />
      <Figure label="Tool calls" figure={formatCount(toolCalls)} detail={plural(errorTotal(analytics), "error")} />
    </dl>
  );
}
