import { setImmediate } from "node:timers/promises";
import { READERS, versionOfFormat } from "../../agents/agents";
import type { IndexCounts, IndexProgress } from "../../model/answers";
import type { Change } from "../../model/change";
import { baseName, pathBelow } from "../../model/paths";
import { Throttler } from "../../model/throttler";
import type { IndexStore } from "../../store/index-store";
import type { Unreadable } from "../../store/listed-folders";
import { folderIdOf } from "../../store/origins";
import { LOCAL_ORIGIN } from "../../store/source-tables";
import type { Stamps } from "../../store/sources";
import type { Carriers } from "../origins/carriers";
import type { Carrier, OriginListing } from "../origins/origin";
import { ThisMachine } from "../origins/this-machine";
import { CarrierLook } from "./carrier-look";
import { type Holdings, IndexRun } from "./index-run";
import { PartialLook } from "./partial-look";
import type { FoundFile, Scan, TranscriptFolder } from "./scan";

export type ReadCounts = Omit<IndexCounts, "sessions">;

interface IndexerOptions {
  folders: readonly TranscriptFolder[];
  /** Those of the named folders whose sessions are in every scope. */
  scopedFolders: readonly string[];
  /** What holds the origins beside this machine. */
  carriers?: Carriers;
  workspace: readonly string[];
  onProgress?: (progress: IndexProgress) => void;
  /** Answers may have changed, by a write of this process or of another. */
  onChange: (change: Change) => void;
  /** The files of this machine that a look saw, once they have been read: all of them after the whole walk. */
  onFound: (scan: Scan) => void;
  /** Awaited before each write that no question is waiting for. */
  beforeWrite: () => Promise<void>;
}

type Check = (look: PartialLook) => void;

/** Another process that wins a file reads it too, so a few rounds are enough to see it whole. */
const MOST_ROUNDS = 20;
/** How many files or folders are compared with the index before questions get a turn. */
const COMPARED_AT_ONCE = 1000;

const noCounts = (): ReadCounts => ({ files: 0, filesRead: 0, bytesRead: 0, filesRemoved: 0 });
const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The workspace's newest sessions first. Most agents put the project's name in the path, which is hint enough. */
function inReadingOrder(files: FoundFile[], workspace: readonly string[]): FoundFile[] {
  const names = workspace.map((folder) => lettersOf(baseName(folder))).filter(Boolean);
  const near = new Set(files.filter(({ path }) => names.some((name) => lettersOf(path).includes(name))));
  return files.sort((a, b) => Number(near.has(b)) - Number(near.has(a)) || b.modifiedMs - a.modifiedMs);
}

async function inSlices<T>(items: readonly T[], work: (slice: T[]) => void): Promise<void> {
  for (let at = 0; at < items.length; at += COMPARED_AT_ONCE) {
    if (at > 0) await setImmediate();
    work(items.slice(at, at + COMPARED_AT_ONCE));
  }
}

/**
 * Keeps the index in step with the origins. `reconcile` looks at everything. The other ways look at a part of this
 * machine, also while it runs, and fall back on it when they meet what they cannot settle.
 */
export class Indexer {
  readonly machine: ThisMachine;
  private readonly walks = new Throttler(() => this.walk());
  private readonly partialLooks = new Throttler(() => this.lookAtParts(this.owedChecks.splice(0)));
  private readonly owedChecks: Check[] = [];
  private carrierLooks: Promise<unknown> = Promise.resolve();
  private waitingQuestions = 0;
  /** The state that `onChange` has told of. */
  private announced?: { revision: number; folders: string };
  /** Of the index, when its sources were last compared with the readers' versions. */
  private checkedGeneration?: number;
  private closed = false;

  constructor(
    private readonly index: IndexStore,
    private readonly options: IndexerOptions,
  ) {
    this.machine = new ThisMachine(index, options.folders);
  }

  /** For `sourceFolders`: the transcript folders that this process answers from, and those that are in every scope. */
  get folderIds(): { all: number[]; scoped: number[] } {
    const { folders, scopedFolders, carriers } = this.options;
    const { roots } = this.machine;
    const isScoped = (folder?: TranscriptFolder) => folder && !folder.agent && scopedFolders.includes(folder.path);
    return {
      all: [...roots.map(({ id }) => id), ...(carriers?.kinds.map(folderIdOf) ?? [])],
      scoped: roots.filter((_, at) => isScoped(folders[at])).map(({ id }) => id),
    };
  }

  /** Differs once any process has written the index, or this one sees other folders. */
  state(): string {
    return [this.index.sources.journal.revision(), ...this.folderIds.all].join();
  }

  /** What was there but could not be looked at. */
  unreadable(): Unreadable[] {
    const { origins } = this.index;
    const elsewhere = origins.carriers().flatMap((carrier) => [carrier, ...origins.of(carrier)]);
    return [...this.machine.listedFolders.unreadable(), ...elsewhere.flatMap(({ unreadable }) => unreadable)];
  }

  /** Looks at everything. */
  reconcile(): Promise<ReadCounts> {
    return this.walks.now();
  }

  /** Looks at exactly these files or folders, given by their real paths. */
  refresh(paths: readonly string[]): Promise<ReadCounts> {
    return this.lookAt((look) => {
      for (const path of paths) look.checkPath(path);
    });
  }

  /** For a question: looks at the folders whose time has changed, databases, what was written lately, and these sessions. */
  catchUp(sessions: readonly number[] = []): Promise<ReadCounts> {
    return this.lookForQuestion((look) => {
      look.checkAllThatIsLikely();
      look.checkSessions(sessions);
    });
  }

  /** For a question: looks at these sessions' files, side files and own folders. */
  refreshSessions(rows: readonly number[]): Promise<ReadCounts> {
    return this.lookForQuestion((look) => look.checkSessions(rows));
  }

  /** Looks at the sync folder, and at the clones that hold the workspace or these folders. `isForced` heeds no stamp. */
  refreshCarriers(folders: readonly string[] = [], isForced = false): Promise<ReadCounts> {
    const carriers = this.options.carriers?.about([...folders, ...this.options.workspace]) ?? [];
    return this.lookAtCarriers(noCounts(), async (look) => {
      for (const carrier of carriers) await look.at(carrier, isForced ? "all" : "changes");
    });
  }

  /** Reads what has changed among the files that `check` looks at. */
  async lookAt(check: Check): Promise<ReadCounts> {
    this.owedChecks.push(check);
    return (await this.partialLooks.now()) ?? this.reconcile();
  }

  /** Tells `onChange` what any process has written since it was last told. Every look does so by itself. */
  announce(): void {
    const before = this.announced;
    const { journal } = this.index.sources;
    const { revision, change } = before ? journal.since(before.revision) : { revision: journal.revision() };
    const folders = this.folderIds.all.join();
    this.announced = { revision, folders };
    if (before && before.folders !== folders) this.options.onChange("everything");
    else if (change) this.options.onChange(change);
  }

  /** Stops after the step in hand. What has been written stays. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.walks.settled(), this.partialLooks.settled(), this.carrierLooks]);
  }

  private beginLook(): void {
    const { generation, sources } = this.index;
    if (this.checkedGeneration !== generation) {
      const formats = [...READERS.map(({ format }) => format.name), undefined];
      sources.doubtOlderReadings(formats.map((name) => [name ?? null, versionOfFormat(name)]));
      this.checkedGeneration = generation;
    }
    this.announce();
  }

  private isClosed(): boolean {
    return this.closed;
  }

  private async lookForQuestion(check: Check): Promise<ReadCounts> {
    this.waitingQuestions++;
    try {
      return await this.lookAt(check);
    } finally {
      this.waitingQuestions--;
    }
  }

  private async walk(): Promise<ReadCounts> {
    const counts = noCounts();
    if (this.isClosed()) return counts;
    this.beginLook();
    const { generation } = this.index;
    // Files that were skipped or read for one generation of the index are missing from the next.
    const isCutShort = () => this.isClosed() || this.index.generation !== generation;
    // Taken before the listing, so that a file that is added to the index meanwhile is not taken to be gone.
    const stamps = this.index.sources.stamps(LOCAL_ORIGIN, this.folderIds.all);
    const scan = await this.machine.list();
    await this.mirror(scan, stamps, counts);
    if (isCutShort()) return counts;
    this.dropLeftBehind();
    const { listedFolders } = this.machine;
    // A folder is saved after its files and the folders in it, or an interruption would hide them.
    await inSlices(scan.listed.toReversed(), (folders) => listedFolders.save(folders));
    listedFolders.keepOnly(scan.listed);
    this.options.onFound(scan);

    if (!isCutShort()) listedFolders.markWalked();
    await this.lookAtCarriers(counts, (look) => this.walkCarriers(look));
    // In a store that was carried here, the first home's files would hide the same sessions from the sync folder.
    if (!isCutShort() && this.index.origins.carriers().length > 0) this.dropLeftBehind();
    this.announce();
    return counts;
  }

  private dropLeftBehind(): void {
    const leftBehind = this.machine.leftBehind();
    if (leftBehind.length > 0) this.index.sources.remove(LOCAL_ORIGIN, leftBehind);
  }

  /** The carriers of the workspace, and all that the index has. */
  private async walkCarriers(look: CarrierLook): Promise<void> {
    const { carriers, workspace } = this.options;
    if (!carriers) return;
    const all = new Set<Carrier>(carriers.about(workspace));
    for (const known of this.index.origins.carriers().filter(({ kind }) => carriers.kinds.includes(kind))) {
      const carrier = carriers.named(known);
      if (carrier) all.add(carrier);
      else look.drop(known);
    }
    for (const carrier of all) await look.at(carrier, "failures");
  }

  /** One at a time, so that a second look finds the stamps of the first. */
  private lookAtCarriers(counts: ReadCounts, work: (look: CarrierLook) => Promise<void>): Promise<ReadCounts> {
    const looked = this.carrierLooks.then(async () => {
      if (this.isClosed()) return counts;
      const { generation } = this.index;
      const look = new CarrierLook(this.index, {
        dropGone: (origin, listing, stamps) => this.dropGone(origin, listing, stamps, counts),
        read: (holdings, files, stamps) => this.read(holdings, files, stamps, counts),
        isCutShort: () => this.isClosed() || this.index.generation !== generation,
      });
      await work(look);
      if (look.tookBack) this.index.scrub();
      this.announce();
      return counts;
    });
    this.carrierLooks = looked.catch(() => undefined);
    return looked;
  }

  private dropGone(origin: number, { files, unreadable }: OriginListing, stamps: Stamps, counts: ReadCounts): number {
    const isUnreadable = (file: string) => unreadable.some(({ path }) => pathBelow(path, file) !== undefined);
    const gone = [...stamps.keys()].filter((file) => !files.has(file) && !isUnreadable(file));
    if (gone.length > 0) this.index.sources.remove(origin, gone);
    counts.filesRemoved += gone.length;
    counts.files += files.size;
    this.announce();
    return gone.length;
  }

  /** Makes the index hold exactly what this machine has listed. `stamps` are what it held before. */
  private async mirror(scan: Scan, stamps: Stamps, counts: ReadCounts): Promise<void> {
    this.dropGone(LOCAL_ORIGIN, scan, stamps, counts);
    const changed = [...scan.files.values()].filter(({ path, stamp }) => stamps.get(path) !== stamp);
    await this.read({ origin: LOCAL_ORIGIN, folders: scan.folders }, changed, stamps, counts);
    // The files that the index did not have in these folders may have been read for another process's.
    for (const folder of scan.folders) {
      await inSlices(folder.files, (paths) => this.index.sources.link(LOCAL_ORIGIN, folder.id, paths));
    }
  }

  /** Undefined if the whole walk must take over. */
  private async lookAtParts(checks: readonly Check[]): Promise<ReadCounts | undefined> {
    const counts = noCounts();
    if (this.isClosed()) return counts;
    this.beginLook();
    const look = new PartialLook(this.machine);
    for (const check of checks) if (!look.needsWholeWalk) check(look);
    const { read, added } = await this.readChanged(look, counts);
    if (look.needsWholeWalk) return undefined;

    // A file can say that another of its session has been replaced, or has moved there.
    const relatives = this.mainFilesBeside(read).filter(({ path }) => !look.scan.files.has(path));
    if (added.length > 0 && this.mainFilesBeside(added).some(({ isCopy }) => isCopy)) return undefined;
    const secondLook = new PartialLook(this.machine);
    secondLook.checkFiles(relatives);
    await this.readChanged(secondLook, counts);
    this.announce();
    return secondLook.needsWholeWalk ? undefined : counts;
  }

  private mainFilesBeside(paths: readonly string[]) {
    const { knownFiles } = this.machine;
    return knownFiles.mainOfSessions(paths.flatMap((path) => knownFiles.at(path)?.session ?? []));
  }

  /** Returns the paths that it read, and those of them that are new to the index. */
  private async readChanged(look: PartialLook, counts: ReadCounts): Promise<{ read: string[]; added: string[] }> {
    const { scan } = look;
    if (look.needsWholeWalk) return { read: [], added: [] };
    const { sources } = this.index;
    const stamps = sources.stampsOf([...scan.files.keys()]);
    const isChanged = ({ path, stamp }: FoundFile) => stamps.get(path) !== stamp;
    this.machine.addCopies(scan, [...scan.files.values()].filter(isChanged));
    const changed = [...scan.files.values()].filter(isChanged);
    counts.files += scan.files.size;
    await this.read({ origin: LOCAL_ORIGIN, folders: scan.folders }, changed, stamps, counts);
    if (this.isClosed()) return { read: [], added: [] };
    if (scan.listed.length > 0) {
      for (const { id, files } of scan.folders) sources.link(LOCAL_ORIGIN, id, files);
      look.listedFolders.save(scan.listed);
    }
    if (scan.files.size > 0) this.options.onFound(scan);
    const read = changed.map(({ path }) => path);
    return { read, added: read.filter((path) => !stamps.has(path)) };
  }

  /** `stamps` are what the index held of these files when they were listed. */
  private async read(holdings: Holdings, files: FoundFile[], stamps: Stamps, counts: ReadCounts): Promise<void> {
    const { workspace, onProgress, beforeWrite } = this.options;
    let waiting = files;
    for (let round = 0; waiting.length > 0 && round < MOST_ROUNDS && !this.isClosed(); round++) {
      const run = new IndexRun(this.index, holdings, inReadingOrder(waiting, workspace), stamps, {
        beforeWrite: async () => (this.waitingQuestions > 0 ? undefined : beforeWrite()),
        stopped: () => this.isClosed(),
        wrote: (progress) => {
          this.announce();
          onProgress?.(progress);
        },
      });
      if (run.progress.totalFiles === 0) return;
      if (round === 0) counts.filesRead += run.progress.totalFiles;
      onProgress?.({ ...run.progress });
      await run.run();
      counts.bytesRead += run.progress.doneBytes;
      waiting = waiting.filter(({ path }) => run.contested.has(path));
    }
  }
}
