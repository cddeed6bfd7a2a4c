// What the sync folder asks of the index's sources.
import { parseIndexed } from "../model/errors";
import type { SourceMeta } from "../model/source";
import { type Database, EACH } from "../sqlite/database";
import { IN_FOLDERS } from "./conditions";
import { IS_FROM_GIT, LOCAL_ORIGIN } from "./source-tables";

/** A file of this machine that has been read to its end. */
export interface OwnSource extends Pick<SourceMeta, "cwd" | "gitRoot"> {
  path: string;
  sessionId: string;
  format: string;
  stamp: string;
  inode?: number;
  modifiedMs: number;
  isCopy: number;
}

/** A file of another of the user's machines. */
export interface SyncedSource {
  path: string;
  address?: string;
  machine: string;
  isMain: number;
  isSetAside: number;
  isFork: number;
}

const IS_LOCAL = `+sources.origin = ${String(LOCAL_ORIGIN)}`;

export class SyncedSources {
  constructor(private readonly database: Database) {}

  /** Of the listed sessions in these transcript folders, the latest first. */
  own(folders: readonly number[]): OwnSource[] {
    const sql = `SELECT path, name AS sessionId, format, stamp, inode, modifiedMs, isCopy, cwd, gitRoot
      FROM sources CROSS JOIN sessions ON sessions.id = heldSession
      WHERE ${IS_LOCAL} AND part = '' AND stamp IS NOT NULL AND sessions.agent IS NOT NULL AND ${IN_FOLDERS}
      ORDER BY modifiedMs DESC`;
    return this.database.all(sql, JSON.stringify(folders));
  }

  /** Where a file of this machine says that its session ran. */
  metaOf(path: string): SourceMeta {
    const sql = "SELECT meta FROM sources WHERE origin = ? AND path = ? AND part = ''";
    return parseIndexed(this.database.get<{ meta?: string }>(sql, LOCAL_ORIGIN, path)?.meta ?? "{}") as SourceMeta;
  }

  /** Those of these ids whose sessions are listed, and so are neither excluded nor forgotten. */
  listedAmong(ids: readonly string[]): Set<string> {
    const sql = `SELECT json_group_array(name) FROM sessions WHERE name IN (${EACH}) AND agent IS NOT NULL`;
    return new Set(this.database.list<string>(sql, JSON.stringify(ids)));
  }

  /** All that this machine's transcripts name. */
  ownFolders(): string[] {
    return this.database.list("SELECT json_group_array(path) FROM folders WHERE origin = ?", LOCAL_ORIGIN);
  }

  /** By agent, how many of this machine's sessions count by a database. */
  inDatabases(): { agent: string; sessions: number }[] {
    return this.database.all(
      `SELECT sessions.agent, count(DISTINCT session) AS sessions FROM sources CROSS JOIN sessions ON sessions.id = session
       WHERE ${IS_LOCAL} AND part <> '' AND sessions.agent IS NOT NULL GROUP BY sessions.agent`,
    );
  }

  /** All copies of a session on the user's other machines. */
  ofSession(session: number): SyncedSource[] {
    return this.database.all(
      `SELECT path, address, origins.name AS machine, isMain, isSetAside, forkSession IS NOT NULL AS isFork
       FROM sources CROSS JOIN origins ON origins.id = origin
       WHERE heldSession = ? AND NOT ${IS_LOCAL} AND NOT ${IS_FROM_GIT} ORDER BY path`,
      session,
    );
  }
}
