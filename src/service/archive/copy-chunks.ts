// Writes the chunks of a copy from its originals. The caller holds the archive's lock.
import type { Format } from "../../agents/agent";
import { disk, slice } from "../../agents/reading/bytes";
import { type Chunk, CHUNK_BYTES, type Copy, type KeptFile, type Manifest, sizeOf } from "../../store/copy";
import { syncFolder } from "../../store/replace-file";
import { sha256 } from "../../store/sha256";
import type { Span } from "./compare-records";
import { beginsWith, isCutShort } from "./copies";

/** Each append is a chunk of its own, until the end has this many small ones. Then they are joined. */
const MOST_SMALL_CHUNKS = 64;
const MOST_HELD_BYTES = 8 * CHUNK_BYTES;
const NEWLINE = Buffer.from("\n");

/** The original changed under the copying; the next run sees it. */
export class Moving extends Error {}

export function fromOriginal<T>(file: string, use: Parameters<typeof disk.withStoredBytes<T>>[1]): T {
  try {
    return disk.withStoredBytes(file, use);
  } catch (error) {
    throw new Moving(file, { cause: error });
  }
}

/** The chunks that stay as they are when a file grows. */
function toExtend(kept: readonly Chunk[]): Chunk[] {
  const whole = kept.findLastIndex(({ length }) => length === CHUNK_BYTES) + 1;
  return kept.slice(0, kept.length - whole >= MOST_SMALL_CHUNKS ? whole : undefined);
}

export async function append(copy: Copy, file: string, size: number, kept: readonly Chunk[]): Promise<Chunk[]> {
  const chunks = toExtend(kept);
  for (let at = sizeOf(chunks); at < size; at += CHUNK_BYTES) {
    const length = Math.min(CHUNK_BYTES, size - at);
    const data = fromOriginal(file, (bytes) => slice(bytes, at, length));
    if (data.length < length) throw new Moving(file);
    chunks.push(await copy.write(data));
  }
  return chunks;
}

async function keepSide(copy: Copy, file: string, before: KeptFile | undefined): Promise<KeptFile | undefined> {
  try {
    const [size, grew] = fromOriginal(file, (bytes) => [bytes.size, beginsWith(bytes, before?.chunks ?? [])] as const);
    const isIntact = !grew && before?.chunks.every((chunk) => copy.isSound(chunk));
    if (before && isIntact && fromOriginal(file, (bytes) => isCutShort(bytes, copy, before))) return before;
    return { path: file, chunks: await append(copy, file, size, (grew ? before?.chunks : undefined) ?? []) };
  } catch (error) {
    if (error instanceof Moving) return before;
    throw error;
  }
}

function sidesOf(file: string, format: Format) {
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
      const chunks = [await copy.write(Buffer.from(side.excerpt).subarray(-CHUNK_BYTES))];
      sides.set(side.path, { path: side.path, chunks, isExcerpt: true });
    }
  }
  return [...sides.values()];
}

/** Adds these records of the original to a copy, each on a line. */
export async function appendRecords(
  copy: Copy,
  file: string,
  before: KeptFile,
  records: readonly Span[],
): Promise<Chunk[]> {
  const chunks = toExtend(before.chunks);
  const [bytes, size] = [copy.bytes(before), sizeOf(before.chunks)];
  let held = [slice(bytes, sizeOf(chunks), size)];
  if (!slice(bytes, size - 1, 1).equals(NEWLINE)) held.push(NEWLINE);
  let heldBytes = 0;
  for (const [at, { offset, length }] of records.entries()) {
    held.push(
      fromOriginal(file, (original) => slice(original, offset, length)),
      NEWLINE,
    );
    heldBytes += length;
    if (heldBytes < MOST_HELD_BYTES && at < records.length - 1) continue;
    const data = Buffer.concat(held);
    for (let i = 0; i < data.length; i += CHUNK_BYTES) chunks.push(await copy.write(data.subarray(i, i + CHUNK_BYTES)));
    [held, heldBytes] = [[], 0];
  }
  return chunks;
}

/** Writes damaged chunks again from the same bytes of their originals. Returns the files that are still damaged. */
export async function mend(copy: Copy, manifest: Manifest): Promise<Set<KeptFile>> {
  const damaged = new Set<KeptFile>();
  for (const { file, chunk, start } of await copy.damage(manifest)) {
    let data: Buffer | undefined;
    try {
      data = disk.withStoredBytes(file.path, (bytes) => slice(bytes, start, chunk.length));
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
