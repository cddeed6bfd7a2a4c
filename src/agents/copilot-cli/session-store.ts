// An index of all sessions, with their prompts and last replies. It can outlive a session's events, or stand without them.
import fs from "node:fs";
import path from "node:path";
import { columnsOf, readDatabase } from "../reading/databases";

/** A session that was opened and left has a row, and no turn. */
function idsIn(file: string): string[] {
  return readDatabase(file, (database) => {
    const sql = columnsOf(database, "turns").includes("session_id")
      ? "SELECT DISTINCT session_id AS id FROM turns"
      : "SELECT id FROM sessions";
    return database.all<{ id: string | number }>(sql).map(({ id }) => String(id));
  });
}

export function storedSessions(folder: string): { id: string; path: string }[] {
  const file = path.join(folder, "session-store.db");
  try {
    return fs.existsSync(file) ? idsIn(file).map((id) => ({ id, path: file })) : [];
  } catch {
    // It is in use, or has other tables. The events are the record, and this only tells whether some are missing.
    return [];
  }
}
