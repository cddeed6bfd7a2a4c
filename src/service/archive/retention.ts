// Limits the archive by age.
import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import { entryOf } from "../../model/collections";
import type { Expiry } from "../../model/secrets";
import type { IndexStore } from "../../store/index-store";
import type { SessionMarks } from "../../store/session-marks";

interface Store {
  index: Pick<IndexStore, "archive" | "archivedSources" | "settings">;
  marks: SessionMarks;
}

const DAY_MS = 86_400_000;

/** The time before which a session's last activity is too long ago. */
export const cutoffFor = (retentionDays: number | undefined): number =>
  retentionDays === undefined ? 0 : Date.now() - retentionDays * DAY_MS;

/** Tells whether a session, one of whose files was last changed at this time, is too old. It is as young as its newest file. */
export function expiryTest({ index, marks }: Store, retentionDays = index.settings.read().retentionDays) {
  const cutoff = cutoffFor(retentionDays);
  return (sessionId: string, modifiedMs: number): boolean =>
    modifiedMs < cutoff && !marks.pins.has(sessionId) && index.archivedSources.lastChangeOf(sessionId) < cutoff;
}

/** Undefined if it is gone. One that cannot be looked at may have gone on, so it counts as new. */
function lastChangeOfOriginal(file: string): number | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    return Infinity;
  }
}

/** By the id of each session that is too old: whether its agent still has it. */
async function expiredSessions(store: Store, retentionDays: number): Promise<Map<string, boolean>> {
  const sessions = new Map<string, { modifiedMs: number; hasOriginal: boolean }>();
  for (const copy of store.index.archive.copies()) {
    await setImmediate();
    for (const { manifest } of copy.generations()) {
      const known = entryOf(sessions, manifest.sessionId, () => ({ modifiedMs: 0, hasOriginal: true }));
      const original = lastChangeOfOriginal(manifest.path);
      known.modifiedMs = Math.max(known.modifiedMs, manifest.modifiedMs, original ?? 0);
      known.hasOriginal &&= original !== undefined;
    }
  }
  const isExpired = expiryTest(store, retentionDays);
  return new Map(
    [...sessions].flatMap(([id, { modifiedMs, hasOriginal }]) =>
      isExpired(id, modifiedMs) ? [[id, hasOriginal]] : [],
    ),
  );
}

const countsOf = (retentionDays: number | undefined, expired: ReadonlyMap<string, boolean>): Expiry => ({
  retentionDays,
  sessions: expired.size,
  onlyInArchive: [...expired.values()].filter((hasOriginal) => !hasOriginal).length,
});

/** What a limit would take now. By default the one that is set. */
export async function previewExpiry(
  store: Store,
  retentionDays = store.index.settings.read().retentionDays,
): Promise<Expiry> {
  return countsOf(retentionDays, retentionDays === undefined ? new Map() : await expiredSessions(store, retentionDays));
}

/** Deletes the copies of the sessions that are too old. The index must be up to date. */
export async function expireCopies(store: Store): Promise<Expiry> {
  const { archive, settings } = store.index;
  const { retentionDays } = settings.read();
  if (retentionDays === undefined) return countsOf(undefined, new Map());
  return archive.exclusively(async () => {
    const expired = await expiredSessions(store, retentionDays);
    for (const copy of expired.size > 0 ? archive.copies() : []) {
      await setImmediate();
      copy.purge((id) => expired.has(id), false);
    }
    return countsOf(retentionDays, expired);
  });
}
