import { IS_SAID } from "./conditions";
import { WORD_TABLES } from "./full-text";
import { SOURCE_TABLES } from "./source-tables";

/** Part of the file's name. Raise it when the tables change, or what a reader makes of a transcript. */
export const SCHEMA_VERSION = 10;

/** The row id is an event's. Segments are few and large, since merging them is most of the cost of a cold index. */
const wordTable = (name: string) => `
  CREATE VIRTUAL TABLE ${name} USING fts5(text, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 2');
  INSERT INTO ${name} (${name}, rank) VALUES ('hashsize', 16000000), ('automerge', 32), ('crisismerge', 64);`;

export const TABLES = `
  ${SOURCE_TABLES}

  -- summary and meta are derived from the sources; a session with nothing to list has none. The tally is made on demand.
  CREATE TABLE sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, summary TEXT, meta TEXT);
  CREATE TABLE tallies (session INTEGER PRIMARY KEY, tally TEXT NOT NULL);
  CREATE TABLE efforts (session INTEGER PRIMARY KEY, summary TEXT NOT NULL);
  CREATE TRIGGER effortOutdated AFTER UPDATE ON sessions BEGIN DELETE FROM efforts WHERE session = old.id; END;
  CREATE TRIGGER effortOrphaned AFTER DELETE ON sessions BEGIN DELETE FROM efforts WHERE session = old.id; END;

  -- One row for each occurrence of an event or a usage. The columns after spans are those of Facts.
  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, key INTEGER NOT NULL,
    ownership INTEGER NOT NULL DEFAULT 0, spans TEXT NOT NULL,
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
  CREATE TABLE moves (
    access INTEGER PRIMARY KEY, departure INTEGER, fromPath TEXT NOT NULL, fromName TEXT NOT NULL, toName TEXT NOT NULL);
  CREATE INDEX movesByOldName ON moves (fromName);
  CREATE INDEX movesByNewName ON moves (toName);

  ${WORD_TABLES.map(wordTable).join("")}
  CREATE TABLE cache (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  PRAGMA user_version = 1;`;
