import { entryOf } from "../model/collections";
import { isSaid } from "../model/events";
import type { Facts } from "../model/facts";
import type { Match, Matches } from "../model/search/matches";
import { holdsAll, type QueryTerm } from "../model/search/words";
import { type Database, EACH } from "../sqlite/database";
import { IS_OWN } from "./conditions";
import { remembered } from "./remembered";

/** Those that say most about a session come first. They are apart so that a common word is answered from the small ones alone. */
export const WORD_TABLES = ["promptWords", "replyWords", "toolWords"] as const;
export type WordTable = (typeof WORD_TABLES)[number];

export function wordTableOf({ kind }: Facts): WordTable {
  if (kind === "tool") return "toolWords";
  return isSaid(kind) ? "promptWords" : "replyWords";
}

/** A term's words hold only letters and digits, so nothing typed is ever syntax. */
const expressionOf = (terms: readonly QueryTerm[]) =>
  terms.map(({ words, prefix }) => `"${words.join(" ")}"${prefix ? "*" : ""}`).join(" ");

/** A driver binds a number as a float, and the full-text index takes only integers as bounds. */
const matching = (table: WordTable) =>
  `${table} MATCH ? AND ${table}.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)`;

export type Place = WordTable | "titles";
type MatchRow = [session: number, event: number, kind: Match["kind"], length: number];

/** The full-text index, narrowed to some sessions or not. */
export class FullText {
  private readonly sessions?: string;
  /** The first and last row of their events. The index skips what lies outside without looking each event up. */
  private readonly bounds = [0, Number.MAX_SAFE_INTEGER];

  constructor(
    private readonly database: Database,
    sessions?: readonly number[],
  ) {
    if (!sessions) return;
    this.sessions = JSON.stringify(sessions);
    const bound = (end: string) => `coalesce(${end}((SELECT ${end}(id) FROM events WHERE source = sources.id)), 0)`;
    const sql = `SELECT json_array(${bound("min")}, ${bound("max")}) FROM sources WHERE session IN (${EACH})`;
    this.bounds = remembered(database, [sql, this.sessions], () => database.list(sql, this.sessions));
  }

  /** The sessions' titles and own events that hold all the terms. */
  matches(places: readonly Place[], terms: readonly QueryTerm[]): Matches {
    return remembered(this.database, [places, expressionOf(terms), this.sessions], () => {
      const matches = new Map<number, Match[]>();
      for (const place of places) {
        for (const [row, event, kind, length] of place === "titles"
          ? this.inTitles(terms)
          : this.inEvents(place, terms)) {
          entryOf(matches, row, () => []).push({ event, kind, length });
        }
      }
      return matches;
    });
  }

  /** Those of these plain words that stand in a title, a prompt or a reply. Other sessions may count. */
  spokenWords(words: readonly string[]): string[] {
    if (words.length === 0) return [];
    const isIn = (table: WordTable) => `EXISTS (SELECT 1 FROM ${table} WHERE ${table} MATCH value)`;
    const sql = `SELECT json_group_array(value) FROM json_each(?) WHERE ${isIn("promptWords")} OR ${isIn("replyWords")}`;
    return remembered(this.database, [sql, words, this.sessions], () => {
      const titles = this.sessionRows().map(([, titleWords]) => titleWords);
      const inTitles = titles.join("").match(new RegExp(`(?<= )(?:${words.join("|")})(?= )`, "g")) ?? [];
      return [...new Set([...inTitles, ...this.database.list<string>(sql, JSON.stringify(words))])].sort();
    });
  }

  /** The characters of each session's conversation, by row. */
  lengths(): ReadonlyMap<number, number> {
    const ask = () => new Map(this.sessionRows().map(([row, , spoken]) => [row, spoken]));
    return remembered(this.database, ["lengths", this.sessions], ask);
  }

  /** The earliest first. Their rows would give the order in which files were read. */
  inOrder(events: readonly number[]): number[] {
    const sql = `SELECT json_group_array(id) FROM (SELECT id FROM events WHERE id IN (${EACH}) ORDER BY time, key)`;
    return this.database.list(sql, JSON.stringify(events));
  }

  private sessionRows(): [row: number, titleWords: string, spoken: number][] {
    const sql = `SELECT json_group_array(json_array(id, titleWords, spoken)) FROM sessions
      WHERE titleWords IS NOT NULL AND ${this.isChosen("id")}`;
    return remembered(this.database, [sql, this.sessions], () => this.database.list(sql, ...this.chosen));
  }

  private inTitles(terms: readonly QueryTerm[]): MatchRow[] {
    const holds = holdsAll(terms);
    // The titles with the first letters of the last word are the same for the keys that follow.
    const opening = terms.at(-1)?.words.at(-1)?.slice(0, 2) ?? "";
    const isNear = holdsAll([{ text: opening, words: [opening], prefix: true }]);
    const near = () => this.sessionRows().filter(([, words]) => isNear(words));
    return remembered(this.database, ["titles", opening, this.sessions], near)
      .filter(([, words]) => holds(words))
      .map(([row, words]) => [row, 0, holds(words.slice(0, words.indexOf("\n"))) ? "name" : "title", 0]);
  }

  private inEvents(table: WordTable, terms: readonly QueryTerm[]): MatchRow[] {
    if (!terms.every((term) => this.mayHold(table, term))) return [];
    const sql = `SELECT json_group_array(
        json_array(session, events.id, coalesce(toolKind, kind), coalesce(input, 0) + coalesce(output, 0)))
      FROM ${table} CROSS JOIN events ON events.id = ${table}.rowid CROSS JOIN sources ON sources.id = source
      WHERE ${matching(table)} AND ${IS_OWN} AND ${this.isChosen("+session")}`;
    return this.database.list(sql, expressionOf(terms), ...this.bounds, ...this.chosen);
  }

  /** A long phrase is slow to look for, and changes with each key. Its opening does not, and mostly rules it out. */
  private mayHold(table: WordTable, { words }: QueryTerm): boolean {
    if (words.length <= 2) return true;
    const sql = `SELECT 1 FROM ${table} WHERE ${matching(table)} LIMIT 1`;
    const values = [expressionOf([{ text: "", words: words.slice(0, -1), prefix: false }]), ...this.bounds];
    return remembered(this.database, [sql, values], () => this.database.get(sql, ...values) !== undefined);
  }

  private isChosen(session: string): string {
    return `${session} ${this.sessions === undefined ? "IS NOT NULL" : `IN (${EACH})`}`;
  }

  private get chosen(): string[] {
    return this.sessions === undefined ? [] : [this.sessions];
  }
}
