import { sep } from "node:path";
import { type Database, EACH, type Value } from "../sqlite/database";
import { IN_FOLDERS } from "./conditions";
import { boundsBelow } from "./listed-folders";
import { LOCAL_ORIGIN, MAY_HOLD_ANY_PROJECT } from "./source-tables";

/** A file of this machine, as it was when it was last read. */
export interface KnownFile {
  path: string;
  /** Absent until it has been read to its end. */
  stamp?: string;
  format?: string;
  modifiedMs?: number;
  /** The session that it records. A database has none of its own. */
  session?: number;
  /** 1 if it is read from the archive. */
  isCopy: number;
}

const COLUMNS = "path, stamp, format, modifiedMs, heldSession AS session, isCopy";
const IS_LOCAL = `origin = ${String(LOCAL_ORIGIN)}`;
/** For a query that a better index serves: the "+" keeps SQLite from walking through all of this machine's files. */
const IS_LOCAL_UNINDEXED = `+${IS_LOCAL}`;

/** What the index knows of the files in some transcript folders, without a look at the disk. */
export class KnownFiles {
  constructor(
    private readonly database: Database,
    private readonly folders: readonly number[],
  ) {}

  at(path: string): KnownFile | undefined {
    return this.select(`${IS_LOCAL} AND path = ?`, [path])[0];
  }

  /** Those directly in this folder. */
  inside(folder: string): KnownFile[] {
    const [from, until] = boundsBelow(folder);
    const where = `${IS_LOCAL} AND path > ? AND path < ? AND NOT instr(substr(path, length(?) + 1), ?)`;
    return this.select(where, [from, until, from, sep]);
  }

  /** With their subagents' files, the databases that hold them, and the files that are set aside. */
  ofSessions(rows: readonly number[]): KnownFile[] {
    return this.holding(rows, "1");
  }

  mainOfSessions(rows: readonly number[]): KnownFile[] {
    return this.holding(rows, "isMain");
  }

  /** Databases, transcripts that have shown no prompt or call yet, and files that have not been read to their end. */
  ofAnyProject(): KnownFile[] {
    return this.select(`${IS_LOCAL_UNINDEXED} AND ${MAY_HOLD_ANY_PROJECT}`, []);
  }

  /** The latest first. */
  latest(count: number, sinceMs = 0): KnownFile[] {
    return this.select(`${IS_LOCAL_UNINDEXED} AND modifiedMs >= ?`, [sinceMs], "ORDER BY modifiedMs DESC", count);
  }

  /** For going through all of them, a few at a time. `after` is the last of the page before. */
  next(after: KnownFile | undefined, count: number): KnownFile[] {
    return this.select(`${IS_LOCAL} AND path > ?`, [after?.path ?? ""], "ORDER BY path", count);
  }

  /** The paths of the files in other transcript folders that record a session which these folders, or another origin, hold too. */
  repeatedElsewhere(): string[] {
    const sql = `SELECT json_group_array(path) FROM (
      SELECT path, heldSession AS held FROM sources WHERE ${IS_LOCAL} AND part = '' AND NOT ${IN_FOLDERS})
      WHERE EXISTS (SELECT 1 FROM sources WHERE heldSession = held AND (NOT ${IS_LOCAL_UNINDEXED} OR ${IN_FOLDERS}))`;
    const folders = JSON.stringify(this.folders);
    return this.database.list(sql, folders, folders);
  }

  private holding(sessions: readonly number[], condition: string): KnownFile[] {
    const paths = `SELECT path FROM sources WHERE heldSession IN (${EACH}) AND ${IS_LOCAL_UNINDEXED} AND ${condition}`;
    return this.select(`${IS_LOCAL} AND path IN (${paths})`, [JSON.stringify(sessions)]);
  }

  private select(where: string, values: Value[], order = "", count = -1): KnownFile[] {
    const sql = `SELECT ${COLUMNS} FROM sources WHERE ${where} AND part = '' AND ${IN_FOLDERS} ${order} LIMIT ?`;
    return this.database.all(sql, ...values, JSON.stringify(this.folders), count);
  }
}
