import type { SessionFile } from "../../model/answers";
import { baseName } from "../../model/paths";
import type { Session } from "../../model/session";
import { dayLabel, formatAge, localDay, plural } from "../../report/format";
import type { Row } from "../rows/row";
import { facts, literal, paragraphs, sessionTooltip } from "../rows/tooltips";
import { dotted, linesChanged, oneLine, setbackMark, setbacks, shortened, triedToEdit } from "../rows/wording";

/** Enough to tell titles apart, and short enough that the age and the branch are not pushed out of a side bar. */
const TITLE_LENGTH = 28;

type FilesOf = (sessionId: string) => Promise<SessionFile[]>;

function fileRow(parentId: string, file: SessionFile): Row {
  const { label, localPath } = file;
  const name = baseName(label) || label;
  const folder = label.slice(0, Math.max(0, label.lastIndexOf(name) - 1));
  const gone = localPath === undefined;
  return {
    id: `${parentId}/file:${file.path}`,
    label: oneLine(name),
    description: dotted(linesChanged(file), setbacks(file), gone && "missing", oneLine(folder)),
    icon: setbackMark(file)?.icon ?? { file: name },
    tooltip: () =>
      paragraphs(
        `**${literal(oneLine(label))}**`,
        dotted(
          file.edits > 0 && plural(file.edits, "edit"),
          file.added + file.removed > 0 && linesChanged(file),
          setbacks(file),
          file.reads > 0 && plural(file.reads, "read"),
        ),
        facts({ "Recorded as": file.path === localPath ? undefined : file.path, "Now at": localPath }),
        gone && "It is not on this machine now.",
      ),
    onClick: ["backstory.openFile", { label, localPath }],
  };
}

/** The files that were edited, then those that were only read, folded away if there are edits to look at. */
function fileRows(parentId: string, files: SessionFile[]): Row[] {
  if (files.length === 0) return [{ id: `${parentId}/none`, label: "", description: "No files edited or read" }];
  const edited = files.filter(triedToEdit).sort((a, b) => Number(b.edits > 0) - Number(a.edits > 0));
  const read = files.filter((file) => !triedToEdit(file));
  const rows = edited.map((file) => fileRow(parentId, file));
  if (read.length > 0) {
    const id = `${parentId}/read`;
    rows.push({
      id,
      label: "Read",
      description: plural(read.length, "file"),
      icon: { id: "eye" },
      expanded: edited.length === 0,
      children: () => read.map((file) => fileRow(id, file)),
    });
  }
  return rows;
}

function sessionRow(session: Session, filesOf: FilesOf, now: number): Row {
  const id = `session:${session.id}`;
  const title = oneLine(session.title);
  return {
    id,
    label: shortened(title, TITLE_LENGTH),
    fullLabel: title,
    description: dotted(formatAge(session.modifiedTime, now), session.branch && oneLine(session.branch)),
    icon: { id: "comment-discussion" },
    tooltip: () => sessionTooltip(session),
    sessionId: session.id,
    children: async () => fileRows(id, await filesOf(session.id)),
  };
}

/** Sessions in their given order, under the day on which each was last active. */
export function dayRows(sessions: Session[], filesOf: FilesOf, now: number): Row[] {
  const days = new Map<string, { label: string; rows: Row[] }>();
  for (const session of sessions) {
    const day = localDay(session.modifiedTime);
    const group = days.get(day) ?? { label: dayLabel(session.modifiedTime, now), rows: [] };
    group.rows.push(sessionRow(session, filesOf, now));
    days.set(day, group);
  }
  return [...days].map(([day, { label, rows }]) => ({ id: `day:${day}`, label, expanded: true, children: () => rows }));
}
