import fs from "node:fs";
import path from "node:path";
import type { Format } from "../../src/agents/agent";
import { readStep } from "../../src/agents/reading/read-source";
import { Database } from "../../src/sqlite/database";
import { stored } from "./reading";

/** Changes a database as its agent would, and closes it. */
export function writeDatabase(file: string, write: (database: Database) => void) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const database = new Database(file, { waitMs: 1000 });
  try {
    database.exec("PRAGMA synchronous = OFF");
    write(database);
  } finally {
    database.close();
  }
  return file;
}

/** What a reader makes of one source. */
export function readSource(format: Format, file: string, part?: string) {
  const { meta, stats, recorded } = readStep(format, { path: file, part });
  const events = stored(recorded.map(({ event }) => event));
  return { meta: stored(meta), stats, events, calls: events.filter(({ kind }) => kind === "tool") };
}
