// Which checkout of which repository each recorded folder belongs to. place-tables.ts has the tables.
import { type Checkout, type Repository, sameRepository } from "../model/checkouts";
import type { RecordedPath } from "../model/indexed";
import { folded, pathBelow, pathKey } from "../model/paths";
import { present } from "../model/text";
import { type Database, EACH } from "../sqlite/database";
import { atOrBelow } from "./conditions";
import { LOCAL_ORIGIN } from "./source-tables";

/** A recorded folder, with what is stored of it if it has been placed. */
export interface Folder {
  id: number;
  origin: number;
  path: string;
  real?: string;
  sighting?: number;
  newEvidence?: number;
}

export type PlacedFolder = Required<Folder>;

/** `isInferred`: it vanished before it was seen, and only evidence ties it to its repository. */
export type PlacedCheckout = Checkout & { isInferred?: boolean };

/** What the disk says of a recorded folder. */
export interface Sighting extends Omit<PlacedFolder, "newEvidence"> {
  checkout: Checkout | undefined;
  isGone: boolean;
}

/** A recorded path, with the real path of its folder and the root of the checkout that holds that. */
export interface PlacedPath extends RecordedPath {
  realFolder: string;
  root?: string;
}

/** Where sessions started, and what they recorded of their repository. */
export interface SessionStart {
  /** The real path. */
  folder: string;
  gitRoot?: string;
  remote?: string;
  repository?: string;
  commit?: string;
  /** The `commonDir` of the clone in whose refs they were found. */
  clone?: string;
}

/** Part of the disk: some repositories' checkouts, and folders outside any. */
export interface Scope {
  /** Rows of `repositories`. */
  repositories: number[];
  /** The `pathKey`s of real folders of this machine. */
  folders: string[];
}

const FOLDER = "folders.id, folders.origin, folders.path, real, sighting, newEvidence";
const REPOSITORY = "commonDir, remote, upstream, repositories.name AS repository, clonedFrom";
const START = `DISTINCT real AS folder, gitRoot, sessions.remote, sessions.repository, startCommit AS "commit",
  (SELECT carriers.path FROM origins CROSS JOIN carriers ON carriers.id = carrier
   WHERE origins.id = sessions.origin AND kind = 'clone' AND gitRoot IS NOT NULL) AS clone`;
const PATH = "paths.id, paths.path, real AS realFolder";

/** SQL for the rows of the recorded folders in a scope. It takes the scope's two lists as JSON. */
export const foldersInScope = (settings: number): string => `
  SELECT folder FROM checkouts CROSS JOIN placements ON checkout = checkouts.id
  WHERE repository IN (${EACH}) AND +checkouts.settings = ${String(settings)}
  UNION ALL
  SELECT folder FROM json_each(?) asked CROSS JOIN placements INDEXED BY placementsByReal CROSS JOIN folders
  WHERE settings = ${String(settings)} AND ${atOrBelow("realKey", "asked.value")}
    AND folders.id = folder AND origin = ${String(LOCAL_ORIGIN)}`;

export const scopeValues = ({ repositories, folders }: Scope): string[] => [
  JSON.stringify(repositories),
  JSON.stringify(folders),
];

/** The placements under one combination of path mappings and trust. */
export class Placements {
  /** Each recorded folder that is placed, with its placement. */
  private readonly placed: string;
  /** The same, at or below one real folder of one origin. It takes the folder's key and the origin. */
  private readonly under: string;
  private repositories?: (Repository & { id: number })[];

  constructor(
    private readonly database: Database,
    readonly settings: number,
  ) {
    const ours = `settings = ${String(settings)}`;
    this.placed = `placements CROSS JOIN folders ON folders.id = placements.folder AND ${ours}`;
    this.under = `(SELECT ? AS key, ? AS origin) asked CROSS JOIN placements INDEXED BY placementsByReal
      ON ${ours} AND ${atOrBelow("realKey", "asked.key")}
      CROSS JOIN folders ON folders.id = placements.folder AND folders.origin = asked.origin`;
  }

  allFolders(): Folder[] {
    const sql = `SELECT ${FOLDER} FROM folders LEFT JOIN placements ON folder = id AND settings = ?`;
    return this.database.all(sql, this.settings);
  }

  /** Folders are placed in the order in which they were added, so the new ones follow the last that was placed. */
  newFolders(): Folder[] {
    const last = "SELECT folder FROM placements WHERE +settings = ? ORDER BY folder DESC LIMIT 1";
    return this.database.all(`SELECT id, origin, path FROM folders WHERE id > coalesce((${last}), 0)`, this.settings);
  }

  /** The folders of a scope in which a session started. */
  startFolders(scope: Scope): PlacedFolder[] {
    const sql = `SELECT ${FOLDER} FROM ${this.placed} WHERE placements.folder IN (${foldersInScope(this.settings)})
      AND EXISTS (SELECT 1 FROM sessions WHERE sessions.folder = folders.id)`;
    return this.database.all(sql, ...scopeValues(scope));
  }

  unweighedFolders(): PlacedFolder[] {
    const sql = `SELECT ${FOLDER} FROM placements INDEXED BY unweighedPlacements CROSS JOIN folders ON id = folder
      WHERE settings = ? AND newEvidence > 0`;
    return this.database.all(sql, this.settings);
  }

  goneFolders(): PlacedFolder[] {
    return this.database.all(`SELECT ${FOLDER} FROM ${this.placed} WHERE isGone`);
  }

  goneFoldersUnder(origin: number, folder: string): PlacedFolder[] {
    return this.database.all(`SELECT ${FOLDER} FROM ${this.under} WHERE isGone`, pathKey(folder), origin);
  }

  /** The worktrees that are gone, and were named in a folder that is gone too. */
  worktreesOfGoneFolders(): PlacedFolder[] {
    const sql = `SELECT ${FOLDER} FROM ${this.placed} WHERE isGone AND placements.folder IN (
      SELECT root FROM worktrees CROSS JOIN placements ON folder = namedIn AND settings = ? WHERE isGone)`;
    return this.database.all(sql, this.settings);
  }

  /** A folder that is gone is left for `settle`. */
  place(sightings: readonly Sighting[]): void {
    this.write(sightings, ({ id, real, sighting, isGone }, checkout, relative) => {
      const values = [
        id,
        this.settings,
        real,
        pathKey(real),
        checkout,
        relative,
        sighting,
        Number(isGone),
        Number(isGone),
      ];
      this.database.run("INSERT OR REPLACE INTO placements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", ...values);
    });
  }

  /** Weighing takes time. What has been seen or recorded of a folder meanwhile stays to be weighed. */
  settle(verdicts: readonly (PlacedFolder & { checkout: PlacedCheckout | undefined })[]): void {
    const sql = `UPDATE placements SET checkout = ?, relative = ?, newEvidence = iif(newEvidence = ?, 0, newEvidence)
      WHERE folder = ? AND settings = ? AND sighting = ?`;
    this.write(verdicts, ({ id, sighting, newEvidence }, checkout, relative) => {
      this.database.run(sql, checkout, relative, newEvidence, id, this.settings, sighting);
    });
  }

  /** The rows of this repository and of the clones that count as the same. */
  rowsOf(repository: Repository): number[] {
    this.repositories ??= this.database.all(`SELECT id, ${REPOSITORY} FROM repositories`);
    return this.repositories.filter((other) => sameRepository(other, repository)).map(({ id }) => id);
  }

  /** The checkout that evidence puts at exactly this real folder. */
  inferredCheckoutAt(origin: number, root: string): PlacedCheckout | undefined {
    const sql = `SELECT root, ${REPOSITORY} FROM checkouts JOIN repositories ON repositories.id = checkouts.repository
      WHERE settings = ? AND rootKey = ? AND origin = ? AND isInferred`;
    const row = this.database.get<Checkout>(sql, this.settings, pathKey(root), origin);
    return row && { ...present<Checkout>(row), isInferred: true };
  }

  /** The roots of these repositories' checkouts that hold a recorded folder. */
  rootsOf(repositories: readonly number[]): { origin: number; root: string }[] {
    const sql = `SELECT origin, root FROM checkouts WHERE repository IN (${EACH}) AND +settings = ?`;
    return this.database.all(sql, JSON.stringify(repositories), this.settings);
  }

  /** A recorded folder's real path and root, if it is in one of these repositories. This machine's comes first. */
  placementIn(repositories: readonly number[], recorded: string): { real: string; root: string } | undefined {
    const sql = `SELECT real, root FROM folders CROSS JOIN placements ON folder = folders.id AND placements.settings = ?
      CROSS JOIN checkouts ON checkouts.id = checkout WHERE key = ? AND repository IN (${EACH}) ORDER BY folders.origin`;
    return this.database.get(sql, this.settings, pathKey(recorded), JSON.stringify(repositories));
  }

  /** The recorded paths with this name, in this folder of these repositories' checkouts. In any letter case. */
  pathsNamed(repositories: readonly number[], relativeFolder: string, name: string): PlacedPath[] {
    const where = "relative = ? AND paths.name = ?";
    return this.pathsOf(repositories, where, folded(relativeFolder), folded(name));
  }

  /** The recorded paths below this folder of these repositories' checkouts. In any letter case. */
  pathsBelow(repositories: readonly number[], relativeFolder: string): PlacedPath[] {
    if (relativeFolder === "") return this.pathsOf(repositories, "TRUE");
    return this.pathsOf(repositories, atOrBelow("relative", "?3"), folded(relativeFolder));
  }

  /** The recorded paths in these repositories' checkouts to which a session wrote. */
  writtenPaths(repositories: readonly number[]): PlacedPath[] {
    return this.pathsOf(repositories, "EXISTS (SELECT 1 FROM accesses WHERE accesses.path = paths.id AND write)");
  }

  /** The recorded paths with this name, in any letter case, in exactly this real folder. */
  pathsNamedIn(origin: number, folder: string, name: string): PlacedPath[] {
    const sql = `SELECT ${PATH} FROM ${this.placed} CROSS JOIN paths ON paths.folder = folders.id
      WHERE realKey = ? AND origin = ? AND name = ?`;
    return this.database.all(sql, pathKey(folder), origin, folded(name));
  }

  /** The recorded paths below this real folder, in the order of their names. */
  pathsUnder(origin: number, folder: string): PlacedPath[] {
    const sql = `SELECT ${PATH} FROM ${this.under} CROSS JOIN paths ON paths.folder = folders.id ORDER BY paths.key`;
    return this.database.all(sql, pathKey(folder), origin);
  }

  /** Of the sessions that started in this real folder or below it. */
  startsUnder(origin: number, folder: string): SessionStart[] {
    const sql = `SELECT ${START} FROM ${this.under} CROSS JOIN sessions ON sessions.folder = folders.id`;
    return this.database.all(sql, pathKey(folder), origin);
  }

  /** Of the sessions that started in a folder of these repositories that is still there. */
  presentStartsIn(repositories: readonly number[]): SessionStart[] {
    const sql = `SELECT ${START} FROM placements CROSS JOIN sessions ON sessions.folder = placements.folder
      WHERE settings = ? AND NOT isGone AND placements.folder IN (${foldersInScope(this.settings)})`;
    return this.database.all(sql, this.settings, ...scopeValues({ repositories: [...repositories], folders: [] }));
  }

  /** The commits at which sessions started, in folders that are gone. */
  commitsOfGoneFolders(): string[] {
    const sql = `SELECT json_group_array(DISTINCT startCommit) FROM sessions JOIN placements USING (folder)
      WHERE settings = ? AND isGone AND startCommit IS NOT NULL`;
    return this.database.list(sql, this.settings);
  }

  /** The real folders in which git named this real folder as a worktree. */
  foldersThatNamed(origin: number, worktree: string): string[] {
    const sql = `SELECT json_group_array(DISTINCT (
        SELECT real FROM placements theirs WHERE theirs.folder = namedIn AND theirs.settings = placements.settings))
      FROM ${this.placed} CROSS JOIN worktrees ON root = folders.id WHERE realKey = ? AND origin = ?`;
    return this.database.list<string | null>(sql, pathKey(worktree), origin).filter((folder) => folder !== null);
  }

  /** In one transaction, gives each folder's checkout a row, and drops the rows that no folder needs any more. */
  private write<T extends { origin: number; real: string; checkout: PlacedCheckout | undefined }>(
    folders: readonly T[],
    writeOne: (folder: T, checkoutRow: number | undefined, relative: string | undefined) => void,
  ): void {
    if (folders.length === 0) return;
    this.repositories = undefined;
    this.database.transaction(() => {
      for (const folder of folders) {
        const { origin, real, checkout } = folder;
        const relative = checkout && pathBelow(checkout.root, real);
        writeOne(folder, checkout && this.checkoutRow(origin, checkout), relative && folded(relative));
      }
      this.database.run(
        "DELETE FROM checkouts WHERE settings = ? AND NOT EXISTS (SELECT 1 FROM placements WHERE checkout = id)",
        this.settings,
      );
    });
  }

  private pathsOf(repositories: readonly number[], where: string, ...values: string[]): PlacedPath[] {
    const sql = `SELECT ${PATH}, root FROM checkouts CROSS JOIN placements ON checkout = checkouts.id
      CROSS JOIN paths USING (folder) WHERE repository IN (${EACH}) AND +checkouts.settings = ? AND ${where}`;
    return this.database.all(sql, JSON.stringify(repositories), this.settings, ...values);
  }

  private checkoutRow(origin: number, checkout: PlacedCheckout): number {
    const { database, settings } = this;
    const { root, isInferred = false } = checkout;
    const identity = [settings, pathKey(root), origin, this.repositoryRow(checkout), Number(isInferred)];
    const known = database.get<{ id: number }>(
      "SELECT id FROM checkouts WHERE settings = ? AND rootKey = ? AND origin = ? AND repository = ? AND isInferred = ?",
      ...identity,
    );
    const insert =
      "INSERT INTO checkouts (settings, rootKey, origin, repository, isInferred, root) VALUES (?,?,?,?,?,?)";
    return known?.id ?? database.run(insert, ...identity, root);
  }

  private repositoryRow({ commonDir, remote, upstream, repository, clonedFrom }: Repository): number {
    const identity = [commonDir, remote, upstream, repository, clonedFrom];
    const known = this.database.get<{ id: number }>(
      "SELECT id FROM repositories WHERE commonDir = ? AND remote IS ? AND upstream IS ? AND name IS ? AND clonedFrom IS ?",
      ...identity,
    );
    const insert = "INSERT INTO repositories (commonDir, remote, upstream, name, clonedFrom) VALUES (?, ?, ?, ?, ?)";
    return known?.id ?? this.database.run(insert, ...identity);
  }
}
