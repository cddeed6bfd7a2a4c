// How a reader says that it has left something unread. `doctor` and the Sessions view pass it on.
import fs from "node:fs";
import path from "node:path";
import type { Database } from "../../sqlite/database";
import type { Recorder } from "../recorder";

const SESSION_WORDS =
  /session|message|conversation|chat|thread|transcript|composer|bubble|(?:^|_)(?:part|turn)s?(?:_|$)/i;

/** Whether a table or a key is named as if it held conversations. Agents' databases hold much else. */
export const soundsLikeSessions = (name: string): boolean => SESSION_WORDS.test(name);

/** For `unreadIn`: the tables that have rows and are named as if they held sessions, but for the `known` ones. */
export function unknownTables(database: Database, known: readonly string[]): string[] {
  const hasRows = (name: string) => database.get(`SELECT 1 FROM theirs."${name.replaceAll('"', '""')}" LIMIT 1`);
  return database
    .all<{ name: string }>(
      "SELECT name FROM pragma_table_list WHERE schema = 'theirs' AND type = 'table' ORDER BY name",
    )
    .filter(({ name }) => !known.includes(name) && soundsLikeSessions(name) && hasRows(name))
    .map(({ name }) => `the table ${name} is not known`);
}

/** For an `UnreadStore`: the names in a folder, or none if it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

export const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => path.join(folder, name));

/** For a file that states its format's version. A newer one is still read, as far as it is understood. */
export function checkVersion({ stats }: Recorder, version: unknown, newestKnown: number): void {
  if (typeof version !== "number" || version <= newestKnown) return;
  stats.unread = [`its format's version is ${String(version)}, and the newest known is ${String(newestKnown)}`];
}
