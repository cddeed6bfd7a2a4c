import type { SearchHit } from "../model/answers";
import { Standing } from "../model/ownership";
import type { QueryTerm } from "../model/words";
import type { Database } from "../sqlite/database";

export interface Match {
  session: number;
  /** Absent for a match in the session's name or summary. */
  event?: number;
  kind: SearchHit["kind"];
}

/** A term's words hold only letters and digits, so nothing typed is ever syntax. */
const expressionOf = (terms: readonly QueryTerm[]) =>
  terms.map(({ words, prefix }) => `"${words.join(" ")}"${prefix ? "*" : ""}`).join(" ");

/** The sessions' own events, and the titles, that hold all the terms, in time order. */
export function matchesOf(database: Database, terms: readonly QueryTerm[]): Match[] {
  const sql = `SELECT json_group_array(json_array(coalesce(session, -words.rowid), events.id, kind)
      ORDER BY time, key) AS json
    FROM words LEFT JOIN events ON events.id = words.rowid LEFT JOIN sources ON sources.id = source
    WHERE words MATCH ? AND coalesce(standing, 0) = ${String(Standing.own)}`;
  const json = database.get<{ json: string }>(sql, expressionOf(terms))?.json ?? "[]";
  const rows = JSON.parse(json) as [number, number | null, Match["kind"] | null][];
  return rows.map(([session, event, kind]) => ({ session, event: event ?? undefined, kind: kind ?? "title" }));
}
