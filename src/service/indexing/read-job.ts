import { completed, type Reader, readerNamed, versionOfFormat } from "../../agents/agents";
import { recognise } from "../../agents/recognise";
import { failureOf } from "../../agents/calls/failures";
import { parseJson } from "../../agents/json";
import type { Files } from "../../agents/reading/bytes";
import { type Checkpoint, readStep } from "../../agents/reading/read-source";
import { messageOf } from "../../model/errors";
import { indexedEvent, keyOf } from "../../model/indexed";
import { Redactions } from "../../store/redactions";
import type { KnownSource, SourceUpdate } from "../../store/source-change";
import { filesOf, transcriptOf } from "../archive/open-source";
import type { Origin } from "../origins/origin";
import type { FoundFile } from "./scan";

/** One step of reading one source. Jobs and results are plain data, so any thread can run them. */
export interface Job {
  /** Its redactions apply to all that is read. */
  store: string;
  origin: number;
  file: FoundFile;
  /** The transcript folders that hold it. */
  folders: readonly number[];
  /** Set for one session of a database. */
  part?: { part: string; stamp: string };
  known?: KnownSource;
}

export interface JobResult {
  update: SourceUpdate;
  bytesRead: number;
  /** Of a database: its sessions, each to be read by a job of its own if it has changed. */
  parts?: { part: string; stamp: string }[];
}

/** How the files of an origin are read. */
export interface Access extends Pick<Origin, "describe"> {
  open(file: FoundFile): Files;
}

/** Bounds the memory that a job takes, whatever the file's size. */
export const STEP_BYTES = 8 * 1024 * 1024;

/** Whether the file only grew since `known` was read. The reader then checks its bytes too. */
function onlyGrew(file: FoundFile, known: KnownSource): boolean {
  if (known.inode !== file.inode) return false;
  const isUnchanged = known.size === file.size && known.modifiedMs === file.modifiedMs;
  return isUnchanged || (file.inode !== undefined && known.size < file.size);
}

function read(job: Job, reader: Reader, files: Files, blank: SourceUpdate, { describe }: Access): JobResult {
  const { file, part, known } = job;
  const { agent, format } = reader;
  const update = { ...blank, agent: agent.id, format: format.name, formatVersion: format.version };
  if ("read" in format && format.parts && !part) {
    const parts = format.parts(file.path);
    const stats = { ...update.stats, unread: format.unreadIn?.(file.path) };
    return { update: { ...update, stats, parts: parts.map((one) => one.part) }, bytesRead: file.size, parts };
  }
  const isSameReader = known?.format === format.name && known.formatVersion === format.version;
  const saved = isSameReader && onlyGrew(file, known) ? known.checkpoint : undefined;
  // A checkpoint that was damaged in the index is none, so the file is read from its start.
  const from = parseJson(saved) as Checkpoint | undefined;
  const cut = "record" in format ? format.unindexed : undefined;
  const budget = describe ? Infinity : STEP_BYTES;
  const step = readStep(format, { path: transcriptOf(file.path), part: part?.part, files }, from, budget, cut);
  const { checkpoint, stats } = step;
  const meta = describe?.(file, step.meta, step.recorded) ?? step.meta;
  return {
    bytesRead: checkpoint ? Math.min(step.bytesRead, file.size) : part ? 0 : file.size,
    update: {
      ...update,
      agent: meta.agent ?? agent.id,
      mode: step.continues ? "append" : "replace",
      stamp: step.atEnd ? update.stamp : undefined,
      version: keyOf([update.version, format.version, checkpoint?.cursor.offset ?? 0].join()),
      readOffset: checkpoint?.cursor.offset,
      checkpoint: checkpoint && JSON.stringify(checkpoint),
      meta: completed(reader, meta),
      stats: file.size === 0 ? { ...stats, warnings: ["the file is empty"] } : stats,
      hasWork: step.recorded.some(({ event }) => event.kind === "prompt" || event.kind === "tool"),
      events: step.recorded.map(({ event, spans, branch }) => indexedEvent(event, spans, failureOf(event), branch)),
    },
  };
}

/** Never throws: a file that cannot be read gives an update that says why. By default it opens this machine's files. */
export function runJob(job: Job, access: Access = { open: filesOf }): JobResult {
  const { file, part, known } = job;
  const stamp = part?.stamp ?? file.stamp;
  const blank: SourceUpdate = {
    origin: job.origin,
    path: file.path,
    part: part?.part ?? "",
    folders: job.folders,
    stamp,
    version: keyOf(stamp),
    basedOn: known?.version,
    inode: file.inode,
    size: file.size,
    modifiedMs: file.modifiedMs,
    isCopy: file.copy !== undefined,
    address: file.address,
    format: file.format,
    formatVersion: versionOfFormat(file.format),
    hasWork: false,
    mode: "replace",
    meta: {},
    events: [],
    stats: { totalLines: 0, skippedLines: 0, warnings: [] },
  };
  const saying = (warning: string) => ({ ...blank, stats: { ...blank.stats, warnings: [warning] } });
  try {
    const files = access.open(file).through(new Redactions(job.store).redactor());
    const reader = readerNamed(file.format) ?? recognise(file.path, files);
    if (reader) return read(job, reader, files, blank, access);
    return {
      update: saying(file.size === 0 ? "the file is empty" : "not a transcript of a known agent"),
      bytesRead: 0,
    };
  } catch (error) {
    // A lock or a permission can be lifted without the file changing, so such a file is tried again next time.
    const passing = (error as { code?: unknown }).code !== undefined;
    const update = saying(`could not be read: ${messageOf(error)}`);
    const version = known?.version ?? blank.version;
    return { update: { ...update, mode: "keep", version, stamp: passing ? undefined : stamp }, bytesRead: 0 };
  }
}
