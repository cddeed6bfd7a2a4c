// Writes the chunks of a copy from its originals. The caller holds the archive's lock.
import type { Format } from "../../agents/agent";
import { type Bytes, slice } from "../../agents/reading/bytes";
import { CHUNK_BYTES, type ChunkFolder } from "../../store/chunk-folder";
import type { Copy } from "../../store/copy";
import { type Chunk, type KeptFile, type Manifest, sizeOf } from "../../store/manifest";
import { syncFolder } from "../../store/replace-file";
import { sha256 } from "../../store/sha256";
import { beginsWith } from "./compare";
import { originalsFor } from "./originals";

/** Each append is a chunk of its own, until the end has this many small ones. Then they are joined. */
const MOST_SMALL_CHUNKS = 64;

/** The original changed or went while it was copied. The next look hands it over again. */
export class OriginalChanged extends Error {}

/** Tells trouble with an original, which costs only its own copy this time, from trouble with the store. */
export function readingOriginal<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new OriginalChanged(file, { cause: error });
  }
}

export function fromOriginal<T>(copy: Copy, file: string, use: (bytes: Bytes) => T): T {
  const originals = originalsFor(copy);
  return readingOriginal(file, () => originals.withStoredBytes(file, use));
}

/** The first `size` bytes of a file. It is open only during a read, so that its agent can always delete it. */
export function originalBytes(copy: Copy, file: string, size: number): Bytes {
  return {
    size,
    read: (buffer, at, position) => fromOriginal(copy, file, (bytes) => bytes.read(buffer, at, position)),
  };
}

/** The chunks of these bytes, which begin with those that are `kept`. */
export async function writeChunks(copy: ChunkFolder, bytes: Bytes, kept: readonly Chunk[]): Promise<Chunk[]> {
  const fullChunks = kept.findLastIndex(({ length }) => length === CHUNK_BYTES) + 1;
  const chunks = kept.slice(0, kept.length - fullChunks >= MOST_SMALL_CHUNKS ? fullChunks : undefined);
  for (let at = sizeOf(chunks); at < bytes.size; at += CHUNK_BYTES) {
    const data = slice(bytes, at, CHUNK_BYTES);
    if (data.length < Math.min(CHUNK_BYTES, bytes.size - at)) throw new OriginalChanged();
    chunks.push(await copy.write(data));
  }
  return chunks;
}

/** Whether a file is only the beginning of what was kept, and that is sound. */
function isCutShort(bytes: Bytes, copy: Copy, { chunks }: KeptFile): boolean {
  if (!chunks.every((chunk) => copy.isSound(chunk))) return false;
  let start = 0;
  for (const chunk of chunks) {
    const part = slice(bytes, start, chunk.length);
    if (part.length < chunk.length) return part.equals(copy.read(chunk).subarray(0, part.length));
    if (sha256(part) !== chunk.sha256) return false;
    start += chunk.length;
  }
  return false;
}

async function keepSide(copy: Copy, file: string, before: KeptFile | undefined): Promise<KeptFile | undefined> {
  try {
    const kept = before?.chunks ?? [];
    const { size, hasGrown } = fromOriginal(copy, file, (bytes) => ({
      size: bytes.size,
      hasGrown: beginsWith(bytes, kept),
    }));
    if (before && hasGrown && size === sizeOf(kept)) return before;
    if (before && !hasGrown && fromOriginal(copy, file, (bytes) => isCutShort(bytes, copy, before))) return before;
    return { path: file, chunks: await writeChunks(copy, originalBytes(copy, file, size), hasGrown ? kept : []) };
  } catch (error) {
    if (error instanceof OriginalChanged) return before;
    throw error;
  }
}

export function sidesOf(file: string, format: Format) {
  try {
    return format.keptWith?.(file) ?? format.sideFiles?.(file) ?? [];
  } catch {
    // A folder of side files that cannot be listed must not cost the transcript its copy.
    return [];
  }
}

/** A side file that has gone keeps its copy. */
export async function keepSides(
  copy: Copy,
  file: string,
  format: Format,
  before: readonly KeptFile[],
): Promise<KeptFile[]> {
  const sides = new Map(before.map((side) => [side.path, side]));
  for (const side of sidesOf(file, format)) {
    if (typeof side === "string") {
      const kept = await keepSide(copy, side, sides.get(side));
      if (kept) sides.set(side, kept);
    } else if (side.excerpt) {
      const excerpt = Buffer.from(side.excerpt);
      copy.redactions.redactor()?.apply(excerpt);
      const chunks = [await copy.write(excerpt.subarray(-CHUNK_BYTES))];
      sides.set(side.path, { path: side.path, chunks, isExcerpt: true });
    }
  }
  return [...sides.values()];
}

/** Writes damaged chunks again from the same bytes of their originals. Returns the files that are still damaged. */
export async function mend(copy: Copy, manifest: Manifest): Promise<Set<KeptFile>> {
  const damaged = new Set<KeptFile>();
  for (const { file, chunk, start } of await copy.damage(manifest)) {
    let data: Buffer | undefined;
    try {
      data = originalsFor(copy).withStoredBytes(file.path, (bytes) => slice(bytes, start, chunk.length));
    } catch {
      // The original is gone.
    }
    if (data && sha256(data) === chunk.sha256) {
      await copy.write(data);
      syncFolder(copy.folder);
    } else damaged.add(file);
  }
  copy.markChecked();
  return damaged;
}

/** A line ends where a damaged chunk was, so that only its own records are lost. */
export async function withoutDamage(copy: Copy, { chunks }: KeptFile): Promise<Chunk[]> {
  const gap = await copy.write(Buffer.from("\n"));
  return chunks.map((chunk) => (copy.isSound(chunk) ? chunk : gap));
}
