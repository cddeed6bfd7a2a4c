// Brings one transcript's copy up to date.
import fs from "node:fs";
import type { Format } from "../agents/agent";
import { slice, withStoredBytes } from "../agents/bytes";
import {
  type Chunk,
  CHUNK_BYTES,
  type Copy,
  type KeptFile,
  type Manifest,
  NewerCopyError,
  sizeOf,
} from "../store/copy";
import type { SourceContent } from "../store/sources";
import { beginsWith, isCutShort } from "./copies";
import { type FoundFile, ownStamp, stampOf } from "./scan";

/** Each append is a chunk of its own, until the end has this many small ones. Then they are joined. */
const MOST_SMALL_CHUNKS = 64;

/** The original changed under the copying; the next run sees it. */
class Moving extends Error {}

function fromOriginal<T>(file: string, use: Parameters<typeof withStoredBytes<T>>[1]): T {
  try {
    return withStoredBytes(file, use);
  } catch (error) {
    throw new Moving(file, { cause: error });
  }
}

async function append(copy: Copy, file: string, size: number, kept: readonly Chunk[]): Promise<Chunk[]> {
  const whole = kept.findLastIndex(({ length }) => length === CHUNK_BYTES) + 1;
  const chunks = kept.slice(0, kept.length - whole >= MOST_SMALL_CHUNKS ? whole : undefined);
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
async function keepSides(copy: Copy, file: string, format: Format, before: readonly KeptFile[]): Promise<KeptFile[]> {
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

export interface Original {
  file: FoundFile;
  folder: string;
  format: Format;
  content: SourceContent;
}

const isPoorer = (now: SourceContent, before: Manifest) =>
  now.events < before.events || (now.events === before.events && now.skippedLines > before.skippedLines);

async function update(copy: Copy, { file, folder, format, content }: Original): Promise<boolean> {
  let [before, isDamaged]: [Manifest | undefined, boolean] = [undefined, false];
  try {
    before = copy.manifest();
  } catch (error) {
    if (error instanceof NewerCopyError) return false;
    isDamaged = true;
  }
  const isComplete = before !== undefined && copy.isComplete(before);
  if (before?.stamp === file.stamp && isComplete) return false;
  const isLog = "record" in format;
  const chunks = before?.chunks ?? [];
  const onlyGrew = isLog && before?.stamp.split(":")[0] === file.stamp.split(":")[0] && sizeOf(chunks) < file.size;
  const isSame = before !== undefined && ownStamp(before.stamp) === ownStamp(file.stamp);
  const continues = isSame || fromOriginal(file.path, (bytes) => beginsWith(bytes, chunks, onlyGrew));
  if (before && !continues && isPoorer(content, before)) return false;

  const manifest: Manifest = {
    ...{ path: file.path, folder, stamp: file.stamp, modifiedMs: file.modifiedMs, ...content },
    chunks: await append(copy, file.path, file.size, continues && isComplete ? chunks : []),
    sides: await keepSides(copy, file.path, format, before?.sides.filter((side) => copy.holds(side)) ?? []),
  };
  // What was judged must be what was copied. A log may have grown meanwhile.
  const now = fs.statSync(file.path, { throwIfNoEntry: false });
  const isAsJudged = now !== undefined && stampOf(now) === ownStamp(file.stamp);
  if (!isAsJudged && !(isLog && continues && fromOriginal(file.path, (b) => beginsWith(b, manifest.chunks, true)))) {
    throw new Moving(file.path);
  }
  const hasShrunk = (old: KeptFile) =>
    !old.isExcerpt && manifest.sides.some((side) => side.path === old.path && sizeOf(side.chunks) < sizeOf(old.chunks));
  const losesSide = before?.sides.some(hasShrunk) ?? false;
  copy.commit(manifest, isDamaged || losesSide || (!continues && (isLog || before?.sessionId !== content.sessionId)));
  return true;
}

/** Whether it wrote; undefined if the original must be tried again. The caller holds the archive's lock. */
export async function keepCopy(copy: Copy, original: Original): Promise<boolean | undefined> {
  try {
    return await update(copy, original);
  } catch (error) {
    if (error instanceof Moving) return undefined;
    throw error;
  }
}
