// Phrases about changes and resuming that the CLI, the editor and the MCP tools share.
import type { ChangeGroup, SharedFile } from "../model/change-set";
import { commandLine, type Resumption } from "../model/resumption";
import { formatLines, plural } from "./format";

export const NO_SESSION = "No session";

/** "+12 −3", unless no line changed. */
export const linesOf = (counts: { added: number; removed: number }): string =>
  counts.added + counts.removed > 0 ? formatLines(counts) : "";

/** "2 files, +12 −3" */
export const totalsOf = (group: ChangeGroup): string =>
  [plural(group.files.length, "file"), linesOf(group)].filter(Boolean).join(", ");

/** A changed file's status, and whether sessions share it: committing a shared file commits another's work too. */
export function notesOf({ file: { status, fromLabel = "", shares } }: SharedFile): string {
  const happened = { added: "new", modified: "", deleted: "deleted", renamed: `renamed from ${fromLabel}` }[status];
  return [shares.length > 1 && "shared", happened].filter(Boolean).join(", ");
}

/** The command with its folder: started elsewhere, an agent works on other files or does not find the session. */
export function byHand(plan: Resumption): string {
  const { startIn, cwd } = plan;
  const folder = startIn ?? (cwd === undefined ? "the project's folder" : "that folder, once it is back");
  return `To resume by hand, run "${commandLine(plan)}" in ${folder}.`;
}
