import { parseIndexed } from "../model/errors";
import type { SourceMeta, SourceStats } from "../model/source";
import { relativesOf } from "./derive";
import type { Exclusions } from "./exclusions";
import { type Database, EACH } from "../sqlite/database";
import { type KnownSource, SourceChange, type SourceName, type SourceUpdate } from "./source-change";
import { LOCAL_ORIGIN } from "./source-tables";

const KNOWN_COLUMNS = "origin, path, part, stamp, version, inode, size, modifiedMs, readOffset, format";

export interface SourceRow extends SourceName {
  agent?: string;
  session?: number;
  stats: SourceStats;
}

/** What a reader made of a file. */
export interface SourceContent {
  sessionId: string;
  format: string;
  events: number;
  skippedLines: number;
}

/** Of an excluded session, the index notes only that its file has been read. */
const emptied = (update: SourceUpdate): SourceUpdate => ({
  ...update,
  ...{ mode: "replace", checkpoint: undefined, meta: {}, events: [] },
  stats: { totalLines: 0, skippedLines: 0, warnings: [] },
});

/** Which files have been read, and how far. All writing of the index goes through here. */
export class Sources {
  constructor(
    private readonly database: Database,
    private readonly exclusions: Exclusions,
  ) {}

  /** Each file's stamp, by its path. */
  stamps(): Map<string, string | undefined> {
    const rows = this.database.all<KnownSource>("SELECT path, stamp FROM sources WHERE part = ''");
    return new Map(rows.map(({ path, stamp }) => [path, stamp]));
  }

  /** Each file's format, by its path. */
  formats(): Map<string, string | undefined> {
    const rows = this.database.all<KnownSource>("SELECT path, format FROM sources WHERE part = ''");
    return new Map(rows.map(({ path, format }) => [path, format]));
  }

  /** Differs after any source has been read further, read again or removed. */
  revision(): string {
    const sql = "SELECT group_concat(id || ' ' || version) AS versions FROM sources";
    return this.database.get<{ versions?: string }>(sql)?.versions ?? "";
  }

  known(origin: number, path: string): KnownSource | undefined {
    return this.database.get<KnownSource>(
      `SELECT ${KNOWN_COLUMNS}, checkpoint FROM sources
       LEFT JOIN checkpoints ON source = id WHERE origin = ? AND path = ? AND part = ''`,
      origin,
      path,
    );
  }

  /** Undefined unless the file has been read at this stamp, and holds a session. */
  contentOf(path: string, stamp: string): SourceContent | undefined {
    return this.database.get(
      `SELECT name AS sessionId, format, stats ->> 'skippedLines' AS skippedLines,
         (SELECT count(*) FROM events WHERE source = sources.id) AS events
       FROM sources JOIN sessions ON sessions.id = heldSession WHERE origin = ? AND path = ? AND part = '' AND stamp = ?`,
      ...[LOCAL_ORIGIN, path, stamp],
    );
  }

  partsOf(origin: number, path: string): KnownSource[] {
    return this.database.all(
      `SELECT ${KNOWN_COLUMNS} FROM sources WHERE origin = ? AND path = ? AND part <> ''`,
      origin,
      path,
    );
  }

  /** Of the sources that hold a session's main conversation. */
  formatsOf(session: number): string[] {
    const sql = "SELECT DISTINCT format FROM sources WHERE session = ? AND isMain";
    return this.database.all<{ format: string }>(sql, session).map(({ format }) => format);
  }

  all(): SourceRow[] {
    return this.database
      .all<Omit<SourceRow, "stats"> & { stats: string }>(
        "SELECT origin, path, part, agent, heldSession AS session, stats FROM sources ORDER BY path",
      )
      .map((row) => ({ ...row, stats: parseIndexed(row.stats) as SourceStats }));
  }

  /** In one transaction. Returns the updates that were dropped because another process was there first. */
  apply(updates: readonly SourceUpdate[]): SourceUpdate[] {
    return this.change((change) => {
      const isExcluded = this.exclusions.test();
      return updates.filter((update) => !change.apply(isExcluded(update.meta) ? emptied(update) : update));
    });
  }

  /** Returns the files that were these sessions' alone. */
  removeSessions(ids: readonly string[]): { path: string; sessionId: string }[] {
    const theirs = `heldSession IN (SELECT id FROM sessions WHERE name IN (${EACH}))`;
    return this.change((change) => {
      const sql = `SELECT path, meta ->> 'sessionId' AS sessionId FROM sources WHERE part = '' AND ${theirs}`;
      const files = this.database.all<{ path: string; sessionId: string }>(sql, JSON.stringify(ids));
      change.remove(theirs, JSON.stringify(ids));
      return files;
    });
  }

  /** Drops what is now excluded, and has all that was left out read again. */
  reconsiderExclusions(): void {
    const isExcluded = this.exclusions.test();
    this.change((change) => {
      const rows = this.database.all<{ id: number; meta: string }>(
        "SELECT id, meta FROM sources WHERE heldSession IS NOT NULL",
      );
      const ids = rows.filter(({ meta }) => isExcluded(parseIndexed(meta) as SourceMeta)).map(({ id }) => id);
      change.remove(`id IN (${EACH}) OR heldSession IS NULL`, JSON.stringify(ids));
    });
  }

  /** The rows of the sessions that hold some of this one's events. */
  relatives(session: number): number[] {
    return [...relativesOf(this.database, session)];
  }

  /** Notes that a transcript folder holds these files, which another folder may have brought into the index. */
  link(folder: number, paths: readonly string[]): void {
    const unlinked = `SELECT id, ? FROM sources WHERE origin = ? AND path IN (${EACH})
      AND NOT EXISTS (SELECT 1 FROM sourceFolders WHERE source = id AND folder = ?)`;
    const values = [folder, LOCAL_ORIGIN, JSON.stringify(paths), folder];
    if (this.database.get(`${unlinked} LIMIT 1`, ...values))
      this.database.run(`INSERT INTO sourceFolders ${unlinked}`, ...values);
  }

  remove(paths: readonly string[]): void {
    this.change((change) => {
      change.remove(`path IN (${EACH})`, JSON.stringify(paths));
    });
  }

  private change<T>(work: (change: SourceChange) => T): T {
    return this.database.transaction(() => {
      const change = new SourceChange(this.database);
      const result = work(change);
      change.finish();
      return result;
    });
  }
}
