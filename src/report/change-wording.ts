import type { ChangeGroup, SharedFile } from "../model/change-set";
import { formatLines, plural } from "./format";

export const NO_SESSION = "No session";

/** "+12 −3", unless no line changed. */
export const linesOf = (counts: { added: number; removed: number }): string =>
  counts.added + counts.removed > 0 ? formatLines(counts) : "";

/** "2 files, +12 −3" */
export const totalsOf = (group: ChangeGroup): string =>
  [plural(group.files.length, "file"), linesOf(group)].filter(Boolean).join(", ");

/** What else to know of a file. To commit a shared one is to commit another's work too. */
export function notesOf({ file: { status, fromLabel = "", shares } }: SharedFile): string {
  const happened = { added: "new", modified: "", deleted: "deleted", renamed: `renamed from ${fromLabel}` }[status];
  return [shares.length > 1 && "shared", happened].filter(Boolean).join(", ");
}
