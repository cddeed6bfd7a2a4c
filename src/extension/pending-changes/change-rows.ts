import { posix } from "node:path";
import { type ChangeSet, type Compared, groupsOf, type ReviewedChanges, type SharedFile } from "../../model/change-set";
import { dotted, paragraphs } from "../../report/joined";
import { linesOf, NO_SESSION, notesOf, totalsOf } from "../../report/wording";
import { type Row, sessionFields } from "../rows/row";
import { facts, literal, quoted, sessionTooltip } from "../rows/tooltips";
import { oneLine } from "../rows/wording";
import { reviewRows } from "./review-rows";

const MOST_PROMPTS = 3;
const NO_SESSION_MEANS = "No transcript shows these changes. A person, a script or a formatter may have made them.";

function fileTooltip(part: SharedFile): string {
  const { file, share } = part;
  const titleOf = (id?: string) => file.sessions.find((session) => session.id === id)?.title ?? NO_SESSION;
  const others = file.shares.filter((other) => other !== share);
  return paragraphs(
    `**${literal(oneLine(file.label))}**`,
    facts({ Change: dotted(linesOf(share), notesOf(part)) }),
    ...others.map((other) => facts({ "Shared with": dotted(titleOf(other.sessionId), linesOf(other)) })),
    ...share.prompts.slice(-MOST_PROMPTS).map(quoted),
  );
}

function fileRow(compared: Compared, part: SharedFile): Row {
  const { label, fromLabel, status } = part.file;
  const { dir, base } = posix.parse(label);
  return {
    id: JSON.stringify([part.share.sessionId, label]),
    label: oneLine(base),
    description: oneLine(dotted(linesOf(part.share), notesOf(part), dir)),
    icon: { file: label },
    tooltip: () => fileTooltip(part),
    onClick: ["backstory.openChange", { ...compared, label, fromLabel, status, line: part.share.line }],
  };
}

const warningRow = (warning: string): Row => ({
  id: `warning ${warning}`,
  label: "Git's evidence is incomplete",
  description: oneLine(warning),
  icon: { id: "info" },
  tooltip: () => literal(oneLine(warning, Infinity)),
});

/** After the checks and commits, a row for each session and one for what no session made. Warnings come last. */
export function changeRows(set: ReviewedChanges): Row[] {
  const { root, base, head, files, warnings = [] } = set;
  return [...reviewRows(set), ...groupRows(files, { root, base, head }), ...warnings.map(warningRow)];
}

const groupRows = (files: ChangeSet["files"], compared: Compared): Row[] =>
  groupsOf(files).map((group): Row => {
    const { session } = group;
    const id = session ? `session ${session.id}` : "none";
    const label = session ? oneLine(session.title) : NO_SESSION;
    const totals = totalsOf(group);
    // A title fills its row, so the totals get their own. Those of one file are on its row already.
    const totalsRow: Row[] = group.files.length > 1 ? [{ id: `totals ${id}`, label: "", description: totals }] : [];
    const children = () => [...totalsRow, ...group.files.map((part) => fileRow(compared, part))];
    const common = { id, label, fullLabel: `${label}, ${totals}`, expanded: true, children };
    return session
      ? { ...common, ...sessionFields(session), tooltip: () => sessionTooltip(session) }
      : { ...common, icon: { id: "person" }, tooltip: () => NO_SESSION_MEANS };
  });
