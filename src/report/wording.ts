// Phrases about changes and resuming that the CLI, the editor and the MCP tools share.
import type { NetChange } from "../model/answers";
import type { ChangeGroup, SharedFile } from "../model/change-set";
import { commandLine, type Resumption } from "../model/resumption";
import { formatLines, plural } from "./format";

export const NO_SESSION = "No session";

/** The name of a part of a change that no session made. */
export const withoutSession = ({ formattingOnly }: { formattingOnly?: true }): string =>
  formattingOnly ? "Formatting only" : NO_SESSION;

/** "+12 −3", unless no line changed. */
export const linesOf = (counts: { added: number; removed: number }): string =>
  counts.added + counts.removed > 0 ? formatLines(counts) : "";

/** What became of a file, unless it was simply edited: "deleted", "moved from a.ts, partly undone". */
export function fateOf({ status, undone, fromLabel = "" }: NetChange): string {
  const moved = `moved from ${fromLabel}`;
  const fates = {
    added: "new",
    modified: "",
    written: "",
    deleted: "deleted",
    renamed: moved,
    undone: "undone",
    stashed: "stashed",
  };
  return [fates[status], undone && `${undone} undone`].filter(Boolean).join(", ");
}

/** The file is there at the session's end, and differs from what it was. */
export const isStillChanged = ({ status }: NetChange): boolean =>
  status !== "deleted" && status !== "undone" && status !== "stashed";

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
  const first = plan.runFirst ? `"${plan.runFirst}" and then ` : "";
  return `To resume by hand, run ${first}"${commandLine(plan)}" in ${folder}.`;
}
