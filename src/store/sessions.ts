import { devDependencies } from "../../package.json";
import { type Tally, tallyOf } from "../model/analytics/tally";
import type { Facts } from "../model/facts";
import type { Session } from "../model/session";
import type { SourceMeta } from "../model/source";
import { type Database, EACH, jsonRows } from "../sqlite/database";
import { IS_OWN, OF_SESSION } from "./conditions";
import { FACT_COLUMNS } from "./event-writer";

export interface StoredSession extends Pick<SourceMeta, "remote" | "commit" | "resumeCwd"> {
  row: number;
  /** As recorded. */
  session: Session;
  /** The files that hold its main conversation. */
  files: string[];
}

/** A tally holds list prices, so one that was made with other price data is made again. */
const PRICE_DATA = devDependencies["@pydantic/genai-prices"];

export class Sessions {
  constructor(private readonly database: Database) {}

  all(): StoredSession[] {
    const mainFiles = "(SELECT json_group_array(path) FROM sources WHERE session = sessions.id AND isMain)";
    const sql = `SELECT ${jsonRows("id", "summary", "meta", mainFiles)} FROM sessions WHERE summary IS NOT NULL`;
    const rows = this.database.list<[number, Session, object, string[]]>(sql);
    return rows.map(([row, session, meta, files]) => ({ row, session, files, ...meta }));
  }

  /** By session row. A tally is made when it is first asked for, and kept until its session changes. */
  tallies(rows: readonly number[]): Map<number, Tally> {
    const { database } = this;
    const all = `SELECT ${jsonRows("session", "tally")} FROM tallies WHERE session IN (${EACH})`;
    const stored = database.list<[number, [string, Tally]]>(all, JSON.stringify(rows));
    const tallies = new Map<number, Tally>();
    for (const [row, [priceData, tally]] of stored) if (priceData === PRICE_DATA) tallies.set(row, tally);
    const missing = rows.filter((row) => !tallies.has(row));
    if (missing.length === 0) return tallies;
    database.transaction(() => {
      for (const row of missing) {
        const sql = `SELECT ${FACT_COLUMNS.join()} FROM events WHERE ${OF_SESSION} AND ${IS_OWN} ORDER BY id`;
        const tally = tallyOf(database.all<Facts>(sql, row));
        database.run("INSERT OR REPLACE INTO tallies VALUES (?, ?)", row, JSON.stringify([PRICE_DATA, tally]));
        tallies.set(row, tally);
      }
    });
    return tallies;
  }

  unansweredCalls(rows: readonly number[]): { path: string; callId: string }[] {
    return this.database.all(
      `SELECT path, unanswered AS callId FROM sources JOIN events ON source = sources.id
       WHERE session IN (${EACH}) AND unanswered IS NOT NULL AND ${IS_OWN} ORDER BY path, events.id`,
      JSON.stringify(rows),
    );
  }
}
