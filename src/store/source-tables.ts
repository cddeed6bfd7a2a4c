/** The row of this machine in `origins`. Its disk and its archive share their recorded roots, so they are one origin. */
export const LOCAL_ORIGIN = 1;

/** For a row of `sources`. */
export const IS_FROM_GIT = `EXISTS (SELECT 1 FROM origins AS its CROSS JOIN carriers ON carriers.id = its.carrier
  WHERE its.id = sources.origin AND carriers.kind = 'clone')`;

/** A file whose next change may concern any project. A partial index has this condition, so queries repeat it exactly. */
export const MAY_HOLD_ANY_PROJECT = "(stamp IS NULL OR (hasWork = 0 AND isMain IS NOT 0 AND isCopy = 0))";

/** The tables that say where transcripts are, which have been read, and how far. */
export const SOURCE_TABLES = `
  -- The columns are those of KnownCarrier.
  CREATE TABLE carriers (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT, unreadable TEXT NOT NULL);
  -- Where transcripts come from. Only this machine has no carrier.
  CREATE TABLE origins (
    id INTEGER PRIMARY KEY, carrier INTEGER, name TEXT NOT NULL, authorName TEXT, authorEmail TEXT,
    isColleagues INTEGER NOT NULL DEFAULT 0, stamp TEXT, unreadable TEXT NOT NULL DEFAULT '[]',
    checkouts TEXT NOT NULL DEFAULT '[]');
  INSERT INTO origins (id, name) VALUES (${String(LOCAL_ORIGIN)}, 'this machine');

  -- A file, or one session's part of a database. A file that is no transcript has a row with no session.
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, origin INTEGER NOT NULL, path TEXT NOT NULL, part TEXT NOT NULL,
    stamp TEXT,               -- of the file and its side files, once it has been read to its end
    version INTEGER NOT NULL, -- differs after every step of reading
    inode REAL, size INTEGER, modifiedMs REAL, -- of the file at the last step
    address TEXT,             -- by which its carrier opens it
    readOffset INTEGER,       -- where a log's next step begins
    isCopy INTEGER NOT NULL DEFAULT 0,     -- it was read from the archive
    heldSession INTEGER,                   -- the session that it records
    isSetAside INTEGER NOT NULL DEFAULT 0, -- a better source of that session counts in its place
    forkSession INTEGER,                   -- it went on otherwise than another origin's copy, and counts apart
    hasWork INTEGER NOT NULL DEFAULT 0,    -- it has a prompt or a call
    -- The session that it counts for. Questions join on this, and so never meet a source that is set aside.
    session INTEGER GENERATED ALWAYS AS (iif(isSetAside, NULL, coalesce(forkSession, heldSession))) STORED,
    hasCopy INTEGER, -- whether the archive has a copy of it; null until that is known
    formatVersion INTEGER, -- of the reader at the last step
    format TEXT, agent TEXT, isMain INTEGER, fileTime TEXT, meta TEXT, stats TEXT,
    UNIQUE (origin, path, part));
  CREATE INDEX sourcesBySession ON sources (session);
  CREATE INDEX sourcesByHeldSession ON sources (heldSession);
  CREATE INDEX sourcesByFormat ON sources (format, formatVersion) WHERE stamp IS NOT NULL;
  CREATE INDEX filesByTime ON sources (modifiedMs) WHERE part = '';
  CREATE INDEX filesOfAnyProject ON sources (id) WHERE part = '' AND ${MAY_HOLD_ANY_PROJECT};
  CREATE INDEX sourcesWithoutCopy ON sources (modifiedMs) WHERE hasCopy IS NOT 1 AND origin = ${String(LOCAL_ORIGIN)};
  CREATE TABLE checkpoints (source INTEGER PRIMARY KEY, checkpoint TEXT NOT NULL);

  -- Which transcript folders hold a source. A process answers only from the folders that it was given.
  CREATE TABLE sourceFolders (source INTEGER, folder INTEGER, PRIMARY KEY (source, folder)) WITHOUT ROWID;
  CREATE INDEX sourcesByFolder ON sourceFolders (folder);

  -- The transcript folders that have been read whole, so that a look at what has changed is enough.
  CREATE TABLE walkedFolders (folder INTEGER PRIMARY KEY);
  -- The columns are those of ListedFolder. session is the id of the one session whose folder it is.
  CREATE TABLE listedFolders (
    id INTEGER PRIMARY KEY, root INTEGER NOT NULL, prefix TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT,
    sharedFiles TEXT NOT NULL, activeMs REAL NOT NULL, unreadable TEXT NOT NULL, session TEXT,
    UNIQUE (root, prefix), UNIQUE (path, root));
  CREATE INDEX listedFoldersBySession ON listedFolders (session);
  CREATE INDEX listedFoldersByActivity ON listedFolders (activeMs);

  -- The latest changes, each a Change as JSON, or null for everything. Revisions start at the time in microseconds,
  -- so an index that is started anew repeats none.
  CREATE TABLE journal (revision INTEGER PRIMARY KEY, change TEXT);
  INSERT INTO journal (revision) VALUES (CAST(unixepoch('subsec') * 1000000 AS INTEGER));`;
