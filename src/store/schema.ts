import { IS_SAID } from "./conditions";
import { WORD_TABLES } from "./full-text";
import { GIT_TABLES } from "./git-actions";
import { PLACE_TABLES } from "./place-tables";
import { SOURCE_TABLES } from "./source-tables";
import { TALLY_TABLES } from "./tally-tables";

/** Part of the file's name. Raise it when the tables change, or what all readers share. One format has its own version. */
export const SCHEMA_VERSION = 15;

/** The row id is an event's. Segments are few and large, since merging them is most of the cost of a cold index. */
const wordTable = (name: string) => `
  CREATE VIRTUAL TABLE ${name} USING fts5(text, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 2');
  INSERT INTO ${name} (${name}, rank) VALUES ('hashsize', 16000000), ('automerge', 32), ('crisismerge', 64);`;

const DROP_SUMS = "DELETE FROM tallies WHERE session = old.id; DELETE FROM efforts WHERE session = old.id;";

export const TABLES = `
  ${SOURCE_TABLES}

  -- name is the session's id. The other columns are derived from its sources, and null while it has nothing to list.
  CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, origin INTEGER, agent TEXT,
    title TEXT, givenName TEXT, summary TEXT,
    titleWords TEXT, -- those of the names that it was given, a line break, and those of a title made from its prompts
    spoken INTEGER, -- characters of its own prompts and replies
    startTime TEXT, modifiedTime TEXT, isRemote INTEGER, isEditorOnly INTEGER, sharedLevel TEXT,
    folder INTEGER, -- in which it started
    cwd TEXT, resumeCwd TEXT, gitRoot TEXT, gitRootKey TEXT,
    remote TEXT, remoteKey TEXT, repository TEXT, startCommit TEXT, branch TEXT, -- as recorded
    models TEXT, durationMs REAL, promptCount INTEGER, toolCalls INTEGER,
    input REAL, cacheRead REAL, cacheWrite REAL, output REAL, hasPartialTokens INTEGER);
  CREATE INDEX sessionsByPrefix ON sessions (name COLLATE NOCASE);
  CREATE INDEX sessionsByTime ON sessions (modifiedTime DESC, name);
  CREATE INDEX sessionsByStart ON sessions (startTime);
  CREATE INDEX sessionsByOrigin ON sessions (origin);
  CREATE INDEX sessionsByFolder ON sessions (folder);
  CREATE INDEX sessionsByRemote ON sessions (remoteKey) WHERE remoteKey IS NOT NULL;
  CREATE INDEX sessionsByRepository ON sessions (repository COLLATE NOCASE) WHERE repository IS NOT NULL;
  -- The branches that a session worked on, in the order in which it came to them.
  CREATE TABLE sessionBranches (session INTEGER, position INTEGER, name TEXT NOT NULL, PRIMARY KEY (session, position)) WITHOUT ROWID;
  CREATE INDEX sessionsByBranch ON sessionBranches (name);
  -- Made when they are first asked for, and dropped when their session changes.
  ${TALLY_TABLES}
  CREATE TABLE efforts (session INTEGER PRIMARY KEY, summary TEXT NOT NULL);
  CREATE TRIGGER sessionChanged AFTER UPDATE ON sessions BEGIN ${DROP_SUMS} END;
  CREATE TRIGGER sessionRemoved AFTER DELETE ON sessions BEGIN ${DROP_SUMS} END;

  ${PLACE_TABLES}

  CREATE TABLE branches (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
  -- One row for each occurrence of an event or a usage. The columns after branch are those of Facts.
  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, key INTEGER NOT NULL,
    ownership INTEGER NOT NULL DEFAULT 0, spans TEXT NOT NULL,
    branch INTEGER, -- null before its transcript names one: it then counts for the session's first
    kind TEXT NOT NULL, time INTEGER, subagent TEXT, model TEXT,
    input INTEGER, output INTEGER, cacheRead INTEGER, cacheWrite INTEGER, cacheWriteHour INTEGER, isTotal INTEGER,
    isFast INTEGER, isPartial INTEGER, costUsd REAL, soFar TEXT,
    name TEXT, toolKind TEXT, outcome TEXT, unanswered TEXT, durationMs INTEGER, spawned TEXT, excerpt TEXT, approves TEXT,
    failure TEXT);
  CREATE INDEX eventsBySource ON events (source);
  CREATE UNIQUE INDEX eventsByKey ON events (key, source);
  CREATE INDEX promptsBySource ON events (source) WHERE ${IS_SAID};
  -- Pairs of sources that hold some of the same events, in both directions.
  CREATE TABLE overlaps (source INTEGER, other INTEGER, PRIMARY KEY (source, other)) WITHOUT ROWID;

  -- key is the pathKey, and name the last part in lower case.
  CREATE TABLE paths (
    id INTEGER PRIMARY KEY, folder INTEGER NOT NULL, key TEXT NOT NULL, path TEXT NOT NULL, name TEXT NOT NULL,
    UNIQUE (key, folder));
  CREATE INDEX pathsByFolder ON paths (folder, name);
  -- spelling is set where the path was recorded otherwise than in paths.
  CREATE TABLE accesses (
    id INTEGER PRIMARY KEY, event INTEGER NOT NULL, path INTEGER NOT NULL, spelling TEXT,
    write INTEGER NOT NULL, outcome TEXT NOT NULL, inferred INTEGER NOT NULL, added INTEGER NOT NULL, removed INTEGER NOT NULL);
  CREATE INDEX accessesByEvent ON accesses (event);
  CREATE INDEX accessesByPath ON accesses (path);
  CREATE TABLE changes (access INTEGER PRIMARY KEY, change TEXT NOT NULL);
  CREATE TABLE moves (
    access INTEGER PRIMARY KEY, departure INTEGER, fromPath TEXT NOT NULL, fromName TEXT NOT NULL, toName TEXT NOT NULL);
  CREATE INDEX movesByOldName ON moves (fromName);
  CREATE INDEX movesByNewName ON moves (toName);

  ${GIT_TABLES}

  ${WORD_TABLES.map(wordTable).join("")}
  CREATE TABLE cache (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  PRAGMA user_version = 1;`;
