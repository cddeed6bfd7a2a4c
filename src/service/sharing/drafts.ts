// An agent may write a file in a temporary folder, and then move it over a tracked one. Its lines are the agent's.
import { hunksOf, splitLines } from "../../model/changes";
import type { FileTouch, ToolCall } from "../../model/events";
import { pathKey } from "../../model/paths";
import type { SharedFile } from "../../model/shared-format";
import { withoutSpace } from "../../model/text";
import { GitHistory } from "../../repository/git-history";
import type { Git } from "../../repository/git";
import { headOf } from "../../repository/revisions";
import type { GitEvidence } from "./git-evidence";
import type { RepositoryNames } from "./repository-names";

/** The writes of such drafts, as edits of the tracked file. Only lines that are committed there leave. */
export async function draftEdits(
  git: Git,
  calls: readonly ToolCall[],
  names: RepositoryNames,
  evidence: GitEvidence,
): Promise<Map<FileTouch, SharedFile>> {
  const edits = new Map<FileTouch, SharedFile>();
  const became = new Map<string, { name: string; committed: Set<string> }>();
  const writes = calls.flatMap((call) => call.files.filter(({ outcome = call.outcome }) => outcome === "ok"));
  for (const touch of writes.reverse()) {
    const { path, change, inferred } = touch;
    if (!change || change.kind === "delete") continue;
    const name = names.nameOf(path);
    if (change.kind === "move" && change.from && names.placeOf(change.from).root === undefined) {
      if (name === undefined || evidence.ignores(name) || !evidence.tracks(name)) continue;
      const { root } = evidence.checkout;
      const head = await headOf(git, root);
      const text = head && (await new GitHistory(git, root).textAt(head, name));
      became.set(pathKey(change.from), { name, committed: new Set(splitLines(text ?? "").map(withoutSpace)) });
    }
    const draft = became.get(pathKey(path));
    if (!draft) continue;
    const isKept = (line: string) => line.startsWith("+") && draft.committed.has(withoutSpace(line.slice(1)));
    const lines = hunksOf(change).flatMap((hunk) => hunk.lines.filter(isKept));
    if (lines.length > 0) edits.set(touch, { path: draft.name, did: change.kind, inferred, hunks: [{ lines }] });
    // What had this name before is another file.
    if (change.kind !== "update" && change.kind !== "append") became.delete(pathKey(path));
  }
  return edits;
}
