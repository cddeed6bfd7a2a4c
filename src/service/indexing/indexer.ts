import type { IndexCounts, IndexProgress } from "../../model/answers";
import { baseName, pathBelow } from "../../model/paths";
import type { IndexStore } from "../../store/index-store";
import { StandIns } from "../archive/copies";
import { IndexRun } from "./index-run";
import { folderId, type FoundFile, type Scan, scanFolders, type TranscriptFolder, whereItWas } from "./scan";

export type ReadCounts = Omit<IndexCounts, "sessions">;

interface IndexerOptions {
  folders: readonly TranscriptFolder[];
  /** Those of the named folders whose sessions are in every scope. */
  scopedFolders: readonly string[];
  workspace: readonly string[];
  onProgress?: (progress: IndexProgress) => void;
  /** Answers may have changed. */
  onChange: () => void;
  beforeWrite: () => Promise<void>;
}

/** Another process that wins a file reads it too, so a few rounds are enough to see it whole. */
const MOST_ROUNDS = 20;

const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The workspace's newest sessions first. Most agents put the project's name in the path, which is hint enough. */
function inReadingOrder(files: FoundFile[], workspace: readonly string[]): FoundFile[] {
  const names = workspace.map((folder) => lettersOf(baseName(folder))).filter(Boolean);
  const near = new Set(files.filter(({ path }) => names.some((name) => lettersOf(path).includes(name))));
  return files.sort((a, b) => Number(near.has(b)) - Number(near.has(a)) || b.modifiedMs - a.modifiedMs);
}

/** Keeps the index in step with the transcript folders. */
export class Indexer {
  readonly standIns: StandIns;
  private latest?: Scan;
  private running?: Promise<ReadCounts>;
  private queued?: Promise<ReadCounts>;
  private closed = false;

  constructor(
    private readonly index: IndexStore,
    private readonly options: IndexerOptions,
  ) {
    this.standIns = new StandIns(index.archive);
  }

  /** What the folders held when they were last looked at. */
  get scan(): Scan {
    return (this.latest ??= this.look());
  }

  /** For `sourceFolders`: the transcript folders that this process answers from, and those that are in every scope. */
  get folderIds(): { all: number[]; scoped: number[] } {
    const scoped = this.options.scopedFolders.map((folder) => folderId({ path: whereItWas(folder) }));
    return { all: this.scan.folders.map(folderId), scoped };
  }

  /** Looks at exactly these files or folders. */
  refresh(_paths: readonly string[]): Promise<ReadCounts> {
    return this.reconcile();
  }

  /** Looks at the folders whose time has changed, and at the transcripts that were written lately. */
  catchUp(): Promise<ReadCounts> {
    return this.reconcile();
  }

  /** Looks at these sessions' files, side files and own folders. */
  refreshSessions(_rows: readonly number[]): Promise<ReadCounts> {
    return this.reconcile();
  }

  /** Looks at everything. Calls coalesce: one run at a time, and at most one more owed. */
  reconcile(): Promise<ReadCounts> {
    if (!this.running) return (this.running = this.run().finally(() => (this.running = undefined)));
    const again = () => {
      this.queued = undefined;
      return this.reconcile();
    };
    return (this.queued ??= this.running.then(again, again));
  }

  /** Stops after the step in hand. What has been written stays. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.allSettled([this.running, this.queued]);
  }

  private look(): Scan {
    let formats: Map<string, string | undefined> | undefined;
    const scan = scanFolders(this.options.folders, (file) => (formats ??= this.index.sources.formats()).get(file));
    return this.standIns.addTo(scan, () => this.index.sources.stamps());
  }

  private async run(): Promise<ReadCounts> {
    if (this.closed) return { files: 0, filesRead: 0, bytesRead: 0, filesRemoved: 0 };
    const before = this.latest;
    const scan = (this.latest = this.look());
    let stamps = this.index.sources.stamps();
    const gone = [...stamps.keys()].filter((path) => this.isGone(path, scan));
    if (gone.length > 0) this.index.sources.remove(gone);
    const sameFiles =
      before?.files.size === scan.files.size && [...scan.files.keys()].every((f) => before.files.has(f));
    if (gone.length > 0 || (before && !sameFiles)) this.options.onChange();

    const foldersOf = new Map<string, number[]>();
    for (const folder of scan.folders) {
      const id = folderId(folder);
      this.index.sources.link(id, folder.files);
      for (const file of folder.files) foldersOf.set(file, [...(foldersOf.get(file) ?? []), id]);
    }

    const isStale = ({ path, stamp }: FoundFile) => stamps.get(path) !== stamp;
    let stale = [...scan.files.values()].filter(isStale);
    const counts = { files: scan.files.size, filesRead: stale.length, bytesRead: 0, filesRemoved: gone.length };
    for (let round = 0; stale.length > 0 && round < MOST_ROUNDS; round++) {
      const { progress, contested } = await this.read(stale, foldersOf);
      counts.bytesRead += progress.doneBytes;
      if (contested.size === 0) break;
      stamps = this.index.sources.stamps();
      stale = stale.filter((file) => contested.has(file.path) && isStale(file));
    }
    // Another process may have been the first to read a file, for a folder of its own.
    if (counts.filesRead > 0)
      for (const folder of scan.folders) this.index.sources.link(folderId(folder), folder.files);
    return counts;
  }

  private async read(files: FoundFile[], foldersOf: Map<string, number[]>): Promise<IndexRun> {
    const { workspace, onProgress, onChange, beforeWrite } = this.options;
    const run = new IndexRun(
      this.index.sources,
      inReadingOrder(files, workspace),
      (file) => foldersOf.get(file) ?? [],
      {
        beforeWrite,
        stopped: () => this.closed,
        wrote(progress, changed) {
          if (changed) onChange();
          onProgress?.(progress);
        },
      },
    );
    onProgress?.({ ...run.progress });
    await run.run();
    return run;
  }

  /** Only in folders that this process looks at: another may have been given others. */
  private isGone(path: string, { files, folders, unreadable }: Scan): boolean {
    const holds = (folder: { path: string }) => pathBelow(folder.path, path) !== undefined;
    return !files.has(path) && folders.some(holds) && !unreadable.some(holds);
  }
}
