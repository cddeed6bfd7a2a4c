import { createHash } from "node:crypto";
import type { SessionEvent } from "../../model/events";
import { unprefixed } from "../../model/paths";
import type { SourceMeta, SourceStats } from "../../model/source";
import type { Format, LogFormat, Source } from "../agent";
import { annotate } from "../calls/annotate";
import { isObject, parseJson } from "../json";
import { type Recorded, Recorder, type RecorderState, withTornLine } from "../recorder";
import { withShellAccesses } from "../shell";
import { type Bytes, disk, slice } from "./bytes";
import type { Cursor, Cutter } from "./json-lines";

/** Where a log's reader stopped. Plain data. */
export interface Checkpoint {
  cursor: Cursor;
  /** A hash of the first and last bytes read, to tell an append from a rewrite. */
  fingerprint: string;
  /** A compressed file has been read to its last byte, so only its side files can say anything new. */
  exhausted?: boolean;
  recorder: RecorderState;
  state: unknown;
}

export interface Step {
  /** The step goes on from the checkpoint given. Otherwise it replaces all that was read before. */
  continues: boolean;
  atEnd: boolean;
  bytesRead: number;
  checkpoint?: Checkpoint;
  meta: SourceMeta;
  stats: SourceStats;
  recorded: Recorded[];
}

/** Without `files`, it is read from the disk. */
type Wanted = Omit<Source, "files"> & Partial<Source>;

const FINGERPRINT_BYTES = 1024;

function fingerprint(bytes: Bytes, offset: number): string {
  if (bytes.version !== undefined) return bytes.version;
  const length = Math.min(offset, FINGERPRINT_BYTES);
  return createHash("sha1")
    .update(slice(bytes, 0, length))
    .update(slice(bytes, offset - length, length))
    .digest("base64");
}

/** What the reader found, with the accesses of shell commands. Calls that are still open stay as they are. */
function findings(out: Recorder, format?: LogFormat): Recorded[] {
  const all = [...out.recorded.values()];
  for (const { event } of all) if (event.kind === "tool") annotate(event);
  if (format?.listsShellAccesses) return all;
  all.forEach(({ event, spans, branch }, at) => {
    const call = event.kind === "tool" ? withShellAccesses(event) : event;
    if (call !== event) all[at] = { event: call, spans, branch };
  });
  return all;
}

/** A folder is shown, and an agent is started in it, by its usual name. */
function withPlainFolders(meta: SourceMeta): SourceMeta {
  for (const field of ["cwd", "resumeCwd", "gitRoot"] as const) {
    const folder = meta[field];
    if (folder) meta[field] = unprefixed(folder);
  }
  return meta;
}

/** A log that is rewritten while it is read would give a mix of both, with a checkpoint that fits the new one. */
function unlessRewritten<T>(bytes: Bytes, read: () => T): T {
  if (bytes.version !== undefined) return read();
  const before = fingerprint(bytes, bytes.size);
  const result = read();
  if (fingerprint(bytes, bytes.size) === before) return result;
  throw Object.assign(new Error("it changed while it was read"), { code: "EAGAIN" });
}

function readLog(
  format: LogFormat,
  source: Source,
  bytes: Bytes,
  from: Checkpoint | undefined,
  budget: number,
  cut?: Cutter,
): Step {
  const saved = from && from.fingerprint === fingerprint(bytes, from.cursor.offset) ? from : undefined;
  const out = new Recorder(saved?.recorder);
  const state = saved ? saved.state : format.start(source, out);
  const cursor = saved?.cursor ?? { offset: 0, line: 1 };
  const began = cursor.offset;
  const take = (record: Record<string, unknown>) => {
    format.record(record, state, out, source);
  };
  // A compressed file is read in one step, since each step would have to decompress it from its start.
  const isCompressed = bytes.version !== undefined;
  const { atEnd, torn } = saved?.exhausted
    ? { atEnd: true }
    : out.readLines(bytes, cursor, take, isCompressed ? Infinity : budget, cut);
  const exhausted = (isCompressed && !torn) || undefined;
  const meta = { ...out.meta };
  format.describe?.(source, meta, state);
  return {
    continues: saved !== undefined,
    atEnd,
    bytesRead: cursor.offset - began,
    checkpoint: { cursor, fingerprint: fingerprint(bytes, cursor.offset), exhausted, recorder: out.save(), state },
    meta: withPlainFolders(meta),
    stats: withTornLine(out.stats, torn),
    recorded: findings(out, format),
  };
}

/** Reads about `budget` bytes of a log, or all of any other source. It uses `from` up. Throws if the file is unreadable. */
export function readStep(format: Format, wanted: Wanted, from?: Checkpoint, budget = Infinity, cut?: Cutter): Step {
  const source = { ...wanted, files: wanted.files ?? disk };
  if ("record" in format)
    return source.files.withBytes(source.path, (bytes) =>
      unlessRewritten(bytes, () => readLog(format, source, bytes, from, budget, cut)),
    );
  const out = new Recorder();
  format.read(source, out);
  const { meta, stats } = out;
  return { continues: false, atEnd: true, bytesRead: 0, meta: withPlainFolders(meta), stats, recorded: findings(out) };
}

function foldSpans(format: LogFormat, source: Source, spans: readonly number[]): Recorded[] {
  const lengths = new Map<number, number>();
  for (let i = 0; i < spans.length; i += 2) lengths.set(spans[i] ?? 0, spans[i + 1] ?? 0);
  const out = new Recorder();
  const state = format.start(source, out);
  source.files.withBytes(source.path, (bytes) => {
    for (const [offset, length] of [...lengths].sort((a, b) => a[0] - b[0])) {
      const record = parseJson(slice(bytes, offset, length).toString());
      out.at(offset, length);
      if (isObject(record)) format.record(record, state, out, source);
    }
  });
  return findings(out, format);
}

/** The events that these records made, with their text; of a source that is read whole, all events. */
export function readBack(format: Format, wanted: Wanted, spans: readonly number[]): SessionEvent[] {
  const source = { ...wanted, files: wanted.files ?? disk };
  const recorded = "record" in format ? foldSpans(format, source, spans) : readStep(format, source).recorded;
  return recorded.flatMap(({ event }) => (event.kind === "usage" ? [] : event));
}
