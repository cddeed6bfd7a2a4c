import type { EffortSummary, EventFacts, FileUse } from "../model/analytics/effort-summary";
import type { RecordedPath } from "../model/indexed";
import { type Database, EACH, jsonRows } from "../sqlite/database";
import { IS_OWN, OF_SESSION } from "./conditions";
import { FACT_COLUMNS } from "./event-writer";

const FACTS = `events.id AS row, key, ${FACT_COLUMNS.join()}`;
const OWN_EVENTS = `${OF_SESSION} AND ${IS_OWN}`;

/** Sessions' summaries of effort, and the rows that they name. */
export class Efforts {
  constructor(private readonly database: Database) {}

  /** By session row. One is made when it is first asked for, and kept until its session changes. */
  summaries(
    sessions: readonly number[],
    summarise: (events: EventFacts[], uses: FileUse[]) => EffortSummary,
  ): Map<number, EffortSummary> {
    const { database } = this;
    const sql = `SELECT ${jsonRows("session", "summary")} FROM efforts WHERE session IN (${EACH})`;
    const summaries = new Map(database.list<[number, EffortSummary]>(sql, JSON.stringify(sessions)));
    const missing = sessions.filter((session) => !summaries.has(session));
    if (missing.length === 0) return summaries;
    database.transaction(() => {
      for (const session of missing) {
        const summary = summarise(this.eventsOf(session, "kind <> 'usage'"), this.fileUses(session));
        database.run("INSERT OR REPLACE INTO efforts VALUES (?, ?)", session, JSON.stringify(summary));
        summaries.set(session, summary);
      }
    });
    return summaries;
  }

  /** In time order, with a usage after the events of its moment. */
  mainConversation(session: number): EventFacts[] {
    return this.eventsOf(session, "subagent IS NULL");
  }

  event(row: number): (EventFacts & { session: number }) | undefined {
    const sql = `SELECT ${FACTS}, session FROM events JOIN sources ON sources.id = source WHERE events.id = ?`;
    return this.database.get(sql, row);
  }

  paths(ids: readonly number[]): (RecordedPath & { name: string })[] {
    return this.database.all(`SELECT id, path, name FROM paths WHERE id IN (${EACH})`, JSON.stringify(ids));
  }

  private eventsOf(session: number, where: string): EventFacts[] {
    const sql = `SELECT ${FACTS} FROM events WHERE ${OWN_EVENTS} AND ${where} ORDER BY time, kind = 'usage', id`;
    return this.database.all(sql, session);
  }

  /** A search names a place to look in, often a folder, and reads no file to the model. */
  private fileUses(session: number): FileUse[] {
    const sql = `SELECT path, write, accesses.outcome FROM events JOIN accesses ON event = events.id
      WHERE ${OWN_EVENTS} AND toolKind <> 'search'`;
    return this.database.all(sql, session);
  }
}
