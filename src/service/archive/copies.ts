// Which copies are read: in place of an original that is gone or has lost records, and beside one that was replaced.
import path from "node:path";
import { readerNamed } from "../../agents/agents";
import { isCompressed } from "../../agents/reading/bytes";
import { groupBy } from "../../model/collections";
import { pathBelow } from "../../model/paths";
import type { Archive } from "../../store/archive";
import type { Copy, Generation } from "../../store/copy";
import type { IndexStore } from "../../store/index-store";
import { sizeOf } from "../../store/manifest";
import type { FoundFile, Scan } from "../indexing/scan";
import { beginsWith, holdsAll, judge } from "./compare";
import { wasConvertedTo } from "./converted-copy";
import { filesOfGeneration } from "./generation-files";
import { addressOf, lostExcerpts } from "./open-source";
import { isFromAnotherStore, Placement } from "./placement";
import { originalsFor } from "./originals";

/** A generation whose original is not where it was copied from, with where that belongs today. */
interface Orphan {
  generation: Generation;
  path: string;
  folder: Scan["folders"][number];
}

const formatOf = ({ manifest }: Generation) => readerNamed(manifest.format)?.format;
const nameOf = (file: string) => path.basename(file).replace(/\.zst$/i, "");

function sourceAt(at: string, { copy, id, manifest }: Generation): FoundFile {
  const { format, chunks, modifiedMs } = manifest;
  return { path: at, format, stamp: `copy-${id}`, size: sizeOf(chunks), modifiedMs, copy: copy.folder };
}

/** An original that cannot be read just now is left to the index, which says why. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Whether this file is the orphan's original in another place, perhaps compressed or grown since. */
function hasMovedTo({ generation, path: place }: Orphan, file: FoundFile): boolean {
  const { manifest } = generation;
  const isNamedAlike = file.path === place || [place, file.path].every((one) => one.includes(manifest.sessionId));
  const format = formatOf(generation);
  if (!isNamedAlike || !format || lostExcerpts(manifest, format, file.path).length > 0) return false;
  const open = isCompressed(manifest.path) ? "withStoredBytes" : "withBytes";
  return originalsFor(generation.copy)[open](file.path, (bytes) => beginsWith(bytes, manifest.chunks));
}

function isHeldBy(earlier: Generation, current: Generation): boolean {
  const format = formatOf(current);
  const file = current.manifest.path;
  const filesOf = (generation: Generation) => filesOfGeneration(generation, file, "throw");
  return format !== undefined && holdsAll(format, file, filesOf(current), filesOf(earlier));
}

/** Adds copies to what a look at the disk has found. It opens only those whose originals are gone or have changed. */
export class StandIns {
  private readonly archive: Archive;

  constructor(private readonly index: Pick<IndexStore, "archive" | "cached" | "cache">) {
    this.archive = index.archive;
  }

  /**
   * For a partial look: what is read for one original that has changed. The first has the original's path, and is the
   * original itself or its copy. Any others have paths of their own, and are in the same transcript folders.
   * Only the whole walk removes those.
   */
  sourcesFor(file: FoundFile): [FoundFile, ...FoundFile[]] {
    const generations = this.generationsOf(this.archive.copyOf(file.path));
    const current = generations.find(({ isCurrent }) => isCurrent);
    const format = current && formatOf(current);
    const decision = format && attempt(() => judge(current, format, file));
    const beside = generations
      .filter((generation) => generation !== current || decision === "setAside")
      .map((generation) => sourceAt(addressOf(file.path, generation), generation));

    if (current && (decision === "keep" || decision === "join")) {
      const standIn = sourceAt(file.path, current);
      if (decision === "join") {
        standIn.stamp += ` ${file.stamp}`;
        standIn.modifiedMs = file.modifiedMs;
      }
      return [{ ...standIn, original: file }, ...beside];
    }
    const needsExcerpts = format && attempt(() => lostExcerpts(current.manifest, format, file.path))?.length;
    if (!needsExcerpts && beside.length === 0) return [file];
    // With a stamp that no file on the disk has, every later walk asks again, and so lists the same sources.
    const stamp = `${file.stamp} with-archive`;
    return [
      { ...file, stamp, original: file, excerptsFrom: needsExcerpts ? current.copy.folder : undefined },
      ...beside,
    ];
  }

  /** Whether this file was copied before the store was carried here. If it still exists, it is another home's. */
  wasCarriedFrom(file: string): boolean {
    const manifest = this.archive.copyOf(file).usableManifest();
    return manifest !== undefined && isFromAnotherStore(manifest, this.archive.folder);
  }

  /** For the whole walk. `indexed` gives the stamps of the files as they were last read. */
  addTo(scan: Scan, indexed: () => ReadonlyMap<string, string | null>): Scan {
    const unclaimed = new Map(this.archive.copies().map((copy) => [copy.folder, copy]));
    if (unclaimed.size === 0) return scan;
    const stamps = indexed();
    const besides = new Map<string, string[]>();
    for (const file of [...scan.files.values()]) {
      const hasCopy = unclaimed.delete(this.archive.copyOf(file.path).folder);
      if (!hasCopy || stamps.get(file.path) === file.stamp) continue;
      const sources = this.sourcesFor(file);
      for (const source of sources) scan.files.set(source.path, source);
      const beside = sources.slice(1).map((source) => source.path);
      if (beside.length > 0) besides.set(file.path, beside);
    }
    for (const { files } of scan.folders) files.push(...files.flatMap((file) => besides.get(file) ?? []));
    if (unclaimed.size > 0) this.addOrphans(scan, this.orphansIn(scan, [...unclaimed.values()]));
    return scan;
  }

  /**
   * The first release set a copy aside after any rewrite, also one that only took a secret out. Such a generation adds
   * nothing but that secret. Finding out reads both in full, so the index remembers it.
   */
  private generationsOf(copy: Copy): Generation[] {
    const generations = copy.generations();
    const current = generations.find(({ isCurrent }) => isCurrent);
    return generations.filter((generation) => {
      if (generation === current || generation.manifest.sessionId !== current?.manifest.sessionId) return true;
      const key = `generation ${generation.id}`;
      const known = this.index.cached(key);
      if (known !== undefined) return known === "needed";
      const isNeeded = !attempt(() => isHeldBy(generation, current));
      this.index.cache(key, isNeeded ? "needed" : "held");
      return isNeeded;
    });
  }

  private orphansIn({ folders, unreadable }: Scan, copies: readonly Copy[]): Orphan[] {
    const placement = new Placement(folders, this.archive.folder);
    return copies
      .flatMap((copy) => this.generationsOf(copy))
      .flatMap((generation) => {
        const place = placement.of(generation.manifest);
        // Its original may well be there, behind a folder that could not be listed.
        const isInDoubt = place && unreadable.some((folder) => pathBelow(folder.path, place.path) !== undefined);
        return place && !isInDoubt ? { generation, ...place } : [];
      });
  }

  /** Finding out reads both in full, so the index remembers it until the later file changes. */
  private isConverted(generation: Generation, later: FoundFile): boolean {
    const key = `converted ${generation.id}`;
    const known = this.index.cached(key);
    if (known === `true ${later.stamp}` || known === `false ${later.stamp}`) return known.startsWith("true");
    const isConverted = attempt(() => wasConvertedTo(generation, later));
    if (isConverted !== undefined) this.index.cache(key, `${String(isConverted)} ${later.stamp}`);
    return isConverted ?? false;
  }

  private addOrphans({ files }: Scan, orphans: readonly Orphan[]): void {
    const originals = [...files.values()].filter((file) => file.copy === undefined);
    const byName = groupBy(originals, (file) => nameOf(file.path));
    const copies = new Map(orphans.filter(({ generation }) => generation.isCurrent).map((one) => [one.path, one]));
    const sourceOf = (place: string) => {
      const copy = copies.get(place);
      return files.get(place) ?? (copy && sourceAt(place, copy.generation));
    };
    for (const orphan of orphans) {
      const { generation, path: place, folder } = orphan;
      const later = formatOf(generation)?.replacedBy?.(place);
      const laterFile = later !== undefined && nameOf(later) !== nameOf(place) ? sourceOf(later) : undefined;
      if (laterFile && this.isConverted(generation, laterFile)) continue;

      const namesakes = generation.isCurrent ? (byName.get(nameOf(place)) ?? []) : [];
      const successor = namesakes.find((file) => attempt(() => hasMovedTo(orphan, file)));
      if (successor) {
        (successor.movedFrom ??= []).push(generation.copy.folder);
        continue;
      }
      const isFoundByPath = generation.isCurrent && this.archive.copyOf(place).folder === generation.copy.folder;
      const source = sourceAt(isFoundByPath ? place : addressOf(place, generation), generation);
      files.set(source.path, source);
      folder.files.push(source.path);
    }
  }
}
