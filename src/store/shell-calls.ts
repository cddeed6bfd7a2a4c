// When, and on which branch, sessions ran commands and wrote files.
import { type Database, EACH } from "../sqlite/database";
import { IS_OWN } from "./conditions";

export interface DatedCall {
  event: number;
  session: number;
  key: number;
  time: number;
  durationMs?: number;
  /** As its transcript had named it last. */
  branch?: string;
}

const BRANCH = "(SELECT name FROM branches WHERE id = events.branch) AS branch";

/** These sessions' own calls of a shell from a time on, oldest first. */
export const shellCallsOf = (database: Database, sessions: readonly number[], since: number): DatedCall[] =>
  database.all(
    `SELECT events.id AS event, session, key, time, durationMs, ${BRANCH}
     FROM sources CROSS JOIN events ON source = sources.id
     WHERE session IN (${EACH}) AND toolKind = 'shell' AND time >= ? AND ${IS_OWN} ORDER BY time, events.id`,
    JSON.stringify(sessions),
    since,
  );

/** By event. One whose transcript had named none is missing. */
export function branchesAt(database: Database, events: readonly number[]): Map<number, string> {
  const sql = `SELECT id, ${BRANCH} FROM events WHERE id IN (${EACH}) AND events.branch IS NOT NULL`;
  const rows = database.all<{ id: number; branch: string }>(sql, JSON.stringify(events));
  return new Map(rows.map(({ id, branch }) => [id, branch]));
}
