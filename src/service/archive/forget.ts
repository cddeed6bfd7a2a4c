// Keeps sessions out of the store. Forgetting has two steps. A mark keeps the session out at once. A purge then deletes
// what the store holds of it, and is run again until it has reached its end, so a kill leaves nothing for good.
import { setImmediate } from "node:timers/promises";
import type { ExclusionChange, Forgotten } from "../../model/archive";
import { UserError } from "../../model/errors";
import { splitForkId } from "../../model/fork-ids";
import type { IndexStore } from "../../store/index-store";
import { fileNameOf, type SessionMarks } from "../../store/session-marks";
import type { Catalog } from "../catalog";
import { copyOfSource } from "./open-source";

interface Store {
  index: IndexStore;
  marks: SessionMarks;
  /** What answers are made from has changed. */
  changed(): void;
}

/** A `forget` that was cut off can be given again as it was, though the index may no longer know the prefix. */
function forgottenBefore({ exclusions }: IndexStore, catalog: Catalog, id: string): string | undefined {
  if (exclusions.isForgotten(id)) return id;
  const ids = id === "" || catalog.find(id) || exclusions.isPurged() ? [] : exclusions.forgottenIds(id);
  return ids.length === 1 ? ids[0] : undefined;
}

/** What forgetting these sessions leaves. An unknown id throws, unless it has been forgotten before. */
export function planForgetting(
  index: IndexStore,
  catalog: Catalog,
  folders: number[],
  ids: readonly string[],
): Forgotten[] {
  const planned = ids.map((id): Forgotten => {
    const earlier = forgottenBefore(index, catalog, id);
    if (earlier !== undefined) return { id: earlier, copiesRemoved: 0, originals: [], sharedWith: [] };
    const { row, session } = catalog.require(id);
    const originals = index.archivedSources.ofSession(row, folders).flatMap(({ path, isCopy }) => (isCopy ? [] : path));
    const sharedWith = index.sources.relatives(row).flatMap((relative) => catalog.at(relative)?.session.id ?? []);
    return { id: session.id, copiesRemoved: 0, originals, sharedWith };
  });
  const wholeIds = new Set(planned.map(({ id }) => id));
  // A fork goes with its session.
  const stays = (id: string) => !wholeIds.has(id) && !wholeIds.has(splitForkId(id)[0]);
  return planned.map((one) => ({ ...one, sharedWith: one.sharedWith.filter(stays) }));
}

/** Counts the copies that each session had. `folders` are known to be forgotten sessions', whatever is left in them. */
async function purgeCopies({ archive, exclusions }: IndexStore, folders: ReadonlySet<string>) {
  const removed = new Map<string, number>();
  const held: string[] = [];
  for (const copy of archive.copies()) {
    await setImmediate();
    const { sessions, isDone } = copy.purge((id) => exclusions.isForgotten(id), folders.has(copy.folder));
    for (const id of sessions) removed.set(id, (removed.get(id) ?? 0) + 1);
    if (!isDone) held.push(copy.folder);
  }
  return { removed, held };
}

/** Each step can be repeated. The index goes last, since it knows whose a damaged copy is. */
async function purge(store: Store): Promise<Map<string, number>> {
  const { index, marks } = store;
  const { archive, exclusions } = index;
  const forgottenMarks = exclusions.forgottenMarks();
  const { removed, held } = await archive.exclusively(async () => {
    const marked = new Set(forgottenMarks);
    const indexed = index.archivedSources.sessionIds().filter((id) => marked.has(fileNameOf(id)));
    const sources = index.archivedSources.pathsOf(indexed);
    const copies = await purgeCopies(index, new Set(sources.map((source) => copyOfSource(archive, source).folder)));
    index.sources.removeSessions(indexed);
    return copies;
  });
  store.changed();
  marks.names.purge(forgottenMarks);
  marks.pins.purge(forgottenMarks);
  index.scrub();
  if (held.length > 0) {
    throw new UserError(
      `Files in ${held.join(", ")} cannot be removed. Close the program that has them open, and try again.`,
    );
  }
  exclusions.setPurged(forgottenMarks);
  return removed;
}

/** Removes sessions, with their subagents, from the archive and the index. An agent's own files stay. */
export async function forget(store: Store, plan: Promise<Forgotten[]>): Promise<Forgotten[]> {
  let planned: Forgotten[] = [];
  try {
    planned = await plan;
  } finally {
    // A wrong id, or filters that match nothing any more, still end an earlier `forget` that was cut off.
    if (planned.length === 0) await finishForgetting(store);
  }
  if (planned.length === 0) return [];
  for (const { id } of planned) store.index.exclusions.forget(id);
  const removed = await purge(store);
  return planned.map((one) => ({ ...one, copiesRemoved: removed.get(one.id) ?? 0 }));
}

/** Ends a `forget` that was cut off. What still stands in its way is named by `doctor`, and tried again next time. */
export async function finishForgetting(store: Store): Promise<void> {
  if (store.index.exclusions.isPurged()) return;
  try {
    await purge(store);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

/** The sessions of these folders are neither indexed nor copied. Copies that were made earlier stay, unread. */
export async function excludeProjects(
  store: Store & { refresh(): Promise<unknown> },
  { add = [], remove = [] }: ExclusionChange,
): Promise<string[]> {
  const { exclusions, sources } = store.index;
  if (exclusions.changeProjects(add, remove)) {
    sources.reconsiderExclusions();
    store.changed();
    if (remove.length > 0) await store.refresh();
  }
  return exclusions.projects();
}
