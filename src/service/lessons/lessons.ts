// What a person keeps correcting, and which commands keep failing.
import { setImmediate } from "node:timers/promises";
import { eventIdOf } from "../../model/indexed";
import { correctionsIn } from "../../model/lessons/corrections";
import { failingCommandsIn } from "../../model/lessons/failing-commands";
import { type Lesson, type Lessons, momentsOf } from "../../model/lessons/lesson";
import { type Remark, remarksOf, type Step } from "../../model/lessons/remarks";
import type { SessionFilter } from "../../model/session";
import { timestampOf } from "../../model/text";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { maskFor } from "../secrets/masking";
import { type FailedCommand, failedCommandsOf, retriesOf } from "./retries";

/** A limit on work. A habit that none of these shows is no longer one. */
const MOST_SESSIONS = 1000;

/** Its own events only, so that what a fork copied counts once. */
function stepsOf({ index }: Context, { row, session }: StoredSession): Step[] {
  const events = index.efforts.ownEvents(row)?.events ?? [];
  return events
    .filter(({ facts }) => facts.kind !== "usage")
    .map(({ facts }) => ({
      row: facts.row,
      facts,
      moment: { sessionId: session.id, eventId: eventIdOf(facts.key), timestamp: timestampOf(facts.time) },
    }));
}

function isWithin({ since, until }: SessionFilter, timestamp: string | undefined): boolean {
  if (timestamp === undefined) return true;
  const time = new Date(timestamp);
  return !(since !== undefined && time < new Date(since)) && !(until !== undefined && time > new Date(until));
}

/** Lessons are made to be pasted elsewhere, so no surface gets them unmasked. */
async function masked(context: Context, found: Lesson[], entries: readonly StoredSession[]): Promise<Lesson[]> {
  const quoted = new Set(found.flatMap(momentsOf).map(({ sessionId }) => sessionId));
  const mask = await maskFor(
    context,
    entries.filter(({ session }) => quoted.has(session.id)),
  );
  return mask(found);
}

export async function lessons(context: Context, filter: SessionFilter): Promise<Lessons> {
  const entries = context.catalog.select({ ...filter, limit: MOST_SESSIONS }).reverse();
  const remarks: Remark[] = [];
  const failed: FailedCommand[] = [];
  for (const entry of entries) {
    // Other questions get their turn in between.
    await setImmediate(undefined, { signal: context.signal });
    const steps = stepsOf(context, entry);
    remarks.push(...remarksOf(steps).filter(({ timestamp }) => isWithin(filter, timestamp)));
    failed.push(...failedCommandsOf(steps).filter(({ step }) => isWithin(filter, step.moment.timestamp)));
  }
  const found = [...correctionsIn(remarks), ...failingCommandsIn(retriesOf(context, failed))];
  return {
    lessons: await masked(context, found, entries),
    looked: {
      sessions: entries.length,
      olderSessions: Math.max(0, context.catalog.count(filter) - entries.length),
      remarks: remarks.length,
      failedCommands: failed.length,
    },
  };
}
