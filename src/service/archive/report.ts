import { readerNamed } from "../../agents/agents";
import { messageOf } from "../../model/errors";
import type { Copy } from "../../store/copy";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";

const DAY_MS = 86_400_000;
const WARNING_DAYS = 7;

/** How many sessions have no copy, though their agent may delete them within a week. */
export function countAtRisk({ index, indexer, archiver }: Engine, catalog: Catalog): number {
  if (!archiver.isOn) return 0;
  const isAtRisk = (path: string) => {
    const file = indexer.machine.knownFiles.at(path);
    if (file?.modifiedMs === undefined || file.isCopy || !indexer.machine.isInAgentsFolder(path)) return false;
    const days = readerNamed(file.format)?.agent.deletesAfterDays ?? Infinity;
    return Date.now() - file.modifiedMs >= (days - WARNING_DAYS) * DAY_MS && !index.archive.copyOf(path).exists();
  };
  return catalog.entries.filter(({ files }) => files.some(isAtRisk)).length;
}

/** The damaged files of a copy, or its folder if its manifest cannot be read; each with what is wrong. */
async function damageOf(copy: Copy): Promise<Map<string, string>> {
  try {
    const manifest = copy.manifest();
    const damage = manifest ? await copy.damage(manifest) : [];
    // Another process may have replaced the chunks meanwhile.
    if (damage.length > 0 && copy.manifest()?.stamp !== manifest?.stamp) return await damageOf(copy);
    return new Map(damage.map(({ file }) => [file.path, "part of its copy is missing or damaged"]));
  } catch (error) {
    return new Map([[copy.folder, messageOf(error)]]);
  }
}

/** Reads the whole archive, mends what it can from the originals, and tells of all the damage that it found. */
export async function checkArchive(engine: Engine): Promise<string[]> {
  const { index, archiver } = engine;
  const damaged = new Map<Copy, Map<string, string>>();
  for (const copy of index.archive.copies()) {
    const damage = await damageOf(copy);
    if (damage.size > 0) damaged.set(copy, damage);
  }
  const problems = archiver.problem === undefined ? [] : [archiver.problem];
  if (damaged.size === 0) return problems;
  // Only what has been indexed is copied.
  await engine.answer(() => undefined);
  const folders = new Set([...damaged.keys()].map(({ folder }) => folder));
  await archiver.run(folders).catch((error: unknown) => problems.push(messageOf(error)));
  for (const [copy, damage] of damaged) {
    const left = await damageOf(copy);
    const mended = `its copy was damaged, and has been made again from the original${copy.usableManifest()?.isJoined ? " and its sound parts. What only the damaged part held is lost" : ""}`;
    for (const file of new Set([...damage.keys(), ...left.keys()])) {
      problems.push(`${file}: ${left.get(file) ?? mended}`);
    }
  }
  return problems;
}
