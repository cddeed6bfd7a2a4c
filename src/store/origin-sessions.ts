// What the origins other than this machine have given to the index.
import type { OriginReport } from "../model/team";
import type { Database } from "../sqlite/database";
import { IS_FROM_GIT } from "./source-tables";

const WITH_CARRIERS = "origins CROSS JOIN carriers ON carriers.id = origins.carrier";
/** Subagents' files without their parent's make a row, but no session. */
const IS_LISTED = "sessions.agent IS NOT NULL";

export class OriginSessions {
  constructor(private readonly database: Database) {}

  reports(): OriginReport[] {
    return this.database.all(
      `SELECT origins.name, carriers.path AS carrier, coalesce(authorName, authorEmail) AS author,
         count(DISTINCT sessions.id) AS sessions, count(DISTINCT iif(isSetAside, heldSession, NULL)) AS copies
       FROM ${WITH_CARRIERS} LEFT JOIN sources ON sources.origin = origins.id
         LEFT JOIN sessions ON sessions.id = sources.session AND ${IS_LISTED}
       GROUP BY origins.id ORDER BY carriers.path, origins.name`,
    );
  }

  /** By id, the sessions that count by a copy in this clone, each with a text that changes when that copy does. */
  stampsIn(commonDir: string): Map<string, string> {
    const rows = this.database.all<{ id: string; stamp: string }>(
      `SELECT sessions.name AS id, group_concat(sources.stamp, ' ' ORDER BY sources.stamp) AS stamp
       FROM ${WITH_CARRIERS} CROSS JOIN sources ON sources.origin = origins.id
         CROSS JOIN sessions ON sessions.id = sources.session
       WHERE carriers.kind = 'clone' AND carriers.path = ? AND ${IS_LISTED}
       GROUP BY sessions.id ORDER BY sessions.name`,
      commonDir,
    );
    return new Map(rows.map(({ id, stamp }) => [id, stamp]));
  }

  /** Other people's copies that bear the id of one of the user's own sessions, or of this one. */
  underOwnIds(session?: number): { id: string; origin: string }[] {
    return this.database.all(
      `SELECT DISTINCT sessions.name AS id, origins.name AS origin
       FROM origins CROSS JOIN sources AS theirs ON theirs.origin = origins.id
         CROSS JOIN sessions ON sessions.id = theirs.heldSession
       WHERE isColleagues AND coalesce(authorEmail, authorName) IS NOT NULL AND theirs.isSetAside
         AND sessions.id = coalesce(?, sessions.id)
         AND EXISTS (SELECT 1 FROM sources WHERE heldSession = sessions.id AND NOT ${IS_FROM_GIT})`,
      session,
    );
  }
}
