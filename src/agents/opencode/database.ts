// Only `session`, `project`, `message` and `part` are read: other tables hold credentials.
import type { Database } from "../../sqlite/database";
import type { WholeFormat } from "../agent";
import { count, filled, type Json, object, parseJson, scalar, string } from "../json";
import { columnsOf, databaseSideFiles, hasTables, readDatabase } from "../reading/databases";
import { digest, namedByPart, parseRow, partName, topmost } from "../reading/rows";
import type { Recorder } from "../recorder";
import { type Message, readSession } from "./session";

const SESSION_COLUMNS = ["id", "project_id", "parent_id", "directory", "title", "revert", "time_created"];

function selectSessions(database: Database): string {
  const columns = columnsOf(database, "session").filter((name) => SESSION_COLUMNS.includes(name));
  return `SELECT ${columns.join() || "id"} FROM session`;
}

/** Rows change in place, and the session's own time lags behind them. */
function changesIn(database: Database, table: string): string {
  const updated = columnsOf(database, table).includes("time_updated") ? "total(time_updated)" : "0";
  return `SELECT count(*), ${updated}, total(octet_length(data)) FROM ${table} WHERE session_id = ?`;
}

function partsIn(database: Database) {
  const sessions = database.all<Json & { id: string }>(`${selectSessions(database)} ORDER BY time_created DESC`);
  const parents = new Map(sessions.map(({ id, parent_id }) => [id, filled(parent_id)]));
  const parentOf = (id: string) => (parents.has(parents.get(id) ?? "") ? parents.get(id) : undefined);
  const queries = [changesIn(database, "message"), changesIn(database, "part")];
  return sessions.map((session) => ({
    part: partName(session.id, topmost(session.id, parentOf)),
    stamp: digest(session, ...queries.map((sql) => database.get(sql, session.id))),
  }));
}

function messagesOf(database: Database, session: string, out: Recorder): Message[] {
  const rows = (table: string, owner: string) =>
    database.all<{ id: string; owner: string; created: unknown; data?: string }>(
      `SELECT id, ${owner} AS owner, time_created AS created, CAST(data AS TEXT) AS data FROM ${table}
       WHERE session_id = ? ORDER BY time_created, id`,
      session,
    );
  const messages = new Map<string, Message>();
  for (const { id, created, data } of rows("message", "session_id")) {
    const info = parseRow(out, id, data);
    if (info) messages.set(id, { id, created: count(object(info.time).created ?? created), info, parts: [] });
  }
  for (const { id, owner, data } of rows("part", "message_id")) {
    const part = parseRow(out, id, data);
    if (part) messages.get(owner)?.parts.push(part);
  }
  return [...messages.values()];
}

/** A fork names no parent, but its copied messages keep their times, which lie before its own start. */
function forkedFrom(database: Database, start: number, messages: Message[]): string | undefined {
  const copied = messages.findLast(({ created }) => created !== undefined && created < start);
  const sql = `SELECT id FROM session WHERE time_created < ?
    AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id AND time_created = ?) ORDER BY time_created LIMIT 1`;
  return copied && database.get<{ id: string }>(sql, start, copied.created)?.id;
}

function worktreeOf(database: Database, project: string | undefined): string | undefined {
  if (!columnsOf(database, "project").includes("worktree")) return undefined;
  return filled(database.get<Json>("SELECT worktree FROM project WHERE id = ?", project)?.worktree);
}

/** A newer table, whose payload is not known. Counting its rows makes a move to it show. */
function countUnread(database: Database, session: string, out: Recorder): void {
  if (!columnsOf(database, "session_message").includes("type")) return;
  for (const { type } of database.all<Json>("SELECT type FROM session_message WHERE session_id = ?", session)) {
    out.unknownType(`session_message ${String(scalar(type))}`);
  }
}

export const databaseFormat: WholeFormat = {
  name: "opencode-database",
  version: 1,
  owns: (relative) => /^[^/]+\.(?:db|sqlite3?)$/i.test(relative),
  recognises: (opening, file) => hasTables(opening, file, ["session", "message", "part"]),
  sideFiles: databaseSideFiles,
  parts: (file) => readDatabase(file, partsIn),
  read({ path: file, part, files }, out) {
    const { id, top } = namedByPart(part);
    const readSessionIn = (database: Database) => {
      const row = database.get<Json>(`${selectSessions(database)} WHERE id = ?`, id);
      if (!row) return;
      const messages = messagesOf(database, id, out);
      if (messages.length === 0) countUnread(database, id, out);
      const created = count(row.time_created);
      out.meta.parentId = forkedFrom(database, created ?? 0, messages);
      const info = { ...row, projectID: row.project_id, revert: parseJson(string(row.revert)), time: { created } };
      readSession({ id, top, info, worktree: worktreeOf(database, filled(row.project_id)), messages }, out);
    };
    readDatabase(file, readSessionIn, files);
  },
};
