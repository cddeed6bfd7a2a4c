import type { Edit } from "../../blame/edits";
import type { AccessRow } from "../../store/accesses";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";

export interface Write extends Edit {
  row: AccessRow;
  entry: StoredSession;
  sessionId: string;
}

/** It came through git, and not by `backstory share`. */
const isEntires = ({ session }: StoredSession) =>
  (session.author ?? session.isColleagues) !== undefined && session.sharedLevel === undefined;

/** The writes among these accesses that may have happened, oldest first. One with no time is placed by its session's. */
export function writesAmong({ index, catalog }: Context, accesses: readonly AccessRow[]): Write[] {
  const rows = accesses.filter(({ write }) => write);
  const changes = index.accesses.changesOf(rows);
  catalog.load(rows.map(({ session }) => session));
  const orderOf = ({ time, entry }: Write) => time ?? Date.parse(entry.session.modifiedTime);
  return rows
    .flatMap((row) => {
      const entry = catalog.at(row.session);
      const change = changes.get(row.id);
      if (!entry || !change) return [];
      return { ...change, time: row.time, row, entry, sessionId: entry.session.id, isMasked: isEntires(entry) };
    })
    .sort((a, b) => orderOf(a) - orderOf(b));
}
