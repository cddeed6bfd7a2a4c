// The edits that made a change set, as rows of the index.
import type { BlamedChange } from "../../model/change-set";
import { groupBy } from "../../model/collections";
import { eventIdOf } from "../../model/indexed";
import type { AccessRow } from "../../store/accesses";
import type { Context } from "../context";

/** Oldest first. */
export function editsOf({ catalog, index }: Context, files: readonly BlamedChange[]): AccessRow[] {
  const shares = groupBy(
    files.flatMap((file) => file.shares),
    ({ sessionId }) => sessionId,
  );
  return [...shares]
    .flatMap(([sessionId, own]) => {
      if (sessionId === undefined) return [];
      const eventIds = new Set(own.flatMap((share) => share.eventIds));
      const accesses = index.accesses.ofSession(catalog.require(sessionId).row);
      return accesses.filter(({ write, key }) => write && eventIds.has(eventIdOf(key)));
    })
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
}
