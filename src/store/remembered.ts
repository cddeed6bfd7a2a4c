// While someone types, each key asks nearly the same of the index as the last.
import type { Database } from "../sqlite/database";

/** Enough for the words of a long query. */
const MOST_KEPT = 100;

const memories = new WeakMap<Database, { stamp: string; answers: Map<string, unknown> }>();

/** What `ask` gave for this key, unless any process has written to the index since. The answer must not be changed. */
export function remembered<T>(database: Database, key: readonly unknown[], ask: () => T): T {
  const stamp = JSON.stringify(database.get("SELECT total_changes(), data_version FROM pragma_data_version"));
  let memory = memories.get(database);
  if (memory?.stamp !== stamp) memories.set(database, (memory = { stamp, answers: new Map() }));
  const { answers } = memory;
  const name = JSON.stringify(key);
  const answer = answers.has(name) ? (answers.get(name) as T) : ask();
  // A map keeps the order of insertion, so the first is the one that has been unused for longest.
  answers.delete(name);
  answers.set(name, answer);
  const [oldest = name] = answers.keys();
  if (answers.size > MOST_KEPT) answers.delete(oldest);
  return answer;
}
