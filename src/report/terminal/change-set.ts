import { agentLabel } from "../../model/agent-labels";
import { type ChangeGroup, type ChangeSet, groupsOf } from "../../model/change-set";
import { paragraphs } from "../joined";
import { terminalLine } from "../terminal-text";
import { linesOf, NO_SESSION, notesOf, totalsOf } from "../wording";
import type { ListLayout } from "./sessions";
import { fitLine } from "./table";

const STATUS_LETTERS = { added: "A", modified: "M", deleted: "D", renamed: "R" };

function groupText(group: ChangeGroup, { width, shortId }: ListLayout): string {
  const { session, files } = group;
  const heading = session
    ? `${shortId(session.id)}  ${agentLabel(session.agent)} (${totalsOf(group)})  ${session.title}`
    : `${NO_SESSION} (${totalsOf(group)})`;
  const countWidth = Math.max(...files.map(({ share }) => linesOf(share).length));
  // Paths are never cut, so that they can be copied.
  const rows = files.map((part) => {
    const { file, share } = part;
    const notes = notesOf(part) && `  (${notesOf(part)})`;
    return terminalLine(
      `  ${STATUS_LETTERS[file.status]}  ${linesOf(share).padEnd(countWidth)}  ${file.label}${notes}`,
    );
  });
  return [fitLine(heading, width), ...rows].join("\n");
}

export const changeSetText = ({ files }: ChangeSet, layout: ListLayout): string =>
  paragraphs(...groupsOf(files).map((group) => groupText(group, layout)));
