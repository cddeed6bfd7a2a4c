// Brings one transcript's copy up to date.
import fs from "node:fs";
import type { Format } from "../../agents/agent";
import { type Copy, type KeptFile, type Manifest, NewerCopyError, sizeOf } from "../../store/copy";
import type { SourceContent } from "../../store/sources";
import { type FoundFile, ownStamp, stampOf } from "../indexing/scan";
import { comparisonWith } from "./compare-records";
import { beginsWith } from "./copies";
import { append, appendRecords, fromOriginal, keepSides, mend, Moving } from "./copy-chunks";

const SHORTENED = ".shortened";
/** Often enough to mend a copy before its original is deleted. */
const CHECK_EVERY_MS = 7 * 24 * 60 * 60 * 1000;

export interface Original {
  file: FoundFile;
  folder: string;
  format: Format;
  content: SourceContent;
}

const isPoorer = (now: SourceContent, before: Manifest) =>
  now.events < before.events || (now.events === before.events && now.skippedLines > before.skippedLines);

/** The copy of a log that has lost records, with those that it has gained. Undefined if the log can replace it. */
async function joined(copy: Copy, original: Original, before: Manifest): Promise<Manifest | undefined> {
  const { file, content } = original;
  const { added, hasLost, hasLostEnd, isEdited } = fromOriginal(file.path, comparisonWith(copy.bytes(before)));
  // A joined copy would hold an edited record twice.
  if (isEdited) return isPoorer(content, before) ? keptBeside(copy, original, before) : undefined;
  const wasShortened = hasLostEnd || (hasLost && (before.isJoined ?? isPoorer(content, before)));
  if (!wasShortened) return undefined;
  const chunks = added.length > 0 ? await appendRecords(copy, file.path, before, added) : before.chunks;
  return { ...before, chunks, events: Math.max(before.events, content.events), isJoined: true };
}

/** What cannot be joined with its fuller copy is kept beside it, under a name that no agent reads. */
async function keptBeside(copy: Copy, { file, content }: Original, before: Manifest): Promise<Manifest> {
  const chunks = await append(copy, file.path, file.size, []);
  const side = { path: file.path + SHORTENED, sessionId: content.sessionId, chunks };
  return { ...before, sides: [...before.sides.filter(({ path }) => path !== side.path), side] };
}

/** A line ends where a damaged chunk was, so that only its own records are lost. */
async function withoutDamage(copy: Copy, before: Manifest): Promise<Manifest> {
  const gap = await copy.write(Buffer.from("\n"));
  return { ...before, chunks: before.chunks.map((chunk) => (copy.isSound(chunk) ? chunk : gap)) };
}

/** Whether its chunks are the original as it was at its stamp. */
const isExact = (kept: Manifest) => !kept.isJoined && !kept.sides.some(({ path }) => path === kept.path + SHORTENED);

/** Whether the original begins with all of its copy. */
function continues({ file, format }: Original, before: Manifest): boolean {
  if (isExact(before) && ownStamp(before.stamp) === ownStamp(file.stamp)) return true;
  const isSameFile = isExact(before) && before.stamp.split(":")[0] === file.stamp.split(":")[0];
  const onlyGrew = "record" in format && isSameFile && sizeOf(before.chunks) < file.size;
  return fromOriginal(file.path, (bytes) => beginsWith(bytes, before.chunks, onlyGrew));
}

async function update(copy: Copy, original: Original, isSuspect: boolean): Promise<boolean> {
  const { file, folder, format, content } = original;
  let [before, isUnreadable]: [Manifest | undefined, boolean] = [undefined, false];
  try {
    before = copy.manifest();
  } catch (error) {
    if (error instanceof NewerCopyError) return false;
    isUnreadable = true;
  }
  const isDoubtful = before !== undefined && (isSuspect || !copy.isComplete(before));
  if (before?.stamp === file.stamp && !isDoubtful) {
    if (Date.now() - copy.checkedMs() > CHECK_EVERY_MS) await mend(copy, before);
    return false;
  }
  const isLog = "record" in format;
  const hasGrown = before !== undefined && continues(original, before);
  const damaged = before && (isDoubtful || (isLog && !hasGrown)) ? await mend(copy, before) : new Set<KeptFile>();
  // A copy that is past mending is set aside, and made anew from what is left.
  const sound = before && !damaged.has(before) ? before : undefined;

  let fuller: Manifest | undefined;
  if (before && !hasGrown) {
    const canJoin = isLog && before.sessionId === content.sessionId && !/\.zst$/i.test(file.path);
    if (canJoin) fuller = await joined(copy, original, sound ?? (await withoutDamage(copy, before)));
    else if (sound && isPoorer(content, sound)) fuller = await keptBeside(copy, original, sound);
  }
  const isStillKept = (side: KeptFile) =>
    side.path === file.path + SHORTENED ? fuller !== undefined : !damaged.has(side) || !fs.existsSync(side.path);
  const manifest: Manifest = {
    ...(fuller ?? {
      ...content,
      chunks: await append(copy, file.path, file.size, hasGrown && sound ? sound.chunks : []),
    }),
    ...{ path: file.path, folder, stamp: file.stamp, modifiedMs: file.modifiedMs },
    sides: await keepSides(copy, file.path, format, (fuller ?? before)?.sides.filter(isStillKept) ?? []),
  };
  // What was judged must be what was copied. A log may have grown meanwhile.
  const now = fs.statSync(file.path, { throwIfNoEntry: false });
  const isAsJudged = now !== undefined && stampOf(now) === ownStamp(file.stamp);
  const mayGrow = isLog && (hasGrown || !before);
  if (!isAsJudged && !(mayGrow && fromOriginal(file.path, (bytes) => beginsWith(bytes, manifest.chunks, true)))) {
    throw new Moving(file.path);
  }
  const hasShrunk = (old: KeptFile) =>
    !old.isExcerpt && sizeOf(manifest.sides.find(({ path }) => path === old.path)?.chunks ?? []) < sizeOf(old.chunks);
  // A document is rewritten at every turn, so only some of its earlier states are worth keeping.
  const isRoutine = !isLog && sound?.sessionId === content.sessionId && isExact(sound);
  const isReplaced = !hasGrown && !fuller && !isRoutine;
  const losesSome = before !== undefined && (isReplaced || !sound || before.sides.some(hasShrunk));
  copy.commit(manifest, isUnreadable || losesSome);
  return true;
}

/** Whether it wrote; undefined if the original must be tried again. The caller holds the archive's lock. */
export async function keepCopy(copy: Copy, original: Original, isSuspect: boolean): Promise<boolean | undefined> {
  try {
    return await update(copy, original, isSuspect);
  } catch (error) {
    if (error instanceof Moving) return undefined;
    throw error;
  }
}
