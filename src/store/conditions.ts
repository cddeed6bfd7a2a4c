// Parts of WHERE clauses. Those in a partial index must be repeated word for word for SQLite to use it.
import { Ownership } from "../model/ownership";

/** Events that count for their session: neither inherited nor duplicates. */
export const IS_OWN = `ownership = ${String(Ownership.own)}`;

export const OF_SESSION = "source IN (SELECT id FROM sources WHERE session = ?)";

/** A row of `sources` that one of these transcript folders holds. Bind their ids as a JSON array. */
export const IN_FOLDERS = `EXISTS (SELECT 1 FROM sourceFolders
  WHERE sourceFolders.source = sources.id AND +sourceFolders.folder IN (SELECT value FROM json_each(?)))`;

/** What the person said. As an IN list, it would be built anew for every row that is inserted. */
export const IS_SAID = "(kind = 'prompt' OR kind = 'command' OR kind = 'feedback')";

/** Whether one path is another, or lies below it. An index serves the range: "0" is the character after "/". */
export function atOrBelow(path: string, folder: string): string {
  const stem = `rtrim(${folder}, '/')`;
  return `(${path} >= ${stem} AND ${path} < ${stem} || '0' AND (${path} = ${stem} OR ${path} >= ${stem} || '/'))`;
}
