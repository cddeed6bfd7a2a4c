// Reading another program's SQLite database, without creating or changing any of its files.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Database } from "../../sqlite/database";
import { isLocked } from "../../sqlite/errors";
import type { Opening } from "../agent";
import { disk, type Files, slice } from "./bytes";
import { inMebibytes } from "./limits";

const LOCK_WAIT_MS = 200;
/** A lock is waited for once, not again for each session behind it. */
const LOCK_REMEMBERED_MS = 5000;
const LARGEST_COPY_BYTES = 64 * 1024 * 1024;
const HEADER = { text: "SQLite format 3\0", journalModeAt: 18, writeAhead: 2 };

const lockedAt = new Map<string, number>();

/** Recent rows are in the write-ahead log, so the database changes when that does. */
export const databaseSideFiles = (file: string): string[] => [`${file}-wal`];

const statOf = (file: string) => fs.statSync(file, { throwIfNoEntry: false });
const stateOf = (file: string) =>
  [statOf(file), statOf(`${file}-wal`)].map((stats) => [stats?.ino, stats?.size, stats?.mtimeMs]).join();

/** Closing a connection of the bundled driver leaves its file open, and locked, until garbage is collected. Detaching does not. */
function whileAttached<T>(database: Database, uri: string, use: (database: Database) => T): T {
  database.run("ATTACH ? AS theirs", uri);
  try {
    database.exec("BEGIN");
    return use(database);
  } finally {
    try {
      database.exec("ROLLBACK");
    } catch {
      // An error has ended the transaction already.
    }
    database.exec("DETACH theirs");
  }
}

function inSnapshot<T>(file: string, options: string, use: (database: Database) => T): T {
  const waits = performance.now() - (lockedAt.get(file) ?? -Infinity) > LOCK_REMEMBERED_MS;
  // SQLite takes a network share's host only as part of the path.
  const uri = `${pathToFileURL(file).href.replace(/^file:\/\/(?!\/)/, "file:////")}?mode=ro${options}`;
  const database = new Database("file:///empty?mode=memory", { readOnly: true, waitMs: waits ? LOCK_WAIT_MS : 0 });
  try {
    return whileAttached(database, uri, use);
  } catch (error) {
    if (waits && isLocked(error)) lockedAt.set(file, performance.now());
    throw error;
  } finally {
    database.close();
  }
}

/** A backup may have the log without its `-shm` index, which SQLite would create beside it. */
function inCopy<T>(file: string, use: (database: Database) => T): T {
  const suffixes = ["", "-wal"];
  if (suffixes.some((suffix) => fs.statSync(file + suffix).size > LARGEST_COPY_BYTES)) {
    throw new Error(`larger than ${inMebibytes(LARGEST_COPY_BYTES)}, with a -wal file but no -shm file`);
  }
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "backstory-"));
  try {
    const copy = path.join(folder, "copy.db");
    for (const suffix of suffixes) fs.copyFileSync(file + suffix, copy + suffix, fs.constants.COPYFILE_FICLONE);
    return inSnapshot(copy, "", use);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function atRest<T>(file: string, use: (database: Database) => T): T {
  const header = disk.withBytes(file, (bytes) => slice(bytes, 0, HEADER.journalModeAt + 1));
  if (!header.toString("latin1").startsWith(HEADER.text)) throw new Error("not a database, or not yet a whole one");
  if (statOf(`${file}-wal`)?.size) return inCopy(file, use);
  // Even a read-only connection would create the log and its index.
  return inSnapshot(file, header[HEADER.journalModeAt] === HEADER.writeAhead ? "&immutable=1" : "", use);
}

/** Runs `read` on one consistent state of the database. Throws soon if it is locked, damaged or being rewritten. */
export function readDatabase<T>(named: string, read: (database: Database) => T, files: Files = disk): T {
  const use = (database: Database) =>
    read(Object.assign(database, { filter: (value: unknown) => files.filteredValue(value) }));
  const file = fs.realpathSync.native(named);
  const isInUse = statOf(file)?.size && statOf(`${file}-wal`) && statOf(`${file}-shm`);
  if (isInUse) return inSnapshot(file, "&readonly_shm=1", use);
  const before = stateOf(file);
  const result = atRest(file, use);
  if (stateOf(file) !== before) throw Object.assign(new Error("it changed while it was read"), { code: "EAGAIN" });
  return result;
}

/** The names of a table's columns: none if there is no such table. */
export const columnsOf = (database: Database, table: string): string[] =>
  database.all<{ name: string }>("SELECT name FROM pragma_table_info(?)", table).map(({ name }) => name);

/** A file is asked about again and again while its opening grows. */
const tablesSeen = new WeakMap<Opening["records"], string[]>();

/** Whether a file is a database with all of these tables. */
export function hasTables({ text, records }: Opening, file: string, wanted: readonly string[]): boolean {
  if (!text.startsWith(HEADER.text)) return false;
  const list = (database: Database) => database.all<{ name: string }>("SELECT name FROM theirs.sqlite_master");
  const tables = tablesSeen.get(records) ?? readDatabase(file, list).map(({ name }) => name);
  tablesSeen.set(records, tables);
  return wanted.every((table) => tables.includes(table));
}
