/** The tables that say which folders transcripts name, and which checkout of which repository each belongs to. */
export const PLACE_TABLES = `
  -- As recorded: where a session started, what holds a recorded path, or a worktree. key is its pathKey.
  CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, origin INTEGER NOT NULL, key TEXT NOT NULL, path TEXT NOT NULL,
    UNIQUE (key, origin));
  -- Where each session started or wrote a file.
  CREATE TABLE sessionFolders (folder INTEGER, session INTEGER, PRIMARY KEY (folder, session)) WITHOUT ROWID;
  CREATE INDEX foldersBySession ON sessionFolders (session);
  -- A command that ran in the folder namedIn made, moved or listed a worktree at the folder root.
  CREATE TABLE worktrees (event INTEGER NOT NULL, root INTEGER NOT NULL, namedIn INTEGER NOT NULL);
  CREATE INDEX worktreesByEvent ON worktrees (event);
  CREATE INDEX worktreesByRoot ON worktrees (root);

  -- The rest is derived from the disk and git, by service/places/placer.ts. Path mappings and trust differ between
  -- processes and change the result, so each combination of them, a "settings" number, has rows of its own.
  -- A repository is a clone's git folder. Clones that share a remote are joined when a question is asked.
  CREATE TABLE repositories (
    id INTEGER PRIMARY KEY AUTOINCREMENT, commonDir TEXT NOT NULL, remote TEXT, upstream TEXT, name TEXT, clonedFrom TEXT);
  CREATE INDEX repositoriesByCommonDir ON repositories (commonDir);
  -- isInferred: it vanished before it was seen, and only evidence ties it to its repository.
  CREATE TABLE checkouts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, settings INTEGER NOT NULL, origin INTEGER NOT NULL,
    root TEXT NOT NULL, rootKey TEXT NOT NULL, repository INTEGER NOT NULL, isInferred INTEGER NOT NULL,
    UNIQUE (settings, rootKey, origin, repository, isInferred));
  CREATE INDEX checkoutsByRepository ON checkouts (repository);
  CREATE TABLE placements (
    folder INTEGER, settings INTEGER,
    real TEXT NOT NULL, realKey TEXT NOT NULL, -- with mappings and links resolved
    checkout INTEGER, relative TEXT,           -- relative: below the checkout's root, in lower case
    sighting INTEGER NOT NULL,                 -- a hash of what the disk said of it, to tell when that changes
    isGone INTEGER NOT NULL,
    newEvidence INTEGER NOT NULL,              -- of one that is gone: how much was recorded since it was weighed
    PRIMARY KEY (folder, settings)) WITHOUT ROWID;
  CREATE INDEX placementsByReal ON placements (settings, realKey);
  CREATE INDEX placementsByCheckout ON placements (checkout, relative);
  CREATE INDEX unweighedPlacements ON placements (settings) WHERE newEvidence > 0;`;
