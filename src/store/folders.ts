// The folders that transcripts name, as they were recorded.
import { pathKey, slashed } from "../model/paths";
import type { Database } from "../sqlite/database";

/** The row of a recorded folder, which is added if it is new. */
export function folderRow(database: Database, origin: number, folder: string): number {
  const key = pathKey(folder);
  const known = database.get<{ id: number }>("SELECT id FROM folders WHERE key = ? AND origin = ?", key, origin);
  const insert = "INSERT INTO folders (origin, key, path) VALUES (?, ?, ?)";
  return known?.id ?? database.run(insert, origin, key, slashed(folder));
}

/** Has a folder that is gone weighed again, unless evidence has tied it to a repository already. */
export function noteEvidence(database: Database, folder: number): void {
  database.run(
    `UPDATE placements SET newEvidence = newEvidence + 1 WHERE folder = ? AND isGone
       AND NOT EXISTS (SELECT 1 FROM checkouts WHERE id = checkout AND isInferred)`,
    folder,
  );
}

/** A folder's name can tell what a forgotten session was about. All that was derived from folders is made again. */
export function dropUnusedFolders(database: Database): void {
  database.exec(`
    DELETE FROM folders WHERE id NOT IN (
      SELECT folder FROM paths UNION SELECT folder FROM sessionFolders
      UNION SELECT root FROM worktrees UNION SELECT namedIn FROM worktrees);
    DELETE FROM placements; DELETE FROM checkouts; DELETE FROM repositories`);
}
