import { parseIndexed } from "../model/errors";
import { forkId } from "../model/fork-ids";
import type { SourceMeta, SourceStats } from "../model/source";
import { IN_FOLDERS } from "./conditions";
import { relativesOf } from "./derive";
import { DoubtfulSources } from "./doubtful-sources";
import type { Exclusions } from "./exclusions";
import { Journal } from "./journal";
import { KnownFiles } from "./known-files";
import { ListedFolders } from "./listed-folders";
import { Origins } from "./origins";
import { type Database, EACH, type Value } from "../sqlite/database";
import { type KnownSource, SourceChange, type SourceName, type SourceUpdate } from "./source-change";
import { LOCAL_ORIGIN } from "./source-tables";

const KNOWN_COLUMNS = "origin, path, part, stamp, version, inode, size, modifiedMs, readOffset, format, formatVersion";

/** By path. Null for a file that has not been read to its end. */
export type Stamps = ReadonlyMap<string, string | null>;

export interface SourceRow extends SourceName {
  agent?: string;
  /** Absent for a file that is no transcript. */
  format?: string;
  session?: number;
  stats: SourceStats;
  /** The transcript folders that hold it. */
  folders: number[];
}

/** Of an excluded session, the index notes only that its file has been read. */
const emptied = (update: SourceUpdate): SourceUpdate => ({
  ...update,
  mode: "replace",
  checkpoint: undefined,
  readOffset: undefined,
  meta: {},
  events: [],
  stats: { totalLines: 0, skippedLines: 0, warnings: [] },
});

/** Which files have been read, and how far. All writing of the index goes through here. */
export class Sources {
  constructor(
    private readonly database: Database,
    private readonly exclusions: Exclusions,
  ) {}

  get journal(): Journal {
    return new Journal(this.database);
  }

  /** This machine's files in these transcript folders. */
  filesIn(folders: readonly number[]): KnownFiles {
    return new KnownFiles(this.database, folders);
  }

  doubtfulIn(folders: readonly number[]): DoubtfulSources {
    return new DoubtfulSources(this.database, folders);
  }

  foldersBelow(folders: readonly number[]): ListedFolders {
    return new ListedFolders(this.database, folders);
  }

  /** Of all of an origin's files, or of those in these transcript folders. */
  stamps(origin: number, folders?: readonly number[]): Stamps {
    if (!folders) return this.selectStamps("origin = ?", origin);
    return this.selectStamps(`origin = ? AND ${IN_FOLDERS}`, origin, JSON.stringify(folders));
  }

  /** Of these files of this machine. */
  stampsOf(paths: readonly string[]): Stamps {
    return this.selectStamps(`origin = ? AND path IN (${EACH})`, LOCAL_ORIGIN, JSON.stringify(paths));
  }

  /** Of a file of this machine, when it was last read. */
  formatOf(path: string): string | undefined {
    const sql = "SELECT format FROM sources WHERE origin = ? AND path = ? AND part = ''";
    return this.database.get<{ format?: string }>(sql, LOCAL_ORIGIN, path)?.format;
  }

  /** Differs after any session has changed. */
  revision(): number {
    return this.journal.revision();
  }

  known(origin: number, path: string): KnownSource | undefined {
    return this.database.get<KnownSource>(
      `SELECT ${KNOWN_COLUMNS}, checkpoint FROM sources
       LEFT JOIN checkpoints ON source = id WHERE origin = ? AND path = ? AND part = ''`,
      origin,
      path,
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

  /** Those that these transcript folders hold, by path; with a session, only its own. */
  all(folders: readonly number[], session?: number): SourceRow[] {
    const ofSession = session === undefined ? "TRUE" : "(session = ?2 OR (heldSession = ?2 AND forkSession IS NULL))";
    const rows = this.database.all<Omit<SourceRow, "stats" | "folders"> & { stats: string; folders: string }>(
      `SELECT origin, path, part, agent, format, coalesce(forkSession, heldSession) AS session, stats,
         (SELECT json_group_array(folder) FROM sourceFolders WHERE source = sources.id) AS folders
       FROM sources WHERE ${IN_FOLDERS} AND ${ofSession} ORDER BY path, part`,
      JSON.stringify(folders),
      ...(session === undefined ? [] : [session]),
    );
    return rows.map((row) => ({
      ...row,
      stats: parseIndexed(row.stats) as SourceStats,
      folders: parseIndexed(row.folders) as number[],
    }));
  }

  /** In one transaction. Returns the updates that were dropped because another process was there first. */
  apply(updates: readonly SourceUpdate[]): SourceUpdate[] {
    return this.change((change) => {
      const isExcluded = this.exclusions.test();
      const isKeptOut = (update: SourceUpdate) => isExcluded(update.meta) || this.isForgottenFork(update);
      return updates.filter((update) => !change.apply(isKeptOut(update) ? emptied(update) : update));
    });
  }

  removeSessions(ids: readonly string[]): void {
    this.erase((change) => {
      const rows = `SELECT id FROM sessions WHERE name IN (${EACH})`;
      change.remove(`heldSession IN (${rows}) OR forkSession IN (${rows})`, JSON.stringify(ids), JSON.stringify(ids));
    });
  }

  /** Drops what is now excluded, and has all that was left out read again. */
  reconsiderExclusions(): void {
    const isExcluded = this.exclusions.test();
    this.erase((change) => {
      const rows = this.database.all<{ id: number; meta: string }>(
        "SELECT id, meta FROM sources WHERE heldSession IS NOT NULL",
      );
      const ids = rows.filter(({ meta }) => isExcluded(parseIndexed(meta) as SourceMeta)).map(({ id }) => id);
      change.remove(`id IN (${EACH}) OR heldSession IS NULL`, JSON.stringify(ids));
    });
  }

  /** Has what an older version of a reader has read, read again. A format of null stands for files that none knew. */
  doubtOlderReadings(versions: readonly (readonly [format: string | null, version: number])[]): void {
    const { database } = this;
    const older = `SELECT sources.id FROM json_each(?) CROSS JOIN sources INDEXED BY sourcesByFormat
      WHERE stamp IS NOT NULL AND format IS value ->> 0 AND formatVersion < value ->> 1`;
    const values = JSON.stringify(versions);
    if (!database.get(`${older} LIMIT 1`, values)) return;
    this.drop(() => {
      database.run(`DELETE FROM checkpoints WHERE source IN (${older})`, values);
      database.run(`UPDATE sources SET stamp = NULL WHERE id IN (${older})`, values);
      new Origins(database).doubtAll();
    });
  }

  /** The rows of the sessions that hold some of this one's events. */
  relatives(session: number): number[] {
    return [...relativesOf(this.database, session)];
  }

  /** Notes that a transcript folder holds these files, which another folder may have brought into the index. */
  link(origin: number, folder: number, paths: readonly string[]): void {
    const { database } = this;
    const unlinked = `SELECT id, ? FROM sources WHERE origin = ? AND path IN (${EACH})
      AND NOT EXISTS (SELECT 1 FROM sourceFolders WHERE source = id AND folder = ?)`;
    const values = [folder, origin, JSON.stringify(paths), folder];
    if (paths.length === 0 || !database.get(`${unlinked} LIMIT 1`, ...values)) return;
    database.transaction(() => {
      database.run(`INSERT INTO sourceFolders ${unlinked}`, ...values);
      this.journal.add("everything");
    });
  }

  remove(origin: number, paths: readonly string[]): void {
    const work = (change: SourceChange) =>
      change.remove(`origin = ? AND path IN (${EACH})`, origin, JSON.stringify(paths));
    if (origin === LOCAL_ORIGIN) this.drop(work);
    else this.change(work);
  }

  private isForgottenFork({ origin, meta: { sessionId } }: SourceUpdate): boolean {
    if (origin === LOCAL_ORIGIN || sessionId === undefined) return false;
    const name = this.database.get<{ name: string }>("SELECT name FROM origins WHERE id = ?", origin)?.name ?? "";
    return this.exclusions.isForgotten(forkId(sessionId, name));
  }

  private selectStamps(where: string, ...values: Value[]): Stamps {
    const sql = `SELECT json_group_array(json_array(path, stamp)) FROM sources WHERE part = '' AND ${where}`;
    return new Map(this.database.list<[string, string | null]>(sql, ...values));
  }

  /** A file that is dropped may still be in a folder whose time says that nothing is new, so all must be walked again. */
  private drop<T>(work: (change: SourceChange) => T): T {
    return this.change((change) => {
      this.database.run("DELETE FROM walkedFolders");
      return work(change);
    });
  }

  /** Like `drop`, and the journal keeps no name of what went. */
  private erase<T>(work: (change: SourceChange) => T): T {
    const result = this.drop(work);
    this.database.transaction(() => {
      new Origins(this.database).doubtAll();
      this.journal.add("everything");
    });
    return result;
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
