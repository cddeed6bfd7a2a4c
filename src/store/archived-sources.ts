import { type Database, EACH } from "../sqlite/database";
import { LOCAL_ORIGIN } from "./source-tables";

export interface SessionFile {
  path: string;
  sessionId: string;
  /** 1 if it is read from the archive. */
  isCopy: number;
}

const IS_LOCAL_FILE = `origin = ${String(LOCAL_ORIGIN)} AND part = ''`;
const IS_OLD_ORIGINAL = `modifiedMs <= ? AND NOT isCopy AND part = '' AND heldSession IS NOT NULL
  AND EXISTS (SELECT 1 FROM sourceFolders WHERE source = sources.id AND folder = ?)`;

/** What the archive asks of the index's sources. */
export class ArchivedSources {
  constructor(private readonly database: Database) {}

  /** With its subagents' files, and the databases that hold it. */
  ofSession(session: number, folders: readonly number[]): SessionFile[] {
    return this.database.all(
      `SELECT DISTINCT path, name AS sessionId, isCopy FROM sources JOIN sessions ON sessions.id = heldSession
       WHERE heldSession = ? AND +sources.origin = ?
         AND EXISTS (SELECT 1 FROM sourceFolders WHERE source = sources.id AND folder IN (${EACH})) ORDER BY path`,
      session,
      LOCAL_ORIGIN,
      JSON.stringify(folders),
    );
  }

  /** When any of the session's files was last changed. 0 for one that the index lacks. */
  lastChangeOf(sessionId: string): number {
    const sql =
      "SELECT max(modifiedMs) AS time FROM sources WHERE heldSession = (SELECT id FROM sessions WHERE name = ?)";
    return this.database.get<{ time?: number }>(sql, sessionId)?.time ?? 0;
  }

  /** Of all sessions in the index, listed or not. */
  sessionIds(): string[] {
    return this.database.list("SELECT json_group_array(name) FROM sessions");
  }

  pathsOf(sessionIds: readonly string[]): string[] {
    const sql = `SELECT json_group_array(path) FROM sources
      WHERE part = '' AND heldSession IN (SELECT id FROM sessions WHERE name IN (${EACH}))`;
    return this.database.list(sql, JSON.stringify(sessionIds));
  }

  /** The originals in a transcript folder, last changed before this time, of which nobody has said if they have a copy. */
  unchecked(folder: number, beforeMs: number): string[] {
    const sql = `SELECT json_group_array(path) FROM sources INDEXED BY sourcesWithoutCopy
      WHERE hasCopy IS NOT 1 AND origin = ${String(LOCAL_ORIGIN)} AND hasCopy IS NULL AND ${IS_OLD_ORIGINAL}`;
    return this.database.list(sql, beforeMs, folder);
  }

  /** How many sessions with a prompt or a call have such an original, changed since a time, that is known to have none. */
  countWithoutCopy(folder: number, beforeMs: number, sinceMs: number): number {
    const sql = `SELECT count(DISTINCT heldSession) AS count FROM sources INDEXED BY sourcesWithoutCopy
      WHERE hasCopy IS NOT 1 AND origin = ${String(LOCAL_ORIGIN)} AND hasWork AND modifiedMs >= ? AND ${IS_OLD_ORIGINAL}`;
    return this.database.get<{ count: number }>(sql, sinceMs, beforeMs, folder)?.count ?? 0;
  }

  setHasCopy(paths: readonly string[], hasCopy: boolean): void {
    const where = `${IS_LOCAL_FILE} AND path IN (${EACH}) AND hasCopy IS NOT ?`;
    const values = [JSON.stringify(paths), Number(hasCopy)];
    // Even a write that changes nothing would wait for other writers.
    if (!this.database.get(`SELECT 1 FROM sources WHERE ${where} LIMIT 1`, ...values)) return;
    this.database.run(`UPDATE sources SET hasCopy = ? WHERE ${where}`, Number(hasCopy), ...values);
  }
}
