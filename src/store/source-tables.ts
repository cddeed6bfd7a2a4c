/** The tables that say which files have been read, and how far. */
export const SOURCE_TABLES = `
  -- A file, or one session's part of a database. A file that is no transcript has a row with no session.
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, part TEXT NOT NULL,
    stamp TEXT,            -- of the file when it was read to its end
    version TEXT NOT NULL, -- changes with every step
    format TEXT, agent TEXT, session INTEGER, isMain INTEGER, fileTime TEXT, meta TEXT, stats TEXT,
    UNIQUE (path, part));
  CREATE INDEX sourcesBySession ON sources (session);
  CREATE TABLE checkpoints (source INTEGER PRIMARY KEY, checkpoint TEXT NOT NULL);`;
