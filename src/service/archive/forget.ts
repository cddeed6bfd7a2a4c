import type { ExclusionChange, Forgotten } from "../../model/archive";
import type { Engine } from "../engine";

/** Removes sessions, with their subagents, from the archive and the index. An agent's own files stay. */
export async function forget(engine: Engine, ids: readonly string[]): Promise<Forgotten[]> {
  const { index, marks, indexer } = engine;
  const { archive, exclusions } = index;
  const forgotten = await engine.answer((catalog) => {
    // A `forget` that was interrupted can be given again.
    const entries = ids.map((id) => (exclusions.isForgotten(id) ? id : catalog.require(id)));
    const wholeIds = new Set(entries.map((entry) => (typeof entry === "string" ? entry : entry.session.id)));
    return entries.map((entry): Forgotten => {
      if (typeof entry === "string") return { id: entry, copiesRemoved: 0, originals: [], sharedWith: [] };
      const relatives = index.sources.relatives(entry.row).flatMap((row) => catalog.at(row)?.session.id ?? []);
      return {
        id: entry.session.id,
        copiesRemoved: 0,
        originals: entry.files.filter((file) => indexer.machine.knownFiles.at(file)?.isCopy === 0),
        sharedWith: relatives.filter((id) => !wholeIds.has(id)),
      };
    });
  });
  if (forgotten.length === 0) return [];
  const byId = new Map(forgotten.map((one) => [one.id, one]));

  await archive.exclusively(() => {
    for (const id of byId.keys()) {
      marks.names.set(id, undefined);
      marks.pins.set(id, undefined);
    }
    // From here on no process indexes or copies them.
    for (const id of byId.keys()) exclusions.forget(id);
    const files = index.sources.removeSessions([...byId.keys()]);
    const folders = new Map(files.map(({ path, sessionId }) => [archive.copyOf(path).folder, sessionId]));
    for (const copy of archive.copies()) {
      const owner = copy.usableManifest()?.sessionId ?? folders.get(copy.folder);
      if (owner === undefined) continue;
      if (!exclusions.isForgotten(owner)) {
        copy.dropSides(({ sessionId }) => sessionId !== undefined && exclusions.isForgotten(sessionId));
        continue;
      }
      copy.remove();
      const result = byId.get(owner);
      if (result) result.copiesRemoved++;
    }
  });
  engine.changed();
  index.scrub();
  return forgotten;
}

/** The sessions of these folders are neither indexed nor copied. Copies that were made earlier stay, unread. */
export async function excludeProjects(engine: Engine, { add = [], remove = [] }: ExclusionChange): Promise<string[]> {
  const { exclusions, sources } = engine.index;
  const before = exclusions.projects();
  const projects = [...new Set([...before, ...add])].filter((project) => !remove.includes(project));
  if (projects.join("\n") === before.join("\n")) return projects;
  exclusions.setProjects(projects);
  sources.reconsiderExclusions();
  engine.changed();
  if (remove.length > 0) await engine.refresh();
  return projects;
}
