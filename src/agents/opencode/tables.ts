// The tables of both versions. No others are read: some hold credentials.
import type { Database } from "../../sqlite/database";
import { count, filled, type Json, object, string } from "../json";
import { columnsOf } from "../reading/databases";
import { parseRow } from "../reading/rows";
import type { Recorder } from "../recorder";
import type { Message } from "./session";

/** With the columns that they cannot be read without. Other columns come and go with the version. */
const TABLES = {
  session: ["id", "time_created"],
  message: ["id", "session_id", "time_created", "data"],
  part: ["id", "message_id", "session_id", "time_created", "data"],
  session_v2: ["id", "time_created"],
  session_message: ["id", "session_id", "type", "seq", "time_created", "data"],
  session_part: ["message_id", "session_id", "ordinal", "data"],
};
type Table = keyof typeof TABLES;

const SESSION_COLUMNS = "id project_id parent_id fork_session_id directory path title version revert time_created";

export type SessionRow = Json & { id: string; table: "session" | "session_v2" };

export class Tables {
  /** Those that this database has, in a form that can be read. */
  private readonly columns = new Map<string, string[]>();

  constructor(private readonly database: Database) {
    for (const [table, needed] of Object.entries(TABLES)) {
      const columns = columnsOf(database, table);
      if (needed.every((name) => columns.includes(name))) this.columns.set(table, columns);
    }
  }

  get names(): string[] {
    return [...this.columns.keys()];
  }

  /** All sessions, the newest first, or the one with this id. One that was upgraded is given by its newer row. */
  sessions(id?: string): SessionRow[] {
    const rows = this.among("session", "session_v2").flatMap((table) => {
      const columns = SESSION_COLUMNS.split(" ").filter((name) => this.columns.get(table)?.includes(name));
      const sql = `SELECT ${columns.join()}, '${table}' AS "table" FROM ${table}`;
      return id === undefined
        ? this.database.all<SessionRow>(sql)
        : this.database.all<SessionRow>(`${sql} WHERE id = ?`, id);
    });
    const startOf = (row: SessionRow) => count(row.time_created) ?? 0;
    return [...new Map(rows.map((row) => [row.id, row])).values()].sort((a, b) => startOf(b) - startOf(a));
  }

  /** Changes when the session's messages do. Rows change in place, and the session's own time lags behind them. */
  stateOf(session: string): unknown[] {
    return this.among("message", "part", "session_message", "session_part").map((table) => {
      const updated = this.columns.get(table)?.includes("time_updated") ? "total(time_updated)" : "0";
      const sql = `SELECT count(*), ${updated}, total(octet_length(data)) FROM ${table} WHERE session_id = ?`;
      return this.database.get(sql, session);
    });
  }

  messagesOfVersion1(session: string, out: Recorder): Message[] {
    const messages = new Map<string, Message>();
    for (const { id, time_created, data } of this.rows("message", session, "time_created, id", out)) {
      const created = count(object(data.time).created ?? time_created);
      messages.set(id, { id, created, info: data, parts: [] });
    }
    for (const { message_id, data } of this.rows("part", session, "time_created, id", out)) {
      messages.get(string(message_id) ?? "")?.parts.push(data);
    }
    return [...messages.values()];
  }

  /** As its export has them. */
  recordsOfVersion2(session: string, out: Recorder): Json[] {
    const contents = new Map<unknown, Json[]>();
    for (const { message_id, data } of this.rows("session_part", session, "message_id, ordinal", out)) {
      if (!contents.get(message_id)?.push(data)) contents.set(message_id, [data]);
    }
    return this.rows("session_message", session, "seq, time_created, id", out).map(
      ({ id, type, time_created, data }) => ({
        time: { created: time_created },
        ...data,
        id,
        type,
        content: contents.get(id) ?? data.content,
      }),
    );
  }

  /** A fork of version 1 names no parent, but its copied messages keep their times, which lie before its own start. */
  forkedFrom(start: number, messages: Message[]): string | undefined {
    const copied = messages.findLast(({ created }) => created !== undefined && created < start);
    if (!copied || this.among("session", "message").length < 2) return undefined;
    const sql = `SELECT id FROM session WHERE time_created < ?
      AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id AND time_created = ?) ORDER BY time_created LIMIT 1`;
    return this.database.get<{ id: string }>(sql, start, copied.created)?.id;
  }

  /** The main checkout of a project that is a repository. */
  worktreeOf(project: string | undefined): string | undefined {
    const columns = columnsOf(this.database, "project");
    if (!columns.includes("worktree")) return undefined;
    const sql = `SELECT worktree FROM project WHERE id = ? ${columns.includes("vcs") ? "AND vcs IS NOT NULL" : ""}`;
    return filled(this.database.get<Json>(sql, project)?.worktree);
  }

  private among<T extends Table>(...tables: T[]): T[] {
    return tables.filter((table) => this.columns.has(table));
  }

  private rows(table: Table, session: string, order: string, out: Recorder): (Json & { id: string; data: Json })[] {
    if (!this.columns.has(table)) return [];
    const columns = TABLES[table].map((name) => (name === "data" ? "CAST(data AS TEXT) AS data" : name));
    const sql = `SELECT ${columns.join()} FROM ${table} WHERE session_id = ? ORDER BY ${order}`;
    return this.database.all<Json>(sql, session).flatMap((row) => {
      const id = string(row.id ?? row.message_id) ?? table;
      const data = parseRow(out, id, string(row.data));
      return data ? { ...row, id, data } : [];
    });
  }
}
