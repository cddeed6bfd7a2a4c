// What the user is told of the archive: sessions that it may soon be too late for, and damage.
import { messageOf } from "../../model/errors";
import type { Copy } from "../../store/copy";
import type { IndexStore } from "../../store/index-store";
import { resolveFolder } from "../indexing/scan";
import type { Archiver } from "./archiver";
import { cutoffFor } from "./retention";

const DAY_MS = 86_400_000;
const WARNING_DAYS = 7;
const UNFINISHED_FORGET =
  'Words of a forgotten session may be left in the store. Close other programs that use it, and run "backstory index".';

const UNFINISHED_REDACTION =
  'A redacted secret may be left in the store. Close other programs that use it, and run "backstory index".';

/** How many sessions have no copy, though their agent may delete them within a week. */
export function countAtRisk({ archive, archivedSources, settings }: IndexStore, archiver: Archiver): number {
  if (!archiver.isOn) return 0;
  let count = 0;
  for (const { path, agent } of archiver.folders) {
    if (agent?.deletesAfterDays === undefined) continue;
    const folder = resolveFolder({ path, agent }).id;
    const beforeMs = Date.now() - (agent.deletesAfterDays - WARNING_DAYS) * DAY_MS;
    // The archiver tells the index of each copy. The disk is asked once, and only of a file that it has not told of.
    const unknown = archivedSources.unchecked(folder, beforeMs);
    const copied = new Set(unknown.filter((file) => archive.copyOf(file).exists()));
    archivedSources.setHasCopy([...copied], true);
    archivedSources.setHasCopy(
      unknown.filter((file) => !copied.has(file)),
      false,
    );
    count += archivedSources.countWithoutCopy(folder, beforeMs, cutoffFor(settings.read().retentionDays));
  }
  return count;
}

/** The damaged files of a copy, or its folder if its manifest cannot be read; each with what is wrong. */
async function damageOf(copy: Copy): Promise<Map<string, string>> {
  try {
    const stamp = copy.manifest()?.stamp;
    const damage = new Map<string, string>();
    for (const { manifest } of copy.generations()) {
      for (const { file } of await copy.damage(manifest))
        damage.set(file.path, "part of its copy is missing or damaged");
    }
    // Another process may have replaced the chunks meanwhile.
    return damage.size > 0 && copy.manifest()?.stamp !== stamp ? await damageOf(copy) : damage;
  } catch (error) {
    return new Map([[copy.folder, messageOf(error)]]);
  }
}

function mendedText(copy: Copy): string {
  const text = "its copy was damaged, and has been made again from the original";
  return copy.usableManifest()?.isJoined
    ? `${text} and its sound parts. What only the damaged part held is lost`
    : text;
}

interface Parts {
  index: IndexStore;
  archiver: Archiver;
  /** Looks at everything, and so hands every original to the archiver. */
  refresh(): Promise<unknown>;
}

/** Reads the whole archive, mends what it can from the originals, and tells of all the damage that it found. */
export async function checkArchive(parts: Parts): Promise<string[]> {
  const { index, archiver } = parts;
  const damaged = new Map<Copy, Map<string, string>>();
  for (const copy of index.archive.copies()) {
    const damage = await damageOf(copy);
    if (damage.size > 0) damaged.set(copy, damage);
  }
  const problems = archiver.problem === undefined ? [] : [archiver.problem];
  if (!index.exclusions.isPurged()) problems.push(UNFINISHED_FORGET);
  if (index.redactions.unfinished()) problems.push(UNFINISHED_REDACTION);
  if (damaged.size === 0) return problems;
  archiver.suspect([...damaged.keys()]);
  try {
    await parts.refresh();
    await archiver.run();
  } catch (error) {
    problems.push(messageOf(error));
  }
  for (const [copy, damage] of damaged) {
    const left = await damageOf(copy);
    for (const file of new Set([...damage.keys(), ...left.keys()])) {
      problems.push(`${file}: ${left.get(file) ?? mendedText(copy)}`);
    }
  }
  return problems;
}
