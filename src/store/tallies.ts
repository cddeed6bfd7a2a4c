// Adds up the tallies of some sessions, as far as a filter chooses their requests.
import { devDependencies } from "../../package.json";
import { type CalendarUnit, isCalendarUnit, type SpendDimension } from "../model/analytics/insights";
import { dateOf } from "../model/analytics/periods";
import { ADDED_PRICES } from "../model/analytics/price-additions";
import type { RequestFilter } from "../model/analytics/requests";
import type { KeyedFigures, SessionCounts } from "../model/analytics/spend";
import { type Sums, type Tally, tallyOf, type ToolSums } from "../model/analytics/tally";
import { keyOf } from "../model/indexed";
import { timestampOf } from "../model/text";
import { type Database, EACH } from "../sqlite/database";
import { branchesNamed } from "./branch-names";
import { ownEventsOf } from "./own-events";
import {
  DURATIONS,
  FIGURE_COLUMNS,
  type FigureRow,
  figuresOf,
  PERIODS,
  TALLY_PARTS,
  type TallyTable,
  TOOLS,
} from "./tally-tables";

/** Some sessions, by their rows, and which of their requests count. */
export interface Selection {
  rows: readonly number[];
  requests: RequestFilter;
}

/** One day, model, agent, branch or session. */
export interface SliceId {
  dimension: SpendDimension;
  key: string;
}

/** A tally holds list prices, so one that was made with other price data is made again. */
const PRICE_DATA = `${devDependencies["@pydantic/genai-prices"]}+${String(keyOf(JSON.stringify([...ADDED_PRICES])))}`;

/** ?1 is a JSON list of branches and ?2 one of models. Either is null for all. */
const HAS_BRANCH_AND_MODEL =
  "(?1 IS NULL OR branch IN (SELECT value FROM json_each(?1))) AND (?2 IS NULL OR model IN (SELECT value FROM json_each(?2)))";
const branchAndModels = ({ branches, models }: RequestFilter) =>
  [branches, models].map((names) => names && JSON.stringify(names));

/** A part is one session's work on one branch. Its key is a JSON pair of the session's row and the branch. */
type TallyDimension = SpendDimension | CalendarUnit | "part";

const DATE = "coalesce(days.day, '')";
const KEYS: Record<TallyDimension, string> = {
  day: DATE,
  week: DATE,
  month: DATE,
  part: "json_array(session, chosen.branch)",
  model: "chosen.model",
  agent: "sessions.agent",
  branch: "chosen.branch",
  session: "sessions.name",
};

const SESSION_COUNTS = `count(DISTINCT session) AS sessions,
  count(DISTINCT session) FILTER (WHERE lacksTokens) AS withoutTokens,
  count(DISTINCT session) FILTER (WHERE tallies.hasPartialTokens) AS withPartialTokens`;

/** Sums that can be priced anew: each is of one model, and its tokens all say the same of the cache and of a price. */
const ALIKE =
  "chosen.model, chosen.cacheRead IS NULL, coalesce(inputCharge, outputCharge) IS NULL, recordedCharge IS NULL";

/** The sessions that were under way when the filter's period began or ended. */
function acrossEdges(database: Database, { rows, requests: { since, until } }: Selection): number[] {
  if (since === undefined && until === undefined) return [];
  const sql = `SELECT json_group_array(id) FROM sessions WHERE id IN (${EACH}) AND (startTime < ? OR modifiedTime > ?)`;
  return database.list(sql, JSON.stringify(rows), timestampOf(since), timestampOf(until));
}

/** The chosen rows of the tallies. Stored rows are too coarse for the edges of a period, so those are counted anew. */
export class ChosenTallies {
  private readonly recounted = new Map<number, Tally>();
  private readonly stored: string;

  constructor(
    private readonly database: Database,
    private readonly selection: Selection,
  ) {
    for (const row of acrossEdges(database, selection)) {
      const own = ownEventsOf(database, row);
      if (own) this.recounted.set(row, tallyOf(own.events, own.frame, selection.requests));
    }
    this.stored = JSON.stringify(selection.rows.filter((row) => !this.recounted.has(row)));
  }

  sums(): Sums {
    const [counts] = this.select<SessionCounts>(
      PERIODS,
      `SELECT ${SESSION_COUNTS} FROM chosen JOIN tallies USING (session)`,
    );
    const [duration] = this.select<{ ms: number }>(DURATIONS, "SELECT total(ms) AS ms FROM chosen");
    const tools = this.select<ToolSums>(
      TOOLS,
      `SELECT name, total(calls) AS calls, total(errors) AS errors, total(unknowns) AS unknowns,
         total(timedCalls) AS timedCalls, total(totalMs) AS totalMs, max(maxMs) AS maxMs FROM chosen GROUP BY name`,
    );
    return {
      sessions: 0,
      withoutTokens: 0,
      withPartialTokens: 0,
      ...counts,
      days: this.figures("day"),
      tools,
      durationMs: duration?.ms ?? 0,
    };
  }

  /** Several rows may have one key. */
  figures(by: TallyDimension, within?: SliceId): KeyedFigures[] {
    const sums = FIGURE_COLUMNS.map((column) => `sum(1.0 * chosen.${column}) AS ${column}`);
    return this.grouped<FigureRow>(`chosen.model, ${sums.join()}`, `key, ${ALIKE}`, by, within).map(figuresOf);
  }

  sessionCounts(by: TallyDimension, within?: SliceId): Map<string, SessionCounts> {
    return new Map(this.grouped<SessionCounts>(SESSION_COUNTS, "key", by, within).map((row) => [row.key, row]));
  }

  private grouped<Row>(
    columns: string,
    groups: string,
    by: TallyDimension,
    within?: SliceId,
  ): (Row & { key: string })[] {
    const unit = [by, within?.dimension ?? ""].find(isCalendarUnit);
    // A session with nothing of its own is on no day.
    const isOnADay = unit ? "AND (events > 0 OR coalesce(quarter, chosen.input, chosen.output) IS NOT NULL)" : "";
    const sql = `, days (quarter, day) AS MATERIALIZED (SELECT CAST(key AS INTEGER), value FROM json_each(?5))
      SELECT ${KEYS[by]} AS key, ${columns}
      FROM chosen CROSS JOIN tallies USING (session) CROSS JOIN sessions ON sessions.id = session
        LEFT JOIN days USING (quarter)
      WHERE ${within ? KEYS[within.dimension] : "NULL"} IS ?6 ${isOnADay} GROUP BY ${groups}`;
    return this.select(PERIODS, sql, unit ? this.days(unit) : "{}", within?.key);
  }

  /** The date of each quarter, as a JSON object. SQLite's idea of the time zone may differ from that of the filters. */
  private days(unit: CalendarUnit): string {
    const sql = "SELECT json_group_array(DISTINCT quarter) AS list FROM chosen WHERE quarter IS NOT NULL";
    const [{ list } = { list: "[]" }] = this.select<{ list: string }>(PERIODS, sql);
    return JSON.stringify(
      Object.fromEntries((JSON.parse(list) as number[]).map((quarter) => [quarter, dateOf(quarter, unit)])),
    );
  }

  /** In `sql`, the table `chosen` has the chosen rows of `table`. Its own values are numbered from ?5. */
  private select<Row>({ name, columns, rowsOf }: TallyTable, sql: string, ...values: (string | undefined)[]): Row[] {
    const all = ["session", ...columns];
    const recounted = [...this.recounted].flatMap(([session, tally]) => rowsOf(tally).map((row) => [session, ...row]));
    return this.database.all(
      `WITH chosen (${all.join()}) AS (
         SELECT ${all.join()} FROM ${name} WHERE session IN (SELECT value FROM json_each(?3)) AND ${HAS_BRANCH_AND_MODEL}
         UNION ALL SELECT ${all.map((_, at) => `value ->> ${String(at)}`).join()} FROM json_each(?4)) ${sql}`,
      ...branchAndModels(this.selection.requests),
      this.stored,
      JSON.stringify(recounted),
      ...values,
    );
  }
}

export class Tallies {
  constructor(private readonly database: Database) {}

  /** `read` sees one state of the index, in which every chosen session has a tally. */
  read<T>(selection: Selection, read: (tallies: ChosenTallies) => T): T {
    return this.withTallies(selection.rows, () => read(new ChosenTallies(this.database, selection)));
  }

  branchesNamed(pattern: string | undefined): string[] | undefined {
    return branchesNamed(this.database, pattern);
  }

  /** The rows of the sessions of which the filter leaves something out. */
  partlyChosen(selection: Selection): Set<number> {
    const { database } = this;
    const { rows, requests } = selection;
    const atEdges = acrossEdges(database, selection);
    if (requests.branches === undefined && requests.models === undefined) return new Set(atEdges);
    const sql = `SELECT json_group_array(DISTINCT session) FROM tallyPeriods
      WHERE session IN (SELECT value FROM json_each(?3)) AND NOT (${HAS_BRANCH_AND_MODEL})`;
    const mixed = this.withTallies(rows, () =>
      database.list<number>(sql, ...branchAndModels(requests), JSON.stringify(rows)),
    );
    return new Set([...atEdges, ...mixed]);
  }

  /** It waits for the write lock only if a tally is missing. */
  private withTallies<T>(rows: readonly number[], work: () => T): T {
    const { database } = this;
    const done = database.snapshot(() => (this.missing(rows).length === 0 ? { result: work() } : undefined));
    if (done) return done.result;
    return database.transaction(() => {
      for (const row of this.missing(rows)) this.make(row);
      return work();
    });
  }

  private missing(rows: readonly number[]): number[] {
    const sql = `SELECT json_group_array(value) FROM json_each(?)
      WHERE NOT EXISTS (SELECT 1 FROM tallies WHERE session = value AND priceData = ?)`;
    return this.database.list(sql, JSON.stringify(rows), PRICE_DATA);
  }

  private make(session: number): void {
    const { database } = this;
    const own = ownEventsOf(database, session);
    if (!own) return;
    const tally = tallyOf(own.events, own.frame);
    database.run("DELETE FROM tallies WHERE session = ?", session);
    const gaps = [tally.lacksTokens, tally.hasPartialTokens].map(Number);
    database.run("INSERT INTO tallies VALUES (?, ?, ?, ?)", session, PRICE_DATA, ...gaps);
    for (const { name, columns, rowsOf } of TALLY_PARTS) {
      const insert = `INSERT INTO ${name} (session, ${columns.join()}) VALUES (?${", ?".repeat(columns.length)})`;
      for (const row of rowsOf(tally)) database.run(insert, session, ...row);
    }
  }
}
