// Where a copy stands in for its original. It goes by the original's path, so readers and the index know no other.
import path from "node:path";
import { readerNamed, recognise } from "../../agents/agents";
import { type Bytes, disk, Files, slice } from "../../agents/reading/bytes";
import { groupBy } from "../../model/collections";
import { pathBelow } from "../../model/paths";
import type { Archive } from "../../store/archive";
import { type Chunk, Copy, type KeptFile, type Manifest, sizeOf } from "../../store/copy";
import { sha256 } from "../../store/sha256";
import type { FoundFile, Scan } from "../indexing/scan";

const COPY_STAMP = "copy-";

/** The files of the copy in this folder; with no folder, the disk. */
export function filesOf(folder: string | undefined): Files {
  if (folder === undefined) return disk;
  const copy = new Copy(folder);
  const manifest = copy.manifest();
  if (!manifest) throw new Error("its archived copy is gone");
  return new Files(new Map([...manifest.sides, manifest].map((file) => [file.path, copy.bytes(file)])));
}

/** Whether a file begins with these chunks. `quickly` compares only the first and the last. */
export function beginsWith(bytes: Bytes, chunks: readonly Chunk[], quickly = false): boolean {
  let end = 0;
  return chunks.every(({ length, sha256: hash }, at) => {
    end += length;
    return (quickly && at > 0 && at < chunks.length - 1) || sha256(slice(bytes, end - length, length)) === hash;
  });
}

/** Whether a file is only the beginning of what was kept. */
export function isCutShort(bytes: Bytes, copy: Copy, { chunks }: KeptFile): boolean {
  let start = 0;
  for (const chunk of chunks) {
    const part = slice(bytes, start, chunk.length);
    if (part.length < chunk.length) return part.equals(copy.read(chunk).subarray(0, part.length));
    if (sha256(part) !== chunk.sha256) return false;
    start += chunk.length;
  }
  return false;
}

/** An original outranks its copy, unless it is only the copy's beginning, or no longer a transcript at all. */
function isOutranked(file: FoundFile, copy: Copy, manifest: Manifest): boolean {
  const isLog = "record" in (readerNamed(manifest.format)?.format ?? {});
  try {
    return disk.withStoredBytes(file.path, (bytes) => {
      const size = sizeOf(manifest.chunks);
      if (bytes.size < size && isCutShort(bytes, copy, manifest)) return true;
      return (isLog || bytes.size <= size) && !beginsWith(bytes, manifest.chunks.slice(0, 1)) && !recognise(file.path);
    });
  } catch {
    return false;
  }
}

/** Whether this file is the copy's original in another place, perhaps compressed or grown since. */
function hasMovedTo(manifest: Manifest, file: FoundFile): boolean {
  const open = /\.zst$/i.test(manifest.path) ? "withStoredBytes" : "withBytes";
  try {
    return filesOf(file.copy)[open](file.path, (bytes) => beginsWith(bytes, manifest.chunks));
  } catch {
    return false;
  }
}

const nameOf = (file: string) => path.basename(file).replace(/\.zst$/i, "");

function standIn(copy: Copy, { path: file, format, stamp, chunks, modifiedMs }: Manifest): FoundFile {
  const size = sizeOf(chunks);
  const own = [COPY_STAMP + sha256(stamp).slice(0, 16), size, modifiedMs].join(":");
  return { path: file, format, stamp: own, size, modifiedMs, copy: copy.folder };
}

/** Adds copies to scans. It opens only those whose originals are gone or have changed. */
export class StandIns {
  private readonly folders = new Map<string, string>();

  constructor(private readonly archive: Archive) {}

  /**
   * For a partial look: what is read for one original that has changed. The first has the original's path, and is the
   * original itself or its copy. Any others have paths of their own, and are in the same transcript folders.
   * Only the whole walk removes those.
   */
  sourcesFor(file: FoundFile): [FoundFile, ...FoundFile[]] {
    const copy = this.archive.copyOf(file.path);
    const manifest = copy.usableManifest();
    const isHidden = manifest && manifest.stamp !== file.stamp && isOutranked(file, copy, manifest);
    return [isHidden ? { ...standIn(copy, manifest), original: file } : file];
  }

  /** For the whole walk. `indexed` gives the stamps of the files as they were last read. */
  addTo(scan: Scan, indexed: () => ReadonlyMap<string, string | null>): Scan {
    const unclaimed = new Map(this.archive.copies().map((copy) => [copy.folder, copy]));
    if (unclaimed.size === 0) return scan;
    const stamps = indexed();
    for (const file of scan.files.values()) {
      const copy = unclaimed.get(this.folderOf(file.path));
      if (!copy) continue;
      unclaimed.delete(copy.folder);
      const manifest = stamps.get(file.path) === file.stamp ? undefined : copy.usableManifest();
      if (manifest && manifest.stamp !== file.stamp && isOutranked(file, copy, manifest)) {
        scan.files.set(file.path, standIn(copy, manifest));
      }
    }
    if (unclaimed.size > 0) this.addOrphans(scan, [...unclaimed.values()]);
    return scan;
  }

  private addOrphans({ files, folders, unreadable }: Scan, copies: Copy[]): void {
    const orphans = copies.flatMap((copy) => {
      const manifest = copy.usableManifest();
      return manifest ? { copy, manifest } : [];
    });
    const kept = new Set(orphans.map(({ manifest }) => manifest.path));
    const byName = groupBy([...files.values()], (file) => nameOf(file.path));
    for (const { copy, manifest } of orphans) {
      const holds = (folder: { path: string }) => pathBelow(folder.path, manifest.path) !== undefined;
      const folder = folders.find((one) => one.path === manifest.folder) ?? folders.find(holds);
      if (!folder || unreadable.some(holds)) continue;
      const later = readerNamed(manifest.format)?.format.replacedBy?.(manifest.path) ?? "";
      if (later !== manifest.path && (files.has(later) || kept.has(later))) continue;
      const namesakes = manifest.path.includes(manifest.sessionId) ? (byName.get(nameOf(manifest.path)) ?? []) : [];
      const moved = namesakes.find((file) => file.path.includes(manifest.sessionId) && hasMovedTo(manifest, file));
      if (moved) (moved.movedFrom ??= []).push(copy.folder);
      else {
        files.set(manifest.path, standIn(copy, manifest));
        folder.files.push(manifest.path);
      }
    }
  }

  private folderOf(file: string): string {
    let folder = this.folders.get(file);
    if (folder === undefined) this.folders.set(file, (folder = this.archive.copyOf(file).folder));
    return folder;
  }
}
