import { posix } from "node:path";
import {
  type ChangeSet,
  type Compared,
  groupsOf,
  type ReviewedChanges,
  type Share,
  type SharedFile,
} from "../../model/change-set";
import { dotted, paragraphs } from "../../report/joined";
import { linesOf, notesOf, totalsOf, withoutSession } from "../../report/wording";
import { type Row, sessionFields } from "../rows/row";
import { facts, literal, quoted, sessionTooltip } from "../rows/tooltips";
import { titleWithAuthor, oneLine } from "../rows/wording";
import { reviewRows } from "./review-rows";

const MOST_PROMPTS = 3;
const NO_SESSION_MEANS = "No transcript shows these changes. A person or a script may have made them.";
const FORMATTING_MEANS = "These changes only touch white space, line breaks, quotes, semicolons or trailing commas.";

function fileTooltip(part: SharedFile): string {
  const { file, share } = part;
  const titleOf = (other: Share) =>
    file.sessions.find(({ id }) => id === other.sessionId)?.title ?? withoutSession(other);
  const others = file.shares.filter((other) => other !== share);
  return paragraphs(
    `**${literal(oneLine(file.label))}**`,
    facts({ Change: dotted(linesOf(share), notesOf(part)) }),
    ...others.map((other) => facts({ "Shared with": dotted(titleOf(other), linesOf(other)) })),
    ...share.prompts.slice(-MOST_PROMPTS).map(quoted),
  );
}

function fileRow(compared: Compared, part: SharedFile): Row {
  const { label, fromLabel, status } = part.file;
  const { dir, base } = posix.parse(label);
  return {
    id: JSON.stringify([part.share.sessionId ?? part.share.formattingOnly, label]),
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

/** After the checks and commits, a row for each session, one for what no session made and one for formatting. Warnings come last. */
export function changeRows(set: ReviewedChanges): Row[] {
  const { root, base, head, files, warnings = [] } = set;
  return [...reviewRows(set), ...groupRows(files, { root, base, head }), ...warnings.map(warningRow)];
}

const groupRows = (files: ChangeSet["files"], compared: Compared): Row[] =>
  groupsOf(files).map((group): Row => {
    const { session, formattingOnly } = group;
    const id = session ? `session ${session.id}` : formattingOnly ? "formatting" : "none";
    const label = session ? titleWithAuthor(session) : withoutSession(group);
    const totals = totalsOf(group);
    // A title fills its row, so the totals get their own. Those of one file are on its row already.
    const totalsRow: Row[] = group.files.length > 1 ? [{ id: `totals ${id}`, label: "", description: totals }] : [];
    const children = () => [...totalsRow, ...group.files.map((part) => fileRow(compared, part))];
    const common = { id, label, fullLabel: `${label}, ${totals}`, expanded: true, children };
    if (session) return { ...common, ...sessionFields(session), tooltip: () => sessionTooltip(session) };
    return formattingOnly
      ? { ...common, icon: { id: "whitespace" }, tooltip: () => FORMATTING_MEANS }
      : { ...common, icon: { id: "person" }, tooltip: () => NO_SESSION_MEANS };
  });
