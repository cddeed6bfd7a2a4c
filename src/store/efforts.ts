import { type EffortSummary, type EventFacts, type FileUse, summariseEffort } from "../model/analytics/effort-summary";
import { RequestChoice, type RequestFilter } from "../model/analytics/requests";
import type { RecordedPath } from "../model/indexed";
import { type Database, EACH, jsonRows } from "../sqlite/database";
import { IS_OWN, OF_SESSION } from "./conditions";
import { EVENT_FACTS, type OwnEvents, ownEventsOf } from "./own-events";
import { type Selection, Tallies } from "./tallies";

/** Sessions' summaries of effort, and the rows that they name. */
export class Efforts {
  constructor(private readonly database: Database) {}

  /** By session row, in the selection's order. That of a whole session is kept until the session changes. */
  summaries(selection: Selection, questionTools: ReadonlySet<string>): Map<number, EffortSummary> {
    const partlyChosen = new Tallies(this.database).partlyChosen(selection);
    const wholeRows = selection.rows.filter((row) => !partlyChosen.has(row));
    const whole = this.stored(wholeRows, questionTools);
    const summaries = new Map<number, EffortSummary>();
    for (const row of selection.rows) {
      const summary = whole.get(row) ?? this.summarise(row, questionTools, selection.requests);
      if (summary) summaries.set(row, summary);
    }
    return summaries;
  }

  ownEvents(session: number): OwnEvents | undefined {
    return ownEventsOf(this.database, session);
  }

  event(row: number): (EventFacts & { session: number }) | undefined {
    const sql = `SELECT ${EVENT_FACTS}, session FROM events JOIN sources ON sources.id = source WHERE events.id = ?`;
    return this.database.get(sql, row);
  }

  paths(ids: readonly number[]): (RecordedPath & { name: string })[] {
    return this.database.all(`SELECT id, path, name FROM paths WHERE id IN (${EACH})`, JSON.stringify(ids));
  }

  private stored(sessions: readonly number[], questionTools: ReadonlySet<string>): Map<number, EffortSummary> {
    const { database } = this;
    const sql = `SELECT ${jsonRows("session", "summary")} FROM efforts WHERE session IN (${EACH})`;
    const summaries = new Map(database.list<[number, EffortSummary]>(sql, JSON.stringify(sessions)));
    const missing = sessions.filter((session) => !summaries.has(session));
    if (missing.length === 0) return summaries;
    database.transaction(() => {
      for (const session of missing) {
        const summary = this.summarise(session, questionTools);
        if (!summary) continue;
        database.run("INSERT OR REPLACE INTO efforts VALUES (?, ?)", session, JSON.stringify(summary));
        summaries.set(session, summary);
      }
    });
    return summaries;
  }

  private summarise(session: number, questionTools: ReadonlySet<string>, filter?: RequestFilter) {
    const own = this.ownEvents(session);
    return (
      own && summariseEffort(own.events, this.fileUses(session), questionTools, new RequestChoice(own.frame, filter))
    );
  }

  /** In time order. A search names a place to look in, often a folder, and reads no file to the model. */
  private fileUses(session: number): FileUse[] {
    const sql = `SELECT event, path, write, accesses.outcome FROM events JOIN accesses ON event = events.id
      WHERE ${OF_SESSION} AND ${IS_OWN} AND toolKind <> 'search' ORDER BY time, accesses.id`;
    return this.database.all(sql, session);
  }
}
