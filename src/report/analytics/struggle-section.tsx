import type { Example, FailureGroup, FileFigures, Struggles } from "../../model/analytics/insights";
import { errorTotal, numeric, REVISIT_COLUMNS, successOf, TOOL_COLUMNS, toolRows } from "../analytics-figures";
import { formatCount, formatDate, plural } from "../format";
import type { AnalyticsReport, Action } from "./analytics-report";
import { BarsCard, LinkedTable } from "./bars-card";
import { Card, Figure, Question } from "./card";
import { toEvent } from "./links";

const [, CALLS, ERRORS, SUCCESS] = TOOL_COLUMNS;

function CallsCard({ report: { analytics, effort } }: { report: AnalyticsReport }) {
  const examples = new Map(
    effort.time.tools.map(({ name, example, failedExample }) => [name, failedExample ?? example]),
  );
  const action = ({ name }: { name: string }): Action => {
    const example = examples.get(name);
    return example ? toEvent(example) : { kind: "sessions", title: "Tool calls" };
  };
  return (
    <BarsCard
      title="Calls by tool"
      rows={toolRows(analytics)}
      noun="Tool"
      name={({ name }) => name}
      action={action}
      columns={[CALLS, ERRORS, SUCCESS]}
      parts={[
        { tone: "main", label: "Without error", size: ({ calls, errors, unknowns = 0 }) => calls - errors - unknowns },
        { tone: "danger", label: "Errors", size: ({ errors }) => errors },
        { tone: "faint", label: analytics.unknownCounts && "Outcome unknown", size: ({ unknowns = 0 }) => unknowns },
      ]}
      text={({ calls, errors }) => formatCount(calls) + (errors > 0 ? ` · ${plural(errors, "error")}` : "")}
    />
  );
}

const FailuresCard = ({ failures }: Pick<Struggles, "failures">) => (
  <BarsCard<FailureGroup>
    title="Failures by cause"
    rows={failures}
    noun="Failure"
    name={({ what, cause }) => `${what}: ${cause}`}
    action={({ example }) => toEvent(example)}
    columns={[numeric("Times", ({ count }) => formatCount(count))]}
    parts={[{ tone: "danger", size: ({ count }) => count }]}
    text={({ count }) => formatCount(count)}
  />
);

const FilesCard = ({ files }: Pick<Struggles, "files">) => (
  <BarsCard<FileFigures>
    title="Files revisited"
    note="Edits and reads after a session's first of each."
    rows={files}
    noun="File"
    name={({ label }) => label}
    isPath
    action={({ path }) => ({ kind: "file", path })}
    columns={REVISIT_COLUMNS}
    parts={[
      { tone: "main", label: "Edited again", size: (file) => file.repeatedEdits },
      { tone: "soft", label: "Read again", size: (file) => file.repeatedReads },
    ]}
    text={(file) => formatCount(file.repeatedEdits + file.repeatedReads)}
  />
);

/** Enough to tell a file from its namesakes. */
const PATH_PARTS = 3;
const REJECTED = "Edits you rejected";

const RejectedCard = ({ edits }: { edits: readonly Example[] }) => (
  <Card title={REJECTED}>
    <LinkedTable<Example>
      label={REJECTED}
      rows={edits}
      noun="Latest edits"
      name={({ text }) => text?.split(/[\\/]/).slice(-PATH_PARTS).join("/") ?? "An edit"}
      action={toEvent}
      columns={[numeric("When", ({ timestamp }) => timestamp && formatDate(timestamp))]}
    />
  </Card>
);

export function StruggleSection({ report }: { report: AnalyticsReport }) {
  const { analytics } = report;
  const success = successOf(analytics);
  const { files, failures, rejectedEdits, rejectedEditCount } = report.effort.struggles;
  return (
    <Question
      title="Where do agents struggle?"
      note="A tool opens a call that failed, if one did. A file opens its history."
    >
      <dl class="figures">
        <Figure label="Success rate" figure={success?.rate ?? "–"} detail={success?.basis ?? "of 0 tool calls"} />
        <Figure label="Errors" figure={formatCount(errorTotal(analytics))} detail="calls that failed" />
        <Figure label="Rejected edits" figure={formatCount(rejectedEditCount)} detail="not counted as errors" />
      </dl>
      <div class="pair">
        <CallsCard report={report} />
        <FailuresCard failures={failures} />
        <FilesCard files={files} />
        {rejectedEdits.length > 0 && <RejectedCard edits={rejectedEdits} />}
      </div>
    </Question>
  );
}
