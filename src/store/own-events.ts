// A session's own events as analytics take them: each with the time, branch and model that it counts for.
import type { EventFacts } from "../model/analytics/effort-summary";
import { attribute, type Attributed, type SessionFrame } from "../model/analytics/requests";
import { parseIndexed } from "../model/errors";
import type { Facts } from "../model/facts";
import { Ownership } from "../model/ownership";
import type { Database } from "../sqlite/database";
import { IS_OWN, OF_SESSION } from "./conditions";
import { FACT_COLUMNS } from "./event-writer";

export interface OwnEvents {
  frame: SessionFrame;
  /** In time order, with a usage after the events of its moment. */
  events: Attributed<EventFacts>[];
}

/** The columns of `EventFacts`. */
export const EVENT_FACTS = `events.id AS row, key, ${FACT_COLUMNS.join()}`;

/** The usages that a fork copied, and the running costs of the session that it copied the last of them from. */
function parentUsagesOf(database: Database, session: number): Facts[] {
  const copied = database.all<EventFacts>(
    `SELECT ${EVENT_FACTS} FROM events
     WHERE ${OF_SESSION} AND kind = 'usage' AND ownership = ${String(Ownership.inherited)} ORDER BY time, id`,
    session,
  );
  const last = copied.at(-1);
  if (!last) return [];
  const runningCosts = database.all<Facts>(
    `SELECT kind, time, soFar FROM events WHERE soFar IS NOT NULL AND source IN (
       SELECT id FROM sources WHERE session IN (
         SELECT session FROM events JOIN sources ON sources.id = source WHERE key = ? AND ${IS_OWN}))
     ORDER BY time, id`,
    last.key,
  );
  return [...copied, ...runningCosts];
}

/** Undefined if another process has just removed the session. */
export function ownEventsOf(database: Database, session: number): OwnEvents | undefined {
  const row = database.get<Omit<SessionFrame, "models"> & { models?: string }>(
    `SELECT startTime, modifiedTime, durationMs, models,
       (SELECT name FROM sessionBranches WHERE session = sessions.id AND position = 0) AS firstBranch
     FROM sessions WHERE id = ? AND agent IS NOT NULL`,
    session,
  );
  if (!row) return undefined;
  const frame: SessionFrame = { ...row, models: parseIndexed(row.models ?? "[]") as string[] };
  const own = database.all<EventFacts & { branch?: string }>(
    `SELECT ${EVENT_FACTS}, (SELECT name FROM branches WHERE id = events.branch) AS branch
     FROM events WHERE ${OF_SESSION} AND ${IS_OWN} ORDER BY id`,
    session,
  );
  if (own.some(({ soFar }) => soFar)) frame.parentUsages = parentUsagesOf(database, session);
  return { frame, events: attribute(own, frame) };
}
