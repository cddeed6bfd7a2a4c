import fs from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../model/errors";
import { Database } from "../sqlite/database";
import { SCHEMA_VERSION, TABLES } from "./schema";

export const indexFile = (store: string): string => path.join(store, `index-v${String(SCHEMA_VERSION)}.db`);

function connect(file: string): Database {
  const database = new Database(file);
  try {
    database.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 4000000");
    const isNew = () => database.get<{ user_version: number }>("PRAGMA user_version")?.user_version === 0;
    if (isNew()) {
      database.exec("PRAGMA page_size = 16384");
      useWriteAheadLog(database);
      database.transaction(() => {
        if (isNew()) database.exec(TABLES);
      });
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** SQLite does not wait for the lock that this needs, so two processes that start together must try again. */
function useWriteAheadLog(database: Database): void {
  for (let attempt = 1; ; attempt++) {
    try {
      database.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (attempt === 100 || !messageOf(error).includes("locked")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

const SIGNS_OF_DAMAGE = [
  /file is not a database|unsupported file format|disk image is malformed|malformed database schema/,
  /vtable constructor failed|fts5: corrupt|invalid fts5 file format/,
  // SQLite has no checksums: damage within a page shows only in what is read from it.
  /no such (?:table|column)|has no column named|table \w+ already exists/,
  /malformed JSON|in JSON at position|is not valid JSON|end of JSON input/,
];

export const isDamage = (error: unknown): boolean =>
  !(error instanceof UserError) && SIGNS_OF_DAMAGE.some((sign) => sign.test(messageOf(error)));

/** Opens the index, which is a cache: a damaged one is started anew. */
export function openIndex(store: string): Database {
  fs.mkdirSync(store, { recursive: true, mode: 0o700 });
  // A folder that the user made for it becomes private too. One that holds other things is theirs to set.
  if (fs.statSync(store).mode & 0o077 && fs.readdirSync(store).length === 0) fs.chmodSync(store, 0o700);
  const file = indexFile(store);
  try {
    return connect(file);
  } catch (error) {
    if (!isDamage(error)) throw error;
    return recreateIndex(store);
  }
}

export function recreateIndex(store: string): Database {
  for (const suffix of ["", "-wal", "-shm"]) fs.rmSync(indexFile(store) + suffix, { force: true });
  return connect(indexFile(store));
}
