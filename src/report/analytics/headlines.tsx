import type { Analytics } from "../../model/analytics";
import { errorTotal, tokenRows, type TokenRow, estimatedTokenRows } from "../analytics-figures";
import { formatCompact, formatCount, formatDuration, formatPercent, plural } from "../format";

const Headline = ({ label, figure, detail }: { label: string; figure: string; detail: string }) => (
  <div>
    <dt>{label}</dt>
    <dd class="figure">{figure}</dd>
    <dd class="muted">{detail}</dd>
  </div>
);

const total = (rows: readonly TokenRow[]) => formatCompact(rows.reduce((sum, row) => sum + row.count, 0));

export function Headlines({ analytics }: { analytics: Analytics }) {
  const { promptCount, eventCount, durationMs, activeTimeMs, toolCalls, toolCounts, successRate } = analytics;
  const reported = tokenRows(analytics.tokens);
  const isTimed = Object.keys(analytics.maxLatencyMs).length > 0;
  return (
    <dl class="headlines">
      <Headline label="Prompts" figure={formatCount(promptCount)} detail={`of ${plural(eventCount, "event")}`} />
      <Headline
        label="Tool calls"
        figure={formatCount(toolCalls)}
        detail={`with ${plural(Object.keys(toolCounts).length, "tool")}`}
      />
      <Headline
        label="Success rate"
        figure={successRate === undefined ? "–" : formatPercent(successRate)}
        detail={successRate === undefined ? "no tool calls" : plural(errorTotal(analytics), "error")}
      />
      <Headline label="Duration" figure={formatDuration(durationMs)} detail="breaks included" />
      <Headline
        label="Active time"
        figure={isTimed ? formatDuration(activeTimeMs) : "–"}
        detail={isTimed ? "in tool calls" : "no timed calls"}
      />
      <Headline
        label="Tokens"
        figure={total(reported.length > 0 ? reported : estimatedTokenRows(analytics))}
        detail={reported.length > 0 ? "as reported" : "estimated"}
      />
    </dl>
  );
}
