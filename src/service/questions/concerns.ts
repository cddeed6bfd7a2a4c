// Whether a change may have altered an answer. A wrong "no" leaves a view stale, so what is in doubt counts as "yes".
import type { Change, Subject } from "../../model/change";
import { parentOf, pathBelow } from "../../model/paths";
import { exists } from "../../repository/disk";
import type { Catalog } from "../catalog";
import type { Context } from "../context";
import { Moves } from "../places/moves";

/** With more sessions, paths or names than this, asking again is cheaper than looking at each. */
const MOST_LOOKED_AT = 200;

/** The two are the same, or one holds the other. A path that Windows recorded may be in any letter case. */
function overlap(a: string, b: string): boolean {
  const holds = (outer: string, inner: string) => pathBelow(outer.toLowerCase(), inner.toLowerCase()) !== undefined;
  return holds(a, b) || holds(b, a);
}

async function touchesFiles(context: Context, recordedPaths: string[], files: string[]): Promise<boolean> {
  const [firstFile] = files;
  if (firstFile === undefined || recordedPaths.length === 0) return false;
  const view = context.places.viewFrom(firstFile);
  const { repository, realOf } = view;

  const names = new Set<string>();
  let isInRepository = false;
  for (const recorded of recordedPaths) {
    const name = view.nameOf(recorded);
    names.add(name).add(realOf(name));
    if (!repository || pathBelow(repository.root, name) === undefined) continue;
    isInRepository = true;
    // Evidence ties a folder that is gone to the repository. This may be new evidence, which brings all its files along.
    if (!exists(parentOf(realOf(recorded)) ?? recorded)) return true;
  }

  // Git's renames concern only its own repository, so a change elsewhere starts no process.
  const moves = await Moves.seenFrom(context, isInRepository ? view : { ...view, repository: undefined });
  const shown = files.map((file) => realOf(file));
  // The set grows as it is walked: each name is followed by those that it was moved to.
  for (const name of names) {
    if (names.size > MOST_LOOKED_AT || shown.some((file) => overlap(file, name))) return true;
    for (const move of moves.from(name)) names.add(move.to);
  }
  return false;
}

function touchesWorkspace(catalog: Catalog, ids: string[], workspace: string[] | undefined): boolean {
  if (!workspace || ids.length === 0) return false;
  // Nothing says any more where a session that has been removed belonged.
  if (ids.some((id) => !catalog.find(id))) return true;
  return catalog.count({ workspace, ids }) > 0;
}

export async function concerns(context: Context, change: Change, subject: Subject): Promise<boolean> {
  if (change === "everything") return true;
  const { sessions, paths } = change;
  return (
    sessions.length + paths.length > MOST_LOOKED_AT ||
    sessions.some((id) => subject.sessions?.includes(id)) ||
    touchesWorkspace(context.catalog, sessions, subject.workspace) ||
    (await touchesFiles(context, paths, subject.files ?? []))
  );
}
