// The index's file. A file is never repaired or made again under its name: damage starts the next generation, so nothing
// that another process has open needs to be deleted or replaced.
import fs from "node:fs";
import path from "node:path";
import { DamagedIndexError } from "../model/errors";
import { Database } from "../sqlite/database";
import { failedWith, isLocked } from "../sqlite/errors";
import { SCHEMA_VERSION, TABLES } from "./schema";

/** A database's own file, and those that SQLite keeps beside it. */
const SUFFIXES = ["", "-wal", "-shm", "-journal"];

/** `index-v10.db.3` is the third generation of schema 10. Earlier releases know such a name as an index's, to `forget`. */
const INDEX_NAME = /^(index-v(\d+)\.db(?:\.(\d+))?)(?:-wal|-shm|-journal)?$/;

export interface FoundIndex {
  file: string;
  schemaVersion: number;
  /** Releases before schema 10 have none. */
  generation?: number;
}

/** Every index in the store, of any release, also if only a side file is left of it. */
export function indexesIn(store: string): FoundIndex[] {
  const found = new Map<string, FoundIndex>();
  for (const entry of fs.existsSync(store) ? fs.readdirSync(store) : []) {
    const [, name, schemaVersion, generation] = INDEX_NAME.exec(entry) ?? [];
    if (name === undefined) continue;
    found.set(name, {
      file: path.join(store, name),
      schemaVersion: Number(schemaVersion),
      generation: generation === undefined ? undefined : Number(generation),
    });
  }
  return [...found.values()];
}

const fileOf = (store: string, generation: number) => path.join(store, `index-v${SCHEMA_VERSION}.db.${generation}`);

/** 0 if there is none. */
function latestGeneration(store: string): number {
  const own = indexesIn(store).filter(({ schemaVersion }) => schemaVersion === SCHEMA_VERSION);
  return Math.max(0, ...own.map(({ generation = 0 }) => generation));
}

/** Tells a file from another of the same name. */
const inodeOf = (file: string) => fs.statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

/** Returns whether the database's files are gone. Windows does not delete a file that is open. */
export function tryToDelete(file: string): boolean {
  try {
    // If the database itself stays, so must its log.
    for (const suffix of SUFFIXES) fs.rmSync(file + suffix, { force: true });
    return true;
  } catch {
    return false;
  }
}

/** Throws if another connection has the database open: with a write-ahead log, each holds a lock for all its life. */
export function lockAlone(database: Database): void {
  database.exec("PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
}

/** Closes an outdated generation. The last to leave deletes it, since a closed connection's lock may linger. */
function leave(database: Database): void {
  try {
    lockAlone(database);
    tryToDelete(database.file);
  } catch {
    // Another process has it open, or it is too damaged to be locked. `deleteOldIndexes` comes back to it.
  }
  database.close();
}

function createStoreFolder(store: string): void {
  fs.mkdirSync(store, { recursive: true, mode: 0o700 });
  // A folder that the user made for it becomes private too. One that holds other things is theirs to set.
  if (fs.statSync(store).mode & 0o077 && fs.readdirSync(store).length === 0) fs.chmodSync(store, 0o700);
}

const hasNoTables = (database: Database) =>
  database.get<{ user_version: number }>("PRAGMA user_version")?.user_version === 0;

function prepare(database: Database): void {
  database.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 4000000");
  if (!hasNoTables(database)) return;
  database.exec("PRAGMA page_size = 16384");
  useWriteAheadLog(database);
  database.transaction(() => {
    if (hasNoTables(database)) database.exec(TABLES);
  });
}

/** SQLite does not wait for the lock that this needs, so two processes that start together must try again. */
function useWriteAheadLog(database: Database): void {
  for (let attempt = 1; ; attempt++) {
    try {
      database.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (attempt === 100 || !isLocked(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

const definitionsIn = (database: Database) =>
  database.all<{ sql: string }>("SELECT sql FROM sqlite_master WHERE sql NOT NULL").map(({ sql }) => sql);

function expectedDefinitions(): string[] {
  const model = new Database(":memory:");
  try {
    model.exec(TABLES);
    return definitionsIn(model);
  } finally {
    model.close();
  }
}

/** Reads the whole file, so it is only for after an error. */
function failsExamination(database: Database): boolean {
  const expected = expectedDefinitions();
  try {
    const actual = new Set(definitionsIn(database));
    if (hasNoTables(database) || !expected.every((sql) => actual.has(sql))) return true;
    return database.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check !== "ok";
  } catch (error) {
    return failedWith(error, "ERROR", "CORRUPT", "NOTADB");
  }
}

function showsDamage(error: unknown, database: Database): boolean {
  if (error instanceof DamagedIndexError) return true;
  if (failedWith(error, "CORRUPT", "NOTADB", "MALFORMED_JSON")) return error.file === database.file;
  // "No such column" may be damage to the list of tables, or a mistake in a query. Only the file can tell.
  return failedWith(error, "ERROR", "CONSTRAINT") && error.file === database.file && failsExamination(database);
}

/** If this many generations in a row do not open, a new one will not help. */
const MOST_ATTEMPTS = 3;

/** One generation of the index, open. */
export class IndexFile {
  /** The files as they were when they were opened. While they are open, no other file can get their inodes. */
  private readonly opened: { file: string; inode: bigint | undefined }[];

  private constructor(
    private readonly store: string,
    readonly generation: number,
    readonly database: Database,
  ) {
    const files = SUFFIXES.map((suffix) => database.file + suffix);
    this.opened = files
      .map((file) => ({ file, inode: inodeOf(file) }))
      .filter(({ file, inode }) => file === database.file || (inode !== undefined && !file.endsWith("-journal")));
  }

  /** Opens the latest generation that is not below `least`. Starts one if there is none, or if it is damaged. */
  static open(store: string, least = 1, attemptsLeft = MOST_ATTEMPTS): IndexFile {
    createStoreFolder(store);
    const latest = latestGeneration(store);
    // The side files of a deleted database may still be in use, and must not be taken for a new one's.
    const generation = Math.max(least, fs.existsSync(fileOf(store, latest)) ? latest : latest + 1);
    const database = new Database(fileOf(store, generation));
    try {
      prepare(database);
      return new IndexFile(store, generation, database);
    } catch (error) {
      const mayGoOn = attemptsLeft > 1 && (!fs.existsSync(database.file) || showsDamage(error, database));
      if (!mayGoOn) {
        database.close();
        throw error;
      }
    }
    try {
      return IndexFile.open(store, generation + 1, attemptsLeft - 1);
    } finally {
      leave(database);
    }
  }

  /** Opens the generation to go on with, if this one was superseded, deleted or replaced. Costs a few system calls. */
  openSuccessor(): IndexFile | undefined {
    const gone = this.opened.filter(({ file, inode }) => inode === undefined || inodeOf(file) !== inode);
    // With all its files gone, another process may have begun again at any number.
    if (gone.length === this.opened.length) return IndexFile.open(this.store);
    const isOutdated = gone.length > 0 || latestGeneration(this.store) > this.generation;
    return isOutdated ? this.openNext() : undefined;
  }

  /** Starts the next generation, or joins it if another process has. */
  openNext(): IndexFile {
    return IndexFile.open(this.store, this.generation + 1);
  }

  /** Starts a generation above all that there are. */
  openEmpty(): IndexFile {
    return IndexFile.open(this.store, Math.max(this.generation, latestGeneration(this.store)) + 1);
  }

  /** Closes it, once its successor is open. */
  retire(): void {
    const isInPlace = inodeOf(this.database.file) === this.opened[0]?.inode;
    if (isInPlace) leave(this.database);
    else this.database.close();
  }

  /** Whether this error shows that this file is damaged. No error about anything else does, whatever its words. */
  isDamagedBy(error: unknown): boolean {
    return showsDamage(error, this.database);
  }
}
