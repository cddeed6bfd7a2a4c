import { isSaid, type SessionEvent, type ToolKind } from "../model/events";
import type { Facts } from "../model/facts";
import type { QueryTerm } from "../model/search/words";
import { type Database, EACH } from "../sqlite/database";
import { IS_OWN } from "./conditions";

/** Those that say most about a session come first. They are apart so that a common word is answered from the small ones alone. */
export const WORD_TABLES = ["promptWords", "replyWords", "toolWords"] as const;
export type WordTable = (typeof WORD_TABLES)[number];

export function wordTableOf({ kind }: Facts): WordTable {
  if (kind === "tool") return "toolWords";
  return isSaid(kind) ? "promptWords" : "replyWords";
}

export interface Match {
  session: number;
  event: number;
  /** Of a call, its tool's. */
  kind: Exclude<SessionEvent["kind"], "tool"> | ToolKind;
  /** In characters. */
  length: number;
  time: number;
  key: number;
}

/** A term's words hold only letters and digits, so nothing typed is ever syntax. */
const expressionOf = (terms: readonly QueryTerm[]) =>
  terms.map(({ words, prefix }) => `"${words.join(" ")}"${prefix ? "*" : ""}`).join(" ");

type MatchTuple = [session: number, event: number, kind: Match["kind"], length: number, time: number, key: number];

/** A driver binds a number as a float, and the full-text index takes only integers as bounds. */
const matching = (table: WordTable) =>
  `${table} MATCH ? AND ${table}.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)`;

/** The full-text index, narrowed to some sessions. */
export class FullText {
  private readonly sessions: string;
  /** The first and last row of their events. The index skips what lies outside without looking each event up. */
  private readonly bounds: number[];

  constructor(
    private readonly database: Database,
    sessions: readonly number[],
  ) {
    this.sessions = JSON.stringify(sessions);
    const bound = (end: string) => `coalesce(${end}((SELECT ${end}(id) FROM events WHERE source = sources.id)), 0)`;
    const sql = `SELECT json_array(${bound("min")}, ${bound("max")}) FROM sources WHERE session IN (${EACH})`;
    this.bounds = database.list(sql, this.sessions);
  }

  /** The sessions' own events that hold all the terms. */
  matches(table: WordTable, terms: readonly QueryTerm[]): Match[] {
    const sql = `SELECT json_group_array(
        json_array(session, events.id, coalesce(toolKind, kind), coalesce(input, 0) + coalesce(output, 0),
          coalesce(time, 0), key))
      FROM ${table} CROSS JOIN events ON events.id = ${table}.rowid CROSS JOIN sources ON sources.id = source
      WHERE ${matching(table)} AND ${IS_OWN} AND +source IN (SELECT id FROM sources WHERE session IN (${EACH}))`;
    const rows = this.database.list<MatchTuple>(sql, expressionOf(terms), ...this.bounds, this.sessions);
    return rows.map(([session, event, kind, length, time, key]) => ({ session, event, kind, length, time, key }));
  }

  /** Only the rows of the events, which is much quicker. Other sessions' may be among them. */
  events(table: WordTable, terms: readonly QueryTerm[]): Set<number> {
    const sql = `SELECT json_group_array(rowid) FROM ${table} WHERE ${matching(table)}`;
    return new Set(this.database.list<number>(sql, expressionOf(terms), ...this.bounds));
  }
}
