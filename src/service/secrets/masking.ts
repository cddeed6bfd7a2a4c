// Parts of sessions, masked as their exports would be: one event may repeat a secret that only another gives away.
import type { SessionEvent } from "../../model/events";
import { keyOfEventId } from "../../model/indexed";
import { type ShownEvent, shownEvent } from "../../model/timeline/shown-event";
import { maskSecrets } from "../../report/secrets/mask-secrets";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { readMoments } from "../read-back";
import { secretsOfSessions } from "./session-secrets";

export type Mask = <T>(value: T) => T;

const UNCUT = { characters: Infinity, lines: 2 ** 31 };

export const maskedEvent = (event: SessionEvent, mask: Mask): SessionEvent => ({
  ...mask({ ...event, images: undefined }),
  id: event.id,
});

/** Masks plain data that comes from these sessions. */
export async function maskFor(context: Context, entries: readonly StoredSession[]): Promise<Mask> {
  const secrets = (await secretsOfSessions(context, entries)).flatMap((one) => one.secrets);
  return (value) => maskSecrets(value, secrets).value;
}

export async function maskedEvents(
  context: Context,
  entry: StoredSession,
  eventIds: readonly string[],
): Promise<ShownEvent[]> {
  const mask = await maskFor(context, [entry]);
  return readMoments(context, context.index.moments.withKeys(entry.row, eventIds.map(keyOfEventId))).map((event) =>
    shownEvent(maskedEvent(event, mask), "full", entry.session.cwd, UNCUT),
  );
}
