import type { Involvement, Reason } from "../../model/answers";
import type { Session } from "../../model/session";
import { clip } from "../../model/text";
import { colleagueName } from "../../report/author-wording";
import { formatAge, formatCount, formatLines, localDay } from "../../report/format";
import { dotted, joined } from "../../report/joined";
import type { Icon } from "./row";

/** Transcript text as a label: no line breaks, control characters or changes of writing direction. */
export const oneLine = (text: string, most = 200): string =>
  clip(text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ").trim(), most);

/** A quick pick would draw "$(name)" as an icon. */
export const withoutIcons = (text: string): string => text.replace(/\$\([\w~-]+\)/g, "\\$&");

/** Transcript text as a line of a quick pick. */
export const pickText = (text: string, most?: number): string => withoutIcons(oneLine(text, most));

const SHORT_NAME_LENGTH = 12;

/** A short name whole, and "Margaret H." for a long one. */
function shortName(name: string): string {
  if (name.length <= SHORT_NAME_LENGTH) return name;
  const [first = "", ...others] = name.replace(/@\S+$/, "").split(" ");
  const initial = /^\p{L}/u.exec(others.at(-1) ?? "")?.[0];
  return joined(" ", [clip(first, SHORT_NAME_LENGTH), initial && `${initial}.`]);
}

/** "Ada · Fix the rounding" for a colleague's. The name leads, since a side bar cuts a row before its title ends. */
export function titleWithAuthor(session: Session): string {
  const name = colleagueName(session);
  return dotted(name && shortName(name), oneLine(session.title));
}

export type Writes = Omit<Involvement, "reads">;

export const triedToEdit = (writes: Writes): boolean =>
  writes.edits + writes.failedEdits + writes.rejectedEdits + writes.unconfirmedEdits > 0;

/** "+12 −3", where the transcript tells. */
export function linesChanged(writes: Writes): string | undefined {
  if (writes.edits === 0) return undefined;
  return writes.added + writes.removed > 0 ? formatLines(writes) : "edited";
}

/** "1 failed · 2 rejected": the writes that are not known to have changed anything. */
export function setbacks({ failedEdits, rejectedEdits, unconfirmedEdits }: Writes): string {
  return dotted(
    rejectedEdits > 0 && `${formatCount(rejectedEdits)} rejected`,
    failedEdits > 0 && `${formatCount(failedEdits)} failed`,
    unconfirmedEdits > 0 && `${formatCount(unconfirmedEdits)} unconfirmed`,
  );
}

/** For writes of which none is known to have succeeded. */
export function setbackMark(writes: Writes): { word: string; icon: Icon } | undefined {
  if (writes.edits > 0) return undefined;
  if (writes.unconfirmedEdits > 0) return { word: "Unconfirmed", icon: { id: "question" } };
  if (writes.rejectedEdits > 0)
    return { word: "Rejected", icon: { id: "circle-slash", color: "list.warningForeground" } };
  if (writes.failedEdits > 0) return { word: "Failed", icon: { id: "error", color: "list.errorForeground" } };
  return undefined;
}

/** Without the marks of headings, bold type and code, which take up room and say nothing. */
export const unmarked = (text: string): string => text.replace(/^[ \t]*#+ |\*\*|`/gm, "");

const plain = (text: string) => oneLine(unmarked(text));

/** Why an edit was made, on one line. */
export function reasonText({ prompt, approves }: Partial<Reason> = {}): string {
  if (prompt === undefined) return "No prompt was recorded";
  return approves ? `${oneLine(plain(prompt), 12)} → ${plain(approves)}` : plain(prompt);
}

/** Beyond this, every row would say the same number of months. */
const LONGEST_AGE_MS = 30 * 86_400_000;

/** "3d ago", or the day for what is older. */
export const ageOrDay = (time: string, now: number): string =>
  now - Date.parse(time) < LONGEST_AGE_MS ? formatAge(time, now) : localDay(time);
