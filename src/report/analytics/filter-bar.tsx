import { useContext } from "preact/hooks";
import { localDay } from "../format";
import { type AnalyticsReport, FACETS, isDay, type Query, SPANS, TEAM } from "./analytics-report";
import { DispatchContext, Link } from "./links";

const FACET_NAMES = {
  agent: ["Agent", "All agents"],
  model: ["Model", "All models"],
  branch: ["Branch", "All branches"],
} as const;

interface SelectProps {
  label: string;
  value?: string;
  /** Each a value and its label; "" stands for no value. */
  options: (readonly [string, string])[];
  change: (value: string | undefined) => void;
}

function Select({ label, value = "", options, change }: SelectProps) {
  // A filter stays visible after the last session that it matched is gone.
  const all = options.some(([option]) => option === value) ? options : [...options, [value, value]];
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => change(currentTarget.value || undefined)}>
      {all.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export const isFiltered = (query: Query): boolean =>
  [query.since, query.until, ...FACETS.map((facet) => query[facet])].some(Boolean);

export function FilterBar({ query, report }: { query: Query; report: AnalyticsReport }) {
  const dispatch = useContext(DispatchContext);
  const change = (fields: Query) => dispatch({ kind: "show", query: { ...query, ...fields } });
  const { since = "", until } = query;
  const { colleagues = [] } = report;
  const isCustom = isDay(since) || until !== undefined;
  const active = report.analytics.activity.map(({ day }) => day);
  const today = localDay(Date.now());
  const custom = { since: active[0] ?? today, until: active.at(-1) ?? today };
  const dayInput = (field: "since" | "until", label: string) => (
    <input
      type="date"
      aria-label={label}
      max="9999-12-31"
      value={query[field] ?? ""}
      onChange={({ currentTarget: { value } }) => isDay(value) && change({ [field]: value })}
    />
  );
  return (
    <div class="filters" role="group" aria-label="Filters">
      {report.workspace !== undefined && (
        <Select
          label="Projects"
          value={query.scope}
          options={[
            ["", "This repository"],
            ["all", "All projects"],
          ]}
          change={(scope) => change({ scope: scope === "all" ? scope : undefined })}
        />
      )}
      {(colleagues.length > 0 || query.author !== undefined) && (
        <Select
          label="Author"
          value={query.author}
          options={[
            ["", "Your sessions"],
            [TEAM, "Whole team"],
            ...colleagues.map(({ value, label }) => [value, label] as const),
          ]}
          change={(author) => change({ author })}
        />
      )}
      <Select
        label="Dates"
        value={isCustom ? "custom" : since}
        options={[["", "All time"], ...Object.entries(SPANS), ["custom", "Between…"]]}
        change={(span) => change(span === "custom" ? custom : { since: span, until: undefined })}
      />
      {isCustom && [dayInput("since", "From"), dayInput("until", "To")]}
      {FACETS.map((facet) => (
        <Select
          key={facet}
          label={FACET_NAMES[facet][0]}
          value={query[facet]}
          options={[
            ["", FACET_NAMES[facet][1]],
            ...report.facets[facet].map(({ value, label }) => [value, label] as const),
          ]}
          change={(value) => change({ [facet]: value })}
        />
      ))}
      {isFiltered(query) && (
        <Link action={{ kind: "show", query: { scope: query.scope, author: query.author } }}>Clear filters</Link>
      )}
      <Link class="link last" action={{ kind: "pickSession" }}>
        One session…
      </Link>
    </div>
  );
}
