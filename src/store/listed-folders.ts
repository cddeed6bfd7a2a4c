import { sep } from "node:path";
import { type Database, EACH, type Value } from "../sqlite/database";
import { LOCAL_ORIGIN } from "./source-tables";

export interface Unreadable {
  path: string;
  why: string;
  /** It is absent for an ordinary reason: no fault, and not worth another try. `why` is then a clause about `path`. */
  isExpected?: boolean;
}

/** A transcript folder, or a folder below one, as it was when its names were last listed. */
export interface ListedFolder {
  /** The id of the transcript folder. */
  root: number;
  /** Its real path. */
  path: string;
  /** Its path from the transcript folder, with a slash at the end; empty for that folder itself. */
  prefix: string;
  /** Of the folder and its shared files. Absent if a change might not show in it, so it is listed again every time. */
  stamp?: string;
  /** The side files that its transcripts have in common, such as an agent's list of titles. */
  sharedFiles: string[];
  /** When it, or a transcript in it, had last changed. */
  activeMs: number;
  unreadable: Unreadable[];
}

const AS_JSON = `json_object('root', root, 'path', path, 'prefix', prefix, 'sharedFiles', json(sharedFiles),
  'activeMs', activeMs, 'unreadable', json(unreadable), 'stamp', stamp)`;

/** The bounds of all paths below a folder, for a comparison that an index can serve. */
export function boundsBelow(folder: string): [from: string, until: string] {
  const stem = folder.endsWith(sep) ? folder.slice(0, -1) : folder;
  return [stem + sep, stem + String.fromCharCode(sep.charCodeAt(0) + 1)];
}

/** The folders whose transcripts have been read, so that one whose time is the same need not be listed again. */
export class ListedFolders {
  /** `roots`: the ids of the transcript folders that this process was given. It sees no others. */
  constructor(
    private readonly database: Database,
    private readonly roots: readonly number[],
  ) {}

  /** Whether each of the transcript folders has been read whole, and nothing has been dropped from the index since. */
  areWalked(): boolean {
    const sql = `SELECT 1 FROM json_each(?) WHERE value NOT IN (SELECT folder FROM walkedFolders) LIMIT 1`;
    return this.database.get(sql, JSON.stringify(this.roots)) === undefined;
  }

  markWalked(): void {
    if (this.areWalked()) return;
    this.database.run(`INSERT OR IGNORE INTO walkedFolders ${EACH}`, JSON.stringify(this.roots));
  }

  /** Once for each transcript folder that holds it. */
  at(path: string): ListedFolder[] {
    return this.select("path = ?", path);
  }

  /** The transcript folders themselves, where they exist. */
  tops(): ListedFolder[] {
    return this.select(`root IN (${EACH}) AND prefix = ''`, JSON.stringify(this.roots));
  }

  /** Those that are not one session's own. */
  shared(): ListedFolder[] {
    return this.select("session IS NULL");
  }

  ownedBy(sessions: readonly number[]): ListedFolder[] {
    return this.select(`session IN (SELECT name FROM sessions WHERE id IN (${EACH}))`, JSON.stringify(sessions));
  }

  /** The paths of the folders directly in this one. */
  inside({ root, prefix }: ListedFolder): string[] {
    const sql = `SELECT json_group_array(path) FROM listedFolders WHERE root = ? AND prefix > ? AND prefix < ?
      AND instr(substr(prefix, length(?) + 1), '/') = length(prefix) - length(?)`;
    return this.database.list(sql, root, prefix, `${prefix}\u{10ffff}`, prefix, prefix);
  }

  mostActive(count: number): ListedFolder[] {
    return this.page("1", "activeMs DESC, id DESC", count);
  }

  /** For going through all of them, a few at a time. `after` is the last of the page before. */
  next(after: ListedFolder | undefined, count: number): ListedFolder[] {
    return this.page("(path, root) > (?, ?)", "path, root", count, after?.path ?? "", after?.root ?? 0);
  }

  unreadable(): Unreadable[] {
    return this.select("session IS NULL AND stamp IS NULL").flatMap((folder) => folder.unreadable);
  }

  /** To be called once their transcripts have been read. It writes nothing unless one has changed. */
  save(folders: readonly ListedFolder[]): void {
    const { database } = this;
    const rows = folders.flatMap((folder) => this.changedRow(folder) ?? []);
    if (rows.length === 0) return;
    const sql = `INSERT OR REPLACE INTO listedFolders (root, prefix, path, stamp, sharedFiles, activeMs, unreadable, session)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    database.transaction(() => {
      for (const { values } of rows) database.run(sql, ...values);
    });
  }

  /** Drops all others. */
  keepOnly(folders: readonly ListedFolder[]): void {
    const kept = new Set(folders.map(({ root, prefix }) => `${String(root)} ${prefix}`));
    const sql = `SELECT json_group_array(json_array(id, root || ' ' || prefix)) FROM listedFolders WHERE root IN (${EACH})`;
    const known = this.database.list<[id: number, name: string]>(sql, JSON.stringify(this.roots));
    const gone = known.filter(([, name]) => !kept.has(name)).map(([id]) => id);
    if (gone.length > 0) this.database.run(`DELETE FROM listedFolders WHERE id IN (${EACH})`, JSON.stringify(gone));
  }

  private changedRow(folder: ListedFolder): { values: Value[] } | undefined {
    const { root, prefix, path, stamp, activeMs } = folder;
    const unreadable = JSON.stringify(folder.unreadable);
    const known = this.database.get<{ session?: string }>(
      "SELECT session FROM listedFolders WHERE root = ? AND prefix = ? AND path = ? AND stamp IS ? AND unreadable = ?",
      root,
      prefix,
      path,
      stamp,
      unreadable,
    );
    if (known?.session !== undefined) return undefined;
    const session = stamp === undefined ? undefined : this.ownerOf(folder);
    if (known && session === undefined) return undefined;
    return { values: [root, prefix, path, stamp, JSON.stringify(folder.sharedFiles), activeMs, unreadable, session] };
  }

  /** A folder is a session's own if it, or one above it, is named after the session, and it holds no other's files. */
  private ownerOf({ path, prefix }: ListedFolder): string | undefined {
    const sql = `SELECT name FROM sessions WHERE name IN (${EACH}) AND NOT EXISTS (
      SELECT 1 FROM sources WHERE sources.origin = ? AND path > ? AND path < ? AND +heldSession <> sessions.id)`;
    const names = JSON.stringify(prefix.split("/").filter(Boolean));
    return this.database.get<{ name: string }>(sql, names, LOCAL_ORIGIN, ...boundsBelow(path))?.name;
  }

  /** In the order of the transcript folders. */
  private select(where: string, ...values: Value[]): ListedFolder[] {
    const folders = this.page(where, "NULL", -1, ...values);
    return folders.sort((a, b) => this.roots.indexOf(a.root) - this.roots.indexOf(b.root));
  }

  private page(where: string, order: string, count: number, ...values: Value[]): ListedFolder[] {
    const sql = `SELECT json_group_array(${AS_JSON}) FROM (
      SELECT * FROM listedFolders WHERE ${where} AND +root IN (${EACH}) ORDER BY ${order} LIMIT ?)`;
    const folders = this.database.list<ListedFolder>(sql, ...values, JSON.stringify(this.roots), count);
    for (const folder of folders) folder.stamp ??= undefined;
    return folders;
  }
}

export const unreadableText = ({ path, why }: Unreadable): string => `${path}: could not be read: ${why}`;
