import { readerNamed } from "../agents/agents";
import { messageOf } from "../model/errors";
import type { Catalog } from "./catalog";
import type { Engine } from "./engine";

/** These delete a transcript 30 days after its last change, unless they are told otherwise. */
const AGENTS_THAT_DELETE = ["claude-code", "gemini-cli"];
const NEAR_DELETION_MS = 23 * 24 * 60 * 60 * 1000;

/** How many sessions have no copy, though their agent may delete them within a week. */
export function countAtRisk({ index, indexer, archiver }: Engine, catalog: Catalog): number {
  if (!archiver.isOn) return 0;
  const isAtRisk = (path: string) => {
    const file = indexer.scan.files.get(path);
    if (!file || file.copy || Date.now() - file.modifiedMs < NEAR_DELETION_MS) return false;
    // A file has a format from the start only in an agent's own folder.
    return (
      AGENTS_THAT_DELETE.includes(readerNamed(file.format)?.agent.id ?? "") && !index.archive.copyOf(path).exists()
    );
  };
  return catalog.entries.filter(({ files }) => files.some(isAtRisk)).length;
}

/** It looks for each chunk, but reads none. */
export function archiveProblems({ index, archiver }: Engine): string[] {
  const problems = index.archive.copies().flatMap((copy) => {
    try {
      const manifest = copy.manifest();
      return !manifest || copy.isComplete(manifest) ? [] : `${manifest.path}: part of its copy is missing`;
    } catch (error) {
      return `${copy.folder}: ${messageOf(error)}`;
    }
  });
  return archiver.problem === undefined ? problems : [archiver.problem, ...problems];
}
