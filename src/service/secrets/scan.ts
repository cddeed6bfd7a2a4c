// Finds the events that hold secrets.
import { setImmediate } from "node:timers/promises";
import { batchesOf, entryOf, groupBy } from "../../model/collections";
import { eventIdOf, keyOf } from "../../model/indexed";
import type { FoundSecrets, SecretPlace } from "../../model/secrets";
import type { SessionFilter } from "../../model/session";
import { compareText, present, withoutEscapes } from "../../model/text";
import { type Secret, secretsIn } from "../../report/secrets/find-secrets";
import { maskSecrets } from "../../report/secrets/mask-secrets";
import { RANDOM_KIND } from "../../report/secrets/match";
import { Repeats } from "../../report/secrets/repeats";
import { forEachText } from "../../report/secrets/texts";
import { isOrdinary } from "../../report/secrets/values";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { readMoments } from "../read-back";
import { EVENTS_AT_ONCE, secretsOfSessions } from "./session-secrets";

/** A secret with its value, which never leaves the service. */
export interface Finding {
  /** Each way in which it was recognised. */
  secrets: Secret[];
  places: { entry: StoredSession; place: Pick<SecretPlace, "eventId" | "where" | "timestamp"> }[];
}

export interface Scan {
  /** By the secret's id. */
  findings: Map<string, Finding>;
  sessionCount: number;
  warnings: string[];
}

/** Tells which of these secrets some plain data holds, by their values. */
function finderOf(secrets: readonly Secret[]): (data: unknown) => Set<string> {
  const repeats = new Repeats(secrets);
  const ordinary = new Set(secrets.map(({ value }) => value).filter(isOrdinary));
  return (data) => {
    const values = new Set(
      ordinary.size > 0 ? secretsIn(data).flatMap(({ value }) => (ordinary.has(value) ? value : [])) : [],
    );
    forEachText(data, (text) => {
      for (const { secret } of repeats.in(withoutEscapes(text))) values.add(secret.value);
    });
    return values;
  };
}

/** By a secret's value, the events of this session that hold it, whether or not it is recognised there. */
export function placesIn(context: Context, entry: StoredSession, secrets: readonly Secret[]) {
  const heldBy = finderOf(secrets);
  const places = new Map<string, Finding["places"]>();
  for (const moments of batchesOf(context.index.moments.ofSession(entry.row), EVENTS_AT_ONCE)) {
    for (const event of readMoments(context, moments)) {
      const where = event.kind === "tool" ? event.name : event.kind;
      const place = { eventId: eventIdOf(keyOf(event.id)), where, timestamp: event.timestamp };
      for (const value of heldBy(event)) entryOf(places, value, () => []).push({ entry, place });
    }
  }
  for (const value of heldBy(entry.session)) entryOf(places, value, () => [{ entry, place: { where: "title" } }]);
  return places;
}

export async function scan(context: Context, filter: SessionFilter): Promise<Scan> {
  const entries = context.catalog.select(filter);
  const idOf = context.index.redactions.secretIds();
  const findings = new Map<string, Finding>();
  const warnings: string[] = [];
  for (const { entry, secrets, unread } of await secretsOfSessions(context, entries)) {
    if (unread > 0)
      warnings.push(`${String(unread)} of the events of ${entry.session.id} could not be read, and were not searched.`);
    if (secrets.length === 0) continue;
    await setImmediate(undefined, { signal: context.signal });
    const byValue = groupBy(secrets, ({ value }) => value);
    for (const [value, places] of placesIn(context, entry, secrets)) {
      const finding = entryOf(findings, idOf(value), () => ({ secrets: [], places: [] }));
      finding.secrets = finding.secrets.concat(byValue.get(value) ?? []);
      finding.places = finding.places.concat(places);
    }
  }
  return { findings, sessionCount: entries.length, warnings };
}

/** Without a value. One secret may stand in the label of another, or in a title. */
export function described({ findings, sessionCount, warnings }: Scan, all = findings): FoundSecrets {
  const known = [...all.values()].flatMap(({ secrets }) => secrets);
  const lastSeen = ({ places }: Finding) =>
    places.reduce((last, { place: { timestamp = "" } }) => (timestamp > last ? timestamp : last), "");
  const ordered = [...findings].sort(([, a], [, b]) => compareText(lastSeen(b), lastSeen(a)));
  const places = ordered.flatMap(([secretId, finding]) => {
    const { kind = "secret" } = finding.secrets.find((one) => one.kind !== RANDOM_KIND) ?? finding.secrets[0] ?? {};
    const label = finding.secrets.find((one) => one.label)?.label;
    return finding.places.map(({ entry, place: { eventId, ...rest } }) =>
      present<SecretPlace>({ secretId, sessionId: entry.session.id, eventId, kind, label, ...rest }),
    );
  });
  const entries = new Set(ordered.flatMap(([, finding]) => finding.places.map(({ entry }) => entry)));
  const shown = maskSecrets({ places, sessions: [...entries].map(({ session }) => session) }, known).value;
  return { ...shown, sessionCount, warnings };
}
