// A session's own events as analytics take them: each with the time, branch and model that it counts for.
import type { EventFacts } from "../model/analytics/effort-summary";
import { attribute, type Attributed, type SessionFrame } from "../model/analytics/requests";
import { parseIndexed } from "../model/errors";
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

/** Undefined if another process has just removed the session. */
export function ownEventsOf(database: Database, session: number): OwnEvents | undefined {
  const row = database.get<Omit<SessionFrame, "models"> & { models?: string }>(
    `SELECT startTime, modifiedTime, durationMs, models,
       (SELECT name FROM sessionBranches WHERE session = sessions.id AND position = 0) AS firstBranch
     FROM sessions WHERE id = ? AND agent IS NOT NULL`,
    session,
  );
  if (!row) return undefined;
  const frame = { ...row, models: parseIndexed(row.models ?? "[]") as string[] };
  const own = database.all<EventFacts & { branch?: string }>(
    `SELECT ${EVENT_FACTS}, (SELECT name FROM branches WHERE id = events.branch) AS branch
     FROM events WHERE ${OF_SESSION} AND ${IS_OWN} ORDER BY id`,
    session,
  );
  return { frame, events: attribute(own, frame) };
}
