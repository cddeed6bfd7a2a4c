import { devDependencies } from "../../package.json";
import { type Tally, tallyOf } from "../model/analytics/tally";
import type { Facts } from "../model/facts";
import { type Database, EACH, jsonRows } from "../sqlite/database";
import { IS_OWN, OF_SESSION } from "./conditions";
import { FACT_COLUMNS } from "./event-writer";

/** A tally holds list prices, so one that was made with other price data is made again. */
const PRICE_DATA = devDependencies["@pydantic/genai-prices"];

export class Tallies {
  constructor(private readonly database: Database) {}

  /** By session row. A tally is made when it is first asked for, and kept until its session changes. */
  of(rows: readonly number[]): Map<number, Tally> {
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
}
