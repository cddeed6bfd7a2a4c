import fs from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../model/errors";
import { Database } from "../sqlite/database";
import { IS_MOVE, IS_SAID } from "./conditions";
import { WORD_TABLES } from "./full-text";

/** Part of the file's name. Raise it when the tables change, or what a reader makes of a transcript. */
const SCHEMA_VERSION = 9;

/** The row id is an event's. Segments are few and large, since merging them is most of the cost of a cold index. */
const wordTable = (name: string) => `
  CREATE VIRTUAL TABLE ${name} USING fts5(text, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 2');
  INSERT INTO ${name} (${name}, rank) VALUES ('hashsize', 16000000), ('automerge', 32), ('crisismerge', 64);`;

const TABLES = `
  -- A file, or one session's part of a database. A file that is no transcript has a row with no session.
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, part TEXT NOT NULL,
    stamp TEXT,            -- of the file when it was read to its end
    version TEXT NOT NULL, -- changes with every step
    format TEXT, agent TEXT, session INTEGER, isMain INTEGER, fileTime TEXT, meta TEXT, stats TEXT,
    UNIQUE (path, part));
  CREATE INDEX sourcesBySession ON sources (session);
  CREATE TABLE checkpoints (source INTEGER PRIMARY KEY, checkpoint TEXT NOT NULL);

  -- summary and meta are derived from the sources; a session with nothing to list has none. The tally is made on demand.
  CREATE TABLE sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, summary TEXT, meta TEXT);
  CREATE TABLE tallies (session INTEGER PRIMARY KEY, tally TEXT NOT NULL);
  CREATE TABLE efforts (session INTEGER PRIMARY KEY, summary TEXT NOT NULL);
  CREATE TRIGGER effortOutdated AFTER UPDATE ON sessions BEGIN DELETE FROM efforts WHERE session = old.id; END;
  CREATE TRIGGER effortOrphaned AFTER DELETE ON sessions BEGIN DELETE FROM efforts WHERE session = old.id; END;

  -- One row for each occurrence of an event or a usage. The columns after spans are those of Facts.
  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, key INTEGER NOT NULL,
    standing INTEGER NOT NULL DEFAULT 0, spans TEXT NOT NULL,
    kind TEXT NOT NULL, time INTEGER, subagent TEXT, model TEXT,
    input INTEGER, output INTEGER, cacheRead INTEGER, cacheWrite INTEGER, cacheWriteHour INTEGER, isTotal INTEGER,
    name TEXT, toolKind TEXT, outcome TEXT, unanswered TEXT, durationMs INTEGER, spawned TEXT, excerpt TEXT, approves TEXT,
    failure TEXT);
  CREATE INDEX eventsBySource ON events (source);
  CREATE UNIQUE INDEX eventsByKey ON events (key, source);
  CREATE INDEX promptsBySource ON events (source) WHERE ${IS_SAID};
  -- Pairs of sources that hold some of the same events, in both directions.
  CREATE TABLE overlaps (source INTEGER, other INTEGER, PRIMARY KEY (source, other)) WITHOUT ROWID;

  CREATE TABLE paths (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, path TEXT NOT NULL, name TEXT NOT NULL);
  CREATE INDEX pathsByName ON paths (name);
  -- spelling is set where the path was recorded otherwise than in paths.
  CREATE TABLE accesses (
    id INTEGER PRIMARY KEY, event INTEGER NOT NULL, path INTEGER NOT NULL, spelling TEXT,
    write INTEGER NOT NULL, outcome TEXT NOT NULL, inferred INTEGER NOT NULL, added INTEGER NOT NULL, removed INTEGER NOT NULL);
  CREATE INDEX accessesByEvent ON accesses (event);
  CREATE INDEX accessesByPath ON accesses (path);
  CREATE INDEX writesByPath ON accesses (path, event) WHERE write AND outcome = 'ok';
  CREATE TABLE changes (access INTEGER PRIMARY KEY, change TEXT NOT NULL);
  CREATE INDEX moves ON changes (access) WHERE ${IS_MOVE};

  ${WORD_TABLES.map(wordTable).join("")}
  CREATE TABLE cache (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  PRAGMA user_version = 1;`;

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
