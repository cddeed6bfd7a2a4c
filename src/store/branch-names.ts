import type { Database } from "../sqlite/database";

/** The branch of this very name, and those that it matches as a glob. Sessions and requests are chosen by the same list. */
export function branchesNamed(database: Database, pattern: string | undefined): string[] | undefined {
  if (pattern === undefined) return undefined;
  if (!/[*?[]/.test(pattern)) return [pattern];
  const sql = `SELECT json_group_array(name) FROM (
    SELECT name FROM branches WHERE name GLOB ?1 UNION SELECT name FROM sessionBranches WHERE name GLOB ?1)`;
  // Shells and git write "[!a]" for SQLite's "[^a]".
  return [pattern, ...database.list<string>(sql, pattern.replaceAll("[!", "[^"))];
}
