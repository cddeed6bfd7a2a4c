import type { Lasted, Survival } from "../../model/analytics/insights";
import { lostLines, mostLostFirst } from "../../model/analytics/survival";
import { agentShare, FOLDER_COLUMNS, LASTED_COLUMNS, leftOutNote, sliceName } from "../analytics-figures";
import { lineCostText } from "../cost-wording";
import { formatCount, formatPercent, plural } from "../format";
import { useChoice } from "../page/choice";
import { MOST_ROWS, type SurvivalState } from "./analytics-report";
import { BarsCard } from "./bars-card";
import { Figure, Question } from "./card";
import { toSlice } from "./links";

const METHOD =
  "Each line of the working tree is traced to the edit that wrote it, as blame does. A line lasted if it is still " +
  "traced to its session. Work on an unmerged branch is not on this branch: it counts as neither lasted nor lost. " +
  "Blank lines, lines that their own session took back, and ignored, binary and generated files are not counted.";

const GROUPS = {
  Session: ["session", "bySession"],
  Model: ["model", "byModel"],
  Agent: ["agent", "byAgent"],
} as const;

const lastedText = ({ share, written }: Lasted) =>
  share === undefined ? "–" : `${formatPercent(share)} of ${formatCount(written)} lasted`;
const lostText = (row: Lasted) => `${formatCount(lostLines(row))} of ${formatCount(row.written)} lost`;

function LinesCard({ survival }: { survival: Survival }) {
  const [noun, buttons] = useChoice("Lines by", ["Session", "Model", "Agent"]);
  const [order, orderButtons] = useChoice("Order of lines", ["Most lasted", "Most lost"]);
  const [dimension, list] = GROUPS[noun];
  const rows = order === "Most lost" ? survival[list].toSorted(mostLostFirst) : survival[list];

  return (
    <BarsCard
      title="Lines by"
      controls={[buttons, orderButtons]}
      note={rows.length >= MOST_ROWS ? `The table has the first ${MOST_ROWS}.` : undefined}
      rows={rows.slice(0, MOST_ROWS)}
      noun={noun}
      name={sliceName}
      action={(row) => toSlice(dimension, row.key, sliceName(row))}
      columns={LASTED_COLUMNS}
      parts={[
        { tone: "main", label: "Lasted", size: (row) => row.surviving },
        { tone: "soft", label: "Lost: changed or removed since", size: lostLines },
        { tone: "faint", label: "Not on this branch", size: (row) => row.notOnThisBranch },
      ]}
      text={order === "Most lost" ? lostText : lastedText}
    />
  );
}

const FoldersCard = ({ folders }: { folders: Survival["byFolder"] }) => (
  <BarsCard<Survival["byFolder"][number]>
    title="Written by agents, by folder"
    rows={folders}
    noun="Folder"
    name={({ label }) => label}
    isPath
    action={({ path }) => ({ kind: "file", path })}
    columns={FOLDER_COLUMNS}
    parts={[
      { tone: "main", label: "By these sessions", size: (row) => row.agentLines },
      { tone: "faint", label: "Other lines", size: (row) => row.lines - row.agentLines },
    ]}
    text={agentShare}
  />
);

const Answer = ({ survival }: { survival: Survival }) => (
  <>
    {[...(survival.warnings ?? []), leftOutNote(survival)].filter(Boolean).map((warning) => (
      <p class="muted" key={warning}>
        {warning}
      </p>
    ))}
    <dl class="figures">
      <Figure
        label="Lasted"
        figure={formatCount(survival.surviving)}
        detail={`of ${plural(survival.written, "line")} written`}
      />
      <Figure label="Not on this branch" figure={formatCount(survival.notOnThisBranch)} detail="lines, unmerged" />
      <Figure
        label="Cost per surviving line"
        figure={lineCostText(survival) ?? (survival.surviving > 0 ? "Unpriced" : "–")}
        detail={survival.usesRecordedCost ? "estimated, with recorded costs" : "estimated"}
      />
      <Figure
        label={survival.roots.length > 1 ? `Share of ${survival.roots.length} repositories` : "Share of the repository"}
        figure={agentShare(survival)}
        detail={`of ${plural(survival.lines, "line")}`}
      />
    </dl>
    <LinesCard survival={survival} />
    <FoldersCard folders={survival.byFolder} />
  </>
);

const Working = ({ progress }: Extract<SurvivalState, { kind: "working" }>) => (
  <label class="card working">
    Tracing lines{progress ? `: ${formatCount(progress.done)} of ${plural(progress.total, "file")}` : "…"}
    <progress value={progress?.done ?? 0} max={Math.max(1, progress?.total ?? 0)} />
  </label>
);

export const SurvivalSection = ({ state }: { state: SurvivalState }) => (
  <Question title="What lasted?" note={METHOD}>
    {state.kind === "ready" && <Answer survival={state.survival} />}
    {state.kind === "working" && <Working {...state} />}
    {state.kind === "unavailable" && <p class="card">{state.reason}</p>}
  </Question>
);
