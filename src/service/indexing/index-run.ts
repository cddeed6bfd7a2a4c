import type { IndexProgress } from "../../model/answers";
import { sumOf } from "../../model/collections";
import type { IndexStore } from "../../store/index-store";
import type { SourceUpdate } from "../../store/source-change";
import type { Sources, Stamps } from "../../store/sources";
import { type Access, type Job, type JobResult, STEP_BYTES } from "./read-job";
import { openReadPool } from "./read-pool";
import type { FoundFile } from "./scan";

/** Enough to keep the readers busy while a batch is written. */
const IN_FLIGHT = { bytes: 32 * 1024 * 1024, jobs: 256 };
/** A commit has a fixed cost, so steps are written together. The first goes alone, to show rows at once. */
const BATCH = { bytes: 16 * 1024 * 1024, leastBytes: 2 * 1024 * 1024, ms: 250 };

export interface RunListener {
  /** After each batch. */
  wrote(progress: IndexProgress): void;
  beforeWrite(): Promise<void>;
  stopped(): boolean;
}

/** Where the files to read come from. */
export interface Holdings {
  origin: number;
  /** Its transcript folders, each with the paths that it holds. */
  folders: readonly { id: number; files: readonly string[] }[];
  /** Absent for this machine. */
  access?: Access;
}

function bytesLeft({ file, known }: Job): number {
  const offset = known?.readOffset ?? 0;
  return offset <= file.size ? file.size - offset : file.size;
}

/** Whether another look or process has read the file since it was listed, in that state or a later one. */
function isOvertaken({ file, known }: Job, stampWhenListed: string | null | undefined): boolean {
  if (known?.stamp === undefined || known.stamp === stampWhenListed) return false;
  return known.stamp === file.stamp || (stampWhenListed !== undefined && known.modifiedMs > file.modifiedMs);
}

function jobsFor(sources: Sources, { origin, folders }: Holdings, files: readonly FoundFile[]): Omit<Job, "store">[] {
  const foldersOf = new Map(files.map(({ path }) => [path, new Array<number>()]));
  for (const folder of folders) for (const path of folder.files) foldersOf.get(path)?.push(folder.id);
  return files.map((file) => ({
    origin,
    file,
    folders: foldersOf.get(file.path) ?? [],
    known: sources.known(origin, file.path),
  }));
}

/** A database whose changed sessions are being read. */
interface OpenDatabase {
  update: SourceUpdate;
  partsLeft: number;
  /** What one session is taken to weigh. */
  partBytes: number;
}

/** Reads changed files into the index, step by step. */
export class IndexRun {
  readonly progress: IndexProgress;
  /** Files whose steps were dropped because another process was there first. */
  readonly contested = new Set<string>();
  private readonly sources: Sources;
  private readonly waiting: Job[];
  private batch: SourceUpdate[] = [];
  private batchBytes = 0;
  private writtenAt = 0;
  /** A database's own row is written after its parts, so that it does not count as read before they are. */
  private readonly databases = new Map<string, OpenDatabase>();
  private finishedDatabases: OpenDatabase[] = [];

  /** `files` are read in the order given. `stamps` are what the index held of them when they were listed. */
  constructor(
    { sources, store }: Pick<IndexStore, "sources" | "store">,
    private readonly holdings: Holdings,
    files: readonly FoundFile[],
    stamps: Stamps,
    private readonly listener: RunListener,
  ) {
    this.sources = sources;
    const jobs = jobsFor(sources, holdings, files)
      .map((job) => ({ ...job, store }))
      .filter((job) => !isOvertaken(job, stamps.get(job.file.path)));
    this.waiting = jobs.reverse();
    this.progress = { doneFiles: 0, totalFiles: jobs.length, doneBytes: 0, totalBytes: sumOf(jobs, bytesLeft) };
  }

  async run(): Promise<void> {
    const pool = openReadPool(this.progress, this.holdings.access);
    const running: { job: Job; bytes: number; result: Promise<JobResult> }[] = [];
    const hasRoom = () => running.length < IN_FLIGHT.jobs && sumOf(running, ({ bytes }) => bytes) < IN_FLIGHT.bytes;
    const fill = () => {
      for (let job; hasRoom() && (job = this.waiting.pop());) {
        const result = pool.run(job);
        // A failure is met when its turn comes; until then it must not count as unhandled.
        result.catch(() => undefined);
        running.push({ job, bytes: Math.min(this.weightOf(job), STEP_BYTES), result });
      }
    };
    try {
      fill();
      for (let next; (next = running.shift());) {
        const result = await next.result;
        if (this.listener.stopped()) return;
        this.take(next.job, result);
        fill();
        if (this.isDue() || running.length === 0) await this.write();
      }
    } finally {
      await pool.close();
    }
  }

  /** Batches shrink towards the end, since the readers have nothing to do while the last is written. */
  private isDue(): boolean {
    const left = this.progress.totalBytes - this.progress.doneBytes;
    const bytes = Math.min(BATCH.bytes, Math.max(BATCH.leastBytes, left));
    return this.batchBytes >= bytes || performance.now() - this.writtenAt >= BATCH.ms;
  }

  private weightOf(job: Job): number {
    return this.databases.get(job.file.path)?.partBytes ?? bytesLeft(job);
  }

  private take(job: Job, { update, bytesRead, parts }: JobResult): void {
    const { file } = job;
    if (parts) {
      this.openDatabase(job, update, parts);
      return;
    }
    const database = this.databases.get(file.path);
    this.batch.push(update);
    this.batchBytes += database?.partBytes ?? bytesRead;
    this.progress.doneBytes += database?.partBytes ?? bytesRead;
    if (database) {
      if (update.stamp === undefined) database.update.stamp = undefined;
      if (--database.partsLeft === 0) this.finishDatabase(database);
    } else if (update.stamp === undefined && update.mode !== "keep" && !this.contested.has(file.path)) {
      const { origin, path, part, version, inode, size, modifiedMs, readOffset, format, formatVersion, checkpoint } =
        update;
      const known = {
        origin,
        path,
        part,
        version,
        inode,
        size,
        modifiedMs,
        readOffset,
        format,
        formatVersion,
        checkpoint,
      };
      this.waiting.push({ ...job, file: { ...file, format }, known });
    } else this.progress.doneFiles++;
  }

  private openDatabase(
    { store, origin, file, folders }: Job,
    update: SourceUpdate,
    parts: NonNullable<JobResult["parts"]>,
  ): void {
    const known = new Map(this.sources.partsOf(origin, file.path).map((source) => [source.part, source]));
    const changed = parts.filter(({ part, stamp }) => known.get(part)?.stamp !== stamp);
    const recognised = { ...file, format: update.format };
    for (const one of changed.reverse())
      this.waiting.push({ store, origin, file: recognised, folders, part: one, known: known.get(one.part) });
    const database = {
      update,
      partsLeft: changed.length,
      partBytes: Math.ceil(file.size / Math.max(1, parts.length)),
    };
    this.databases.set(file.path, database);
    if (changed.length === 0) this.finishDatabase(database);
  }

  private finishDatabase(database: OpenDatabase): void {
    this.finishedDatabases.push(database);
    this.progress.doneFiles++;
  }

  private apply(updates: SourceUpdate[]): void {
    if (updates.length > 0) for (const { path } of this.sources.apply(updates)) this.contested.add(path);
  }

  private async write(): Promise<void> {
    await this.listener.beforeWrite();
    const { batch, finishedDatabases } = this;
    this.batch = [];
    this.batchBytes = 0;
    this.finishedDatabases = [];
    this.apply(batch);
    // The process that won one of its parts may have read an older state of it.
    for (const { update } of finishedDatabases) if (this.contested.has(update.path)) update.stamp = undefined;
    this.apply(finishedDatabases.map(({ update }) => update));
    this.writtenAt = performance.now();
    const doneBytes = Math.min(this.progress.doneBytes, this.progress.totalBytes);
    this.listener.wrote({ ...this.progress, doneBytes });
    // Results that are ready would otherwise keep questions waiting.
    await new Promise(setImmediate);
  }
}
