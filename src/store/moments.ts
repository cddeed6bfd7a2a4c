import { Ownership } from "../model/ownership";
import { pathKey } from "../model/paths";
import type { Moment } from "../model/timeline/order";
import { type Database, EACH, type Value } from "../sqlite/database";
import { IS_OWN, OF_SESSION } from "./conditions";

const SHOWN = `kind <> 'usage' AND ownership <> ${String(Ownership.duplicate)}`;
const SOURCE_ORDER = "isMain DESC, sources.meta ->> 'startTime', path, part";
const FIELDS = [
  "key",
  "source",
  "kind",
  "time",
  "subagent",
  "spawned",
  "name",
  "toolKind",
  "outcome",
  "durationMs",
  "approves",
];

/** The events that a session shows, copied history included, without their text. */
export class Moments {
  constructor(private readonly database: Database) {}

  /** File by file, the main conversation's first. */
  ofSession(session: number): Moment[] {
    return this.sourcesOf(session).flatMap(({ id }) => this.select("source = ? ORDER BY id", id));
  }

  /** Only their rows, which is much quicker. */
  rowsOf(session: number): number[] {
    return this.database.list(`SELECT json_group_array(id) FROM events WHERE ${SHOWN} AND ${OF_SESSION}`, session);
  }

  withKeys(session: number, keys: readonly number[]): Moment[] {
    // The "+" keeps SQLite from walking through all of a source's events.
    return this.select(`key IN (${EACH}) AND +${OF_SESSION}`, JSON.stringify(keys), session);
  }

  /** The conversation around an event, or from its start, at a cost that the session's length does not change. */
  near(session: number, reach: number, centre?: Moment): Moment[] {
    const source = centre?.source ?? this.sourcesOf(session)[0]?.id;
    const row = centre?.row ?? 0;
    const side = (where: string) =>
      this.select(`source = ? AND subagent IS ? AND ${where} LIMIT ?`, source, centre?.subagent, row, reach);
    return [...side("id < ? ORDER BY id DESC"), ...side("id >= ? ORDER BY id")];
  }

  /** Changes whenever one of the session's files does. */
  revision(session: number): string {
    return this.sourcesOf(session)
      .map(({ version }) => version)
      .join();
  }

  /** The rows of the calls that name this file. */
  touching(session: number, path: string): Set<number> {
    const sql = `SELECT event FROM accesses JOIN events ON events.id = event
      WHERE path IN (SELECT id FROM paths WHERE key = ?) AND ${OF_SESSION}`;
    return new Set(this.database.all<{ event: number }>(sql, pathKey(path), session).map(({ event }) => event));
  }

  unansweredCalls(rows: readonly number[]): { path: string; callId: string }[] {
    return this.database.all(
      `SELECT path, unanswered AS callId FROM sources JOIN events ON source = sources.id
       WHERE session IN (${EACH}) AND unanswered IS NOT NULL AND ${IS_OWN} ORDER BY path, events.id`,
      JSON.stringify(rows),
    );
  }

  private sourcesOf(session: number): { id: number; version: number }[] {
    return this.database.all(`SELECT id, version FROM sources WHERE session = ? ORDER BY ${SOURCE_ORDER}`, session);
  }

  private select(where: string, ...values: Value[]): Moment[] {
    // Patching an empty object drops the nulls.
    const sql = `SELECT json_group_array(json_patch('{}', json_object('row', id,
        ${FIELDS.map((name) => `'${name}', ${name}`).join()},
        'inherited', json(iif(ownership = ${String(Ownership.inherited)}, 'true', 'false')),
        'writes', json(iif(EXISTS (SELECT 1 FROM accesses WHERE event = shown.id AND write), 'true', 'false'))
      )) ORDER BY id) FROM (SELECT * FROM events WHERE ${SHOWN} AND ${where}) shown`;
    return this.database.list(sql, ...values);
  }
}
