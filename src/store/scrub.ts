import fs from "node:fs";
import path from "node:path";
import { UserError } from "../model/errors";
import type { Database } from "../sqlite/database";
import { WORD_TABLES } from "./full-text";
import { indexFile } from "./index-file";

/** Deleted rows linger in full-text segments, free pages, the log and other releases' indexes. This leaves no trace. */
export function scrub(database: Database, store: string): void {
  database.transaction(() => {
    database.exec("DELETE FROM paths WHERE id NOT IN (SELECT path FROM accesses); DELETE FROM cache");
    for (const table of WORD_TABLES) database.exec(`INSERT INTO ${table} (${table}) VALUES ('optimize')`);
  });
  database.exec("VACUUM");
  for (const name of fs.readdirSync(store)) {
    const file = path.join(store, name);
    if (/^index-v\d+\.db/.test(name) && file.replace(/-(?:wal|shm)$/, "") !== indexFile(store)) fs.rmSync(file);
  }
  if (database.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy) {
    throw new UserError("Another process is reading the index, so traces stay in its log until that process ends.");
  }
}
