// What the index can tell of sources that gave less than they hold.
import { parseIndexed } from "../model/errors";
import type { SourceStats } from "../model/source";
import type { Database } from "../sqlite/database";
import { IN_FOLDERS } from "./conditions";
import { LOCAL_ORIGIN } from "./source-tables";

export interface DoubtfulSource {
  path: string;
  part: string;
  agent?: string;
  /** Absent for a file that no reader took. */
  format?: string;
  stats: SourceStats;
  /** How many it gave, usages apart. */
  events: number;
  /** 1 if the session that it names is listed, by this source or by another. */
  isListed: number;
  /** 1 if it names a session, and is no subagent's. */
  isSession: number;
}

export class DoubtfulSources {
  /** `folders`: the ids of the transcript folders that this process was given. */
  constructor(
    private readonly database: Database,
    private readonly folders: readonly number[],
  ) {}

  /** This machine's sources with a problem, or with no prompt and no call. The latest come first. */
  all(): DoubtfulSource[] {
    const sql = `SELECT path, part, agent, format, stats, heldSession IS NOT NULL AND isMain AS isSession,
        (SELECT count(*) FROM events WHERE source = sources.id AND kind <> 'usage') AS events,
        EXISTS (SELECT 1 FROM sessions WHERE (id = heldSession OR name = part) AND sessions.agent IS NOT NULL) AS isListed
      FROM sources WHERE +origin = ${String(LOCAL_ORIGIN)}
        AND (NOT hasWork OR stats LIKE '%"unread"%' OR stats LIKE '%could not be read%' OR stats ->> 'skippedLines' > 0
          OR (stats LIKE '%"unknownTypes"%'
            AND 2 * (SELECT total(value) FROM json_each(stats, '$.unknownTypes')) > stats ->> 'totalLines'))
        AND ${IN_FOLDERS} ORDER BY modifiedMs DESC`;
    return this.database
      .all<Omit<DoubtfulSource, "stats"> & { stats: string }>(sql, JSON.stringify(this.folders))
      .map((row) => ({ ...row, stats: parseIndexed(row.stats) as SourceStats }));
  }

  /** Whether any source names this session. */
  hasSession(id: string): boolean {
    return this.database.get("SELECT 1 FROM sessions WHERE name = ?", id) !== undefined;
  }
}
