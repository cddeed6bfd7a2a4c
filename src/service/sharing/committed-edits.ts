// Edits that are not known to have changed a tracked file, but whose lines git has. Only those lines leave.
import { type FileChange, hunksOf } from "../../model/changes";
import type { FileTouch, Outcome, ToolCall } from "../../model/events";
import { pathKey } from "../../model/paths";
import type { SharedFile } from "../../model/shared-format";
import { withoutSpace } from "../../model/text";
import type { GitEvidence } from "./git-evidence";
import type { RepositoryNames } from "./repository-names";

const changesIn = (calls: readonly ToolCall[], outcome: Outcome) =>
  calls
    .flatMap((call) => call.files.filter((touch) => (touch.outcome ?? call.outcome) === outcome))
    .filter((touch): touch is FileTouch & { change: FileChange } => !!touch.change && touch.change.kind !== "delete");

export async function committedEdits(
  calls: readonly ToolCall[],
  names: RepositoryNames,
  evidence: GitEvidence,
): Promise<Map<FileTouch, SharedFile>> {
  const edits = new Map<FileTouch, SharedFile>();
  const trackedName = (path: string) => evidence.ifTracked(names.nameOf(path));
  async function keep(touch: FileTouch & { change: FileChange }, name: string | undefined) {
    if (name === undefined) return;
    const { change, outcome, inferred } = touch;
    const committed = await evidence.committedLines(name);
    const isKept = (line: string) => line.startsWith("+") && committed.has(withoutSpace(line.slice(1)));
    const lines = hunksOf(change).flatMap((hunk) => hunk.lines.filter(isKept));
    if (lines.length > 0) edits.set(touch, { path: name, did: change.kind, outcome, inferred, hunks: [{ lines }] });
  }

  // Some agents, such as Cursor, do not record whether an edit succeeded.
  for (const touch of changesIn(calls, "unknown")) await keep(touch, trackedName(touch.path));

  // An agent may write a draft in a temporary folder, and then move it over a tracked file.
  const became = new Map<string, string>();
  for (const touch of changesIn(calls, "ok").reverse()) {
    const { path, change } = touch;
    if (change.kind === "move" && change.from && names.placeOf(change.from).root === undefined) {
      const name = trackedName(path);
      if (name === undefined) continue;
      became.set(pathKey(change.from), name);
    }
    await keep(touch, became.get(pathKey(path)));
    // What had this name before is another file.
    if (change.kind !== "update" && change.kind !== "append") became.delete(pathKey(path));
  }
  return edits;
}
