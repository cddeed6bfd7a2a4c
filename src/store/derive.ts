// What follows from the sources and their events: who owns copied history, and each session's summary.
import type { IndexedEvent } from "../model/indexed";
import { decideOwnership, type Occurrence, type Ownership } from "../model/ownership";
import type { SourceMeta } from "../model/source";
import { type Database, EACH } from "../sqlite/database";
import { IS_FROM_GIT } from "./source-tables";
import { summarise } from "./summarise";

/** The sessions that share events with this one, directly or through others; with it, if two of its own sources do. */
export function relativesOf(database: Database, session: number): number[] {
  const rows = database.all<{ session: number }>(
    `WITH RECURSIVE family (session) AS (
       SELECT theirs.session FROM sources mine JOIN overlaps ON source = mine.id JOIN sources theirs ON theirs.id = other
       WHERE mine.session = ?
       UNION SELECT theirs.session FROM family JOIN sources mine USING (session)
       JOIN overlaps ON source = mine.id JOIN sources theirs ON theirs.id = other)
     SELECT session FROM family WHERE session IS NOT NULL`,
    session,
  );
  return rows.map((row) => row.session);
}

/**
 * Whether appending these events leaves who owns what as it is: no other source has them, and the source already has
 * an earlier event that is its alone, so the start of its own history stays. To be asked before they are written.
 */
export function keepsOwnership(
  database: Database,
  source: number,
  meta: SourceMeta,
  events: readonly IndexedEvent[],
): boolean {
  // Between two sources of one kind with the same events, the one that ends later wins.
  const isSame = database.get(
    `SELECT 1 FROM sources mine WHERE id = ? AND session IS NOT NULL AND isMain = ?
       AND meta ->> 'sessionId' IS ? AND meta ->> 'parentId' IS ?
       AND NOT EXISTS (SELECT 1 FROM overlaps JOIN sources theirs ON theirs.id = other
         WHERE source = mine.id AND theirs.session = mine.session AND theirs.isMain = mine.isMain)`,
    source,
    Number(!meta.isSubagent),
    meta.sessionId,
    meta.parentId,
  );
  if (!isSame) return false;
  if (events.length === 0) return true;
  const keys = JSON.stringify(events.map(({ key }) => key));
  const held = database.get<{ shared?: number; time?: number }>(
    `SELECT max(source <> ?) AS shared, min(time) AS time FROM events WHERE key IN (${EACH})`,
    source,
    keys,
  );
  if (held?.shared) return false;
  const earliest = events.reduce(
    (first, { facts }) => Math.min(first, facts.time ?? first),
    held?.time ?? Number.MAX_SAFE_INTEGER,
  );
  const earlier = `SELECT 1 FROM events mine WHERE source = ? AND time <= ? AND key NOT IN (${EACH})
    AND NOT EXISTS (SELECT 1 FROM events WHERE key = mine.key AND source <> mine.source) ORDER BY id DESC LIMIT 1`;
  return database.get(earlier, source, earliest, keys) !== undefined;
}

/** Returns the sessions in which the ownership of an event changed. */
function settleOwnership(database: Database, family: number[]): number[] {
  const ids = JSON.stringify(family);
  const sources = database.all<{
    id: number;
    session: number;
    sessionId: string;
    parentId?: string;
    isFromGit: number;
  }>(
    `SELECT sources.id, session, name AS sessionId, ${IS_FROM_GIT} AS isFromGit,
       iif(isMain, sources.meta ->> iif(forkSession IS NULL, 'parentId', 'sessionId'), NULL) AS parentId
     FROM sources JOIN sessions ON sessions.id = session WHERE session IN (${EACH})
     ORDER BY isMain, sources.meta ->> 'endTime' DESC, path, part`,
    ids,
  );
  const occurrences = sources.flatMap(({ id, session, sessionId, isFromGit }, rank) =>
    database
      .all<Omit<Occurrence, "sessionId" | "rank"> & { id: number; ownership: Ownership }>(
        "SELECT id, key, ownership, kind, time, unanswered, output, subagent FROM events WHERE source = ?",
        id,
      )
      .map((row) => Object.assign(row, { session, sessionId, rank, isFromGit: isFromGit === 1 })),
  );
  const parents = new Map(sources.filter(({ parentId }) => parentId).map((row) => [row.sessionId, row.parentId]));
  const changed = new Set<number>();
  for (const [{ id, session, ownership: before }, ownership] of decideOwnership(occurrences, parents)) {
    if (ownership === before) continue;
    database.run("UPDATE events SET ownership = ? WHERE id = ?", ownership, id);
    changed.add(session);
  }
  return [...changed];
}

/** `unsettled` sessions shared events before the change, so who owns what may be out of date even if they no longer do. */
export function derive(
  database: Database,
  changed: ReadonlySet<number>,
  unsettled: ReadonlySet<number>,
  grown: ReadonlySet<number>,
): void {
  const stale = new Set([...changed, ...grown]);
  const settled = new Set<number>();
  for (const session of [...changed, ...unsettled]) {
    if (settled.has(session)) continue;
    const relatives = relativesOf(database, session);
    if (relatives.length === 0 && !unsettled.has(session)) continue;
    const family = [...new Set([session, ...relatives])];
    for (const member of family) settled.add(member);
    for (const member of settleOwnership(database, family)) stale.add(member);
  }
  for (const session of stale) summarise(database, session);
}
