// Getting rid of what indexes no longer need: whole files that nothing uses, and the traces of forgotten sessions.
import fs from "node:fs";
import { messageOf, UserError } from "../model/errors";
import { Database } from "../sqlite/database";
import { failedWith } from "../sqlite/errors";
import { dropUnusedFolders } from "./folders";
import { WORD_TABLES } from "./full-text";
import { type FoundIndex, type IndexFile, indexesIn, lockAlone, tryToDelete } from "./index-file";
import { SCHEMA_VERSION } from "./schema";

/** How long `forget` waits for another release's process to finish a write. */
const WAIT_FOR_WRITER_MS = 10_000;

/** Returns whether it is gone. */
function deleteIfUnused(file: string): boolean {
  if (!fs.existsSync(file)) return tryToDelete(file);
  let database: Database | undefined;
  try {
    database = new Database(file);
    lockAlone(database);
    // Under the lock where the system allows it, so that no process starts to use the file in between.
    if (tryToDelete(file)) return true;
  } catch (error) {
    const isUnusable = failedWith(error, "NOTADB", "CORRUPT", "ERROR");
    if (!isUnusable) return false;
  } finally {
    database?.close();
  }
  return tryToDelete(file);
}

/** Deletes earlier generations and earlier releases' indexes. One that is in use is left for a later call. */
export function deleteOldIndexes(store: string, current: IndexFile): void {
  for (const { file, schemaVersion, generation = 0 } of indexesIn(store)) {
    const isEarlierGeneration = schemaVersion === SCHEMA_VERSION && generation < current.generation;
    if (schemaVersion < SCHEMA_VERSION || isEarlierGeneration) deleteIfUnused(file);
  }
}

/** Deleted rows linger in free pages and in the log. Returns false if a reader keeps the log from being emptied. */
function compact(database: Database): boolean {
  database.exec("VACUUM");
  return !database.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy;
}

function deleteAllRows(database: Database): void {
  const tables = database.all<{ name: string; type: string }>(
    "SELECT name, type FROM pragma_table_list WHERE schema = 'main' AND name NOT GLOB 'sqlite_*'",
  );
  for (const { name, type } of tables) {
    const table = `"${name.replaceAll('"', '""')}"`;
    if (type === "table") database.exec(`DELETE FROM ${table}`);
    if (type === "virtual") database.exec(`INSERT INTO ${table} (${table}) VALUES ('delete-all')`);
  }
}

/** Empties an index of any schema. A process that has it open goes on, and reads the transcripts again. */
function tryToEmpty(file: string): boolean {
  if (!fs.existsSync(file)) return false;
  let database: Database | undefined;
  try {
    const opened = (database = new Database(file, { waitMs: WAIT_FOR_WRITER_MS }));
    opened.transaction(() => deleteAllRows(opened));
    return compact(opened);
  } catch {
    return false;
  } finally {
    database?.close();
  }
}

/** Takes the gentlest way that leaves nothing of what the index held. Throws if there is none. */
function erase({ file, generation }: FoundIndex): void {
  if (deleteIfUnused(file)) return;
  const isEmptied = tryToEmpty(file);
  // A release without generations would not notice that its file is gone, and would never see others' changes again.
  if (isEmptied && generation === undefined) return;
  if (tryToDelete(file) || isEmptied) return;
  // It is damaged or locked, and cannot be deleted. Its process will find it damaged. The -shm file holds no text.
  for (const holder of [file, `${file}-wal`, `${file}-journal`]) if (fs.existsSync(holder)) fs.truncateSync(holder);
}

function scrubCurrent({ database }: IndexFile): boolean {
  database.transaction(() => {
    database.exec("DELETE FROM paths WHERE id NOT IN (SELECT path FROM accesses); DELETE FROM cache");
    database.exec("DELETE FROM branches WHERE id NOT IN (SELECT branch FROM events WHERE branch IS NOT NULL)");
    dropUnusedFolders(database);
    // A full-text table keeps the words of deleted rows until its segments are merged.
    for (const table of WORD_TABLES) database.exec(`INSERT INTO ${table} (${table}) VALUES ('optimize')`);
  });
  return compact(database);
}

/** Returns what stays. */
function eraseOthers(store: string, current: IndexFile): string[] {
  return indexesIn(store)
    .filter(({ file }) => file !== current.database.file)
    .flatMap((other) => {
      try {
        erase(other);
        return [];
      } catch (error) {
        return `${other.file} (${messageOf(error)})`;
      }
    });
}

function refuseTraces(failures: readonly string[], inTerminal: string): void {
  if (failures.length === 0) return;
  const message = `Traces stay in ${failures.join(" and ")}. Close other editors, and the next refresh removes them.`;
  throw new UserError(message, { inTerminal });
}

/** Leaves nothing in any index but the current one. */
export function scrubOthers(store: string, current: IndexFile): void {
  refuseTraces(eraseOthers(store, current), 'Or run "backstory index".');
}

/** Leaves no trace of deleted rows in the current index, and nothing at all in any other. */
export function scrub(store: string, current: IndexFile): void {
  const failures = eraseOthers(store, current);
  if (!scrubCurrent(current)) failures.push(`${current.database.file}-wal (another process is reading it)`);
  refuseTraces(failures, 'Or run "backstory forget" again with the whole id.');
}
