// Reads what `decide` needs from a copy and its original, and joins two states of a log.
import type { Format, Source } from "../../agents/agent";
import { recognise } from "../../agents/recognise";
import type { Json } from "../../agents/json";
import { type Bytes, disk, type Files, type HeldBytes, isCompressed, slice } from "../../agents/reading/bytes";
import { readLines } from "../../agents/reading/json-lines";
import { readStep, type Step } from "../../agents/reading/read-source";
import { Recorder } from "../../agents/recorder";
import type { Generation } from "../../store/copy";
import { type Chunk, isShortenedSide, type Manifest, sizeOf } from "../../store/manifest";
import { sha256 } from "../../store/sha256";
import { type FoundFile, ownStamp } from "../indexing/scan";
import { type Contents, decide, type Decision, difference, type RecordKey } from "./decide";
import { filesOfGeneration } from "./generation-files";
import { originalsFor } from "./originals";

const OPENING_STEP_BYTES = 16 * 1024;
const NEWLINE = Buffer.from("\n");

/** A file that cannot be opened may hold anything. One that cannot be parsed holds nothing. */
const isAccessFailure = (error: unknown) => (error as { code?: unknown }).code !== undefined;

/** JSON lines that are only appended to. A compressed one cannot be added to, so it counts as a document. */
export function isLog(format: Format, file: string): boolean {
  return "record" in format ? !isCompressed(file) : format.isAppendOnly?.(file) === true;
}

/** Whether a file begins with these chunks. `quickly` compares only the first and the last. */
export function beginsWith(bytes: Bytes, chunks: readonly Chunk[], quickly = false): boolean {
  let end = 0;
  return chunks.every(({ length, sha256: hash }, at) => {
    end += length;
    return (quickly && at > 0 && at < chunks.length - 1) || sha256(slice(bytes, end - length, length)) === hash;
  });
}

/** Reads as far as it takes to know whose a transcript is and where it ran. */
export function readOpening(format: Format, source: Source): Step {
  let step = readStep(format, source, undefined, OPENING_STEP_BYTES);
  for (let budget = OPENING_STEP_BYTES; !step.atEnd && step.meta.cwd === undefined; budget *= 2) {
    step = readStep(format, source, step.checkpoint, budget);
  }
  return step;
}

/** What is no record is passed over. */
function linesOf(bytes: Bytes): (RecordKey & { offset: number; length: number })[] {
  const lines: ReturnType<typeof linesOf> = [];
  const record = (value: Json, offset: number, length: number) => {
    const { uuid, id, timestamp, type } = value;
    const isKnown = (uuid ?? id ?? timestamp) !== undefined;
    const identity = isKnown ? sha256(JSON.stringify([type, timestamp, uuid ?? id])) : undefined;
    lines.push({ content: sha256(JSON.stringify(value)), identity, offset, length });
  };
  const ignore = () => undefined;
  readLines(bytes, { offset: 0, line: 1 }, { record, countLine: ignore, skipLine: ignore });
  return lines;
}

/** The id that a log's reader falls back on where no record gives one. */
function idFromPath(format: Format, source: Source): string | undefined {
  const out = new Recorder();
  if ("record" in format) format.start(source, out);
  return out.meta.sessionId;
}

function logContents(format: Format, source: Source): Contents {
  const { sessionId } = readOpening(format, source).meta;
  const records = source.files.withBytes(source.path, linesOf);
  return { sessionId: sessionId === idFromPath(format, source) ? undefined : sessionId, records };
}

/** A reply or a call fills in as its turn goes on, so only a prompt is known by its text too. */
function documentContents(format: Format, source: Source): Contents {
  try {
    const { meta, recorded } = readStep(format, source);
    const records = recorded.flatMap(({ event }) => {
      if (event.kind === "prompt") return { content: sha256(`${event.id} ${event.text}`) };
      return event.kind === "reply" || event.kind === "tool" ? { content: event.id } : [];
    });
    return { sessionId: meta.sessionId, records };
  } catch (error) {
    if (isAccessFailure(error)) throw error;
    return { records: [] };
  }
}

export function contentsOf(format: Format, source: Source): Contents {
  return isLog(format, source.path) ? logContents(format, source) : documentContents(format, source);
}

/** Whether the chunks are the original as it was at the manifest's stamp. */
const isExact = (manifest: Manifest) => !manifest.isJoined && !manifest.sides.some(isShortenedSide);

type Original = Pick<FoundFile, "path" | "stamp" | "size">;

/** Whether the original begins with all of its copy. */
function continues({ manifest, copy }: Generation, format: Format, file: Original): boolean {
  const isAppendedTo = isLog(format, file.path);
  // Some formats keep the conversation in side files.
  const hasLostSide = () => manifest.sides.some((side) => !side.isExcerpt && !disk.exists(side.path));
  if (!isAppendedTo && hasLostSide()) return false;
  if (isExact(manifest) && ownStamp(manifest.stamp) === ownStamp(file.stamp)) return true;
  const inodeOf = (stamp: string) => stamp.split(":", 1)[0];
  const isSameFile = isExact(manifest) && inodeOf(manifest.stamp) === inodeOf(file.stamp);
  const onlyGrew = isAppendedTo && isSameFile && sizeOf(manifest.chunks) < file.size;
  return originalsFor(copy).withStoredBytes(file.path, (bytes) => beginsWith(bytes, manifest.chunks, onlyGrew));
}

function isTranscript(file: string, files: Files): boolean {
  try {
    return recognise(file, files) !== undefined;
  } catch (error) {
    if (isAccessFailure(error)) throw error;
    return false;
  }
}

/** How an original stands to its copy. Nearly always it has only grown. Throws if it cannot be read. */
export function judge(generation: Generation, format: Format, file: Original): Decision | "append" {
  const { manifest } = generation;
  if (manifest.isJoined && ownStamp(manifest.stamp) === ownStamp(file.stamp)) return "keep";
  if (continues(generation, format, file)) return "append";
  const kept = filesOfGeneration(generation, file.path, "skip");
  // A stub is no transcript, whatever a reader still makes of its side files.
  const isSmallerDocument = !isLog(format, file.path) && file.size < sizeOf(manifest.chunks);
  if (isSmallerDocument && !isTranscript(file.path, disk) && isTranscript(file.path, kept)) return "keep";
  const { records } = contentsOf(format, { path: file.path, files: kept });
  const before = { sessionId: manifest.sessionId, records, isLog: isLog(format, file.path) };
  return decide(before, contentsOf(format, { path: file.path, files: originalsFor(generation.copy) }));
}

/** Whether the newer state of a transcript has each record of the older, if perhaps edited. */
export function holdsAll(format: Format, file: string, newer: Files, older: Files): boolean {
  const recordsIn = (files: Files) => contentsOf(format, { path: file, files }).records;
  const decision = decide({ records: recordsIn(older), isLog: isLog(format, file) }, { records: recordsIn(newer) });
  return decision === "replace" || decision === "supersede";
}

/** All the bytes of the older log, then each record that only the newer has, on a line of its own. */
export function joinLogs(older: HeldBytes, newer: Bytes): HeldBytes {
  const { added } = difference(linesOf(older), linesOf(newer));
  const lines = added.flatMap(({ offset, length }) => [slice(newer, offset, length), NEWLINE]);
  const endsItsLine = older.size === 0 || slice(older, older.size - 1, 1).equals(NEWLINE);
  const tail = Buffer.concat(endsItsLine ? lines : [NEWLINE, ...lines]);
  return {
    size: older.size + tail.length,
    stamp: older.stamp + sha256(tail),
    read(buffer, at, position) {
      const fromOlder = position < older.size ? older.read(buffer, at, position) : 0;
      const inTail = position + fromOlder - older.size;
      return inTail < 0 || inTail >= tail.length ? fromOlder : fromOlder + tail.copy(buffer, at + fromOlder, inTail);
    },
  };
}
