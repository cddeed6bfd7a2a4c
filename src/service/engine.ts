import envPaths from "env-paths";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Prices } from "../model/analytics/prices";
import type { IndexCounts } from "../model/answers";
import type { Change } from "../model/change";
import { messageOf, UserError } from "../model/errors";
import { withMarks } from "../model/names";
import { Git } from "../repository/git";
import { IndexStore } from "../store/index-store";
import { SessionMarks } from "../store/session-marks";
import { writeFailure } from "../store/write-failure";
import { Archiver } from "./archive/archiver";
import { finishForgetting } from "./archive/forget";
import { Catalog } from "./catalog";
import { Indexer } from "./indexing/indexer";
import { transcriptFolders } from "./indexing/scan";
import { Watcher } from "./indexing/watcher";
import type { ServiceOptions } from "./options";
import { indexRecords } from "./places/index-records";
import { Places } from "./places/places";
import { RunningMarks } from "./questions/running";

/** A program that asks many questions in a row does not pay for a look at every file each time. */
const FRESH_FOR_MS = 1000;
const LONGEST_PAUSE_MS = 2000;

function openStore(store: string): IndexStore {
  try {
    return new IndexStore(store);
  } catch (error) {
    throw (
      writeFailure(store, error) ??
      new UserError(`The store in ${store} cannot be opened (${messageOf(error)}). BACKSTORY_HOME chooses another.`)
    );
  }
}

/** What every question needs: the index, kept fresh, and the sessions and places that it knows. */
export class Engine {
  readonly store: string;
  readonly index: IndexStore;
  readonly marks: SessionMarks;
  readonly indexer: Indexer;
  readonly archiver: Archiver;
  readonly git: Git;
  readonly workspace: string[];
  readonly places: Places;
  readonly prices: Prices;
  private readonly scopedFolders: string[];
  private readonly questions = new Set<Promise<unknown>>();
  private readonly live?: { watcher: Watcher; running: RunningMarks };
  private loaded?: { catalog: Catalog; version: string };
  private marksStamp?: string;
  private refreshedAt = -Infinity;

  constructor(private readonly options: ServiceOptions) {
    const { workspace = [], runGit = true, onProgress, editorUserFolder } = options;
    const resolved = (folders: string[] = []) => folders.map((folder) => path.resolve(folder));
    this.store = path.resolve(
      options.store ?? (process.env.BACKSTORY_HOME || envPaths("backstory", { suffix: "" }).data),
    );
    this.scopedFolders = resolved(options.scopedTranscriptFolders);
    this.prices = options.prices ?? {};
    this.index = openStore(this.store);
    this.marks = new SessionMarks(this.store);
    this.workspace = workspace;
    this.git = new Git({ path: options.gitPath, allowed: runGit });
    const records = indexRecords(this.index, () => this.catalog().origins);
    const mapped = Object.entries(options.pathMappings ?? {}).map(([from, to]) => [from, path.resolve(to)] as const);
    this.places = new Places(records, this.git, {
      store: this.store,
      workspace,
      pathMappings: Object.fromEntries(mapped),
    });
    const machine = { home: os.homedir(), env: process.env, platform: process.platform, editorUserFolder };
    const folders = transcriptFolders(machine, [...resolved(options.transcriptFolders), ...this.scopedFolders]);
    const onChange = () => this.changed();
    const beforeWrite = () => this.questionsAnswered();
    this.indexer = new Indexer(this.index, {
      folders,
      scopedFolders: this.scopedFolders,
      workspace,
      onProgress,
      onChange: (change) => this.changed(change),
      onFound: (scan) => {
        this.archiver.take(scan);
        if (!options.refreshOnce) this.archiver.runSoon();
      },
      beforeWrite,
    });
    const archives = options.archive !== false && !/^(?:off|false|no|0)$/i.test(process.env.BACKSTORY_ARCHIVE ?? "");
    this.archiver = new Archiver(this.index, { isOn: archives, folders });
    if (options.watch)
      this.live = {
        watcher: new Watcher(this.indexer, (work) => this.inBackground(work)),
        running: new RunningMarks(onChange),
      };
  }

  async refresh(): Promise<IndexCounts> {
    await this.recovering(() => finishForgetting(this));
    const counts = await this.recovering(() => this.update());
    if (!this.options.background) await this.archiver.run();
    return counts;
  }

  /** Runs a question on the catalog: an up-to-date one, unless the caller refreshes in the background. */
  async answer<T>(question: (catalog: Catalog) => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    return this.recovering(() => this.ask(question));
  }

  /** This process has changed what answers are made from. */
  changed(change: Change = "everything"): void {
    this.invalidate();
    this.options.onChange?.(change);
  }

  /** The index tells of its own changes, but not of names and pins that another process has set. */
  private async inBackground<T>(work: () => Promise<T>): Promise<T> {
    const result = await this.recovering(work);
    this.noticeMarks();
    return result;
  }

  private noticeMarks(): void {
    const before = this.marksStamp;
    this.marksStamp = this.marks.stamp();
    if (before !== undefined && before !== this.marksStamp) this.changed();
  }

  /** Differs once another process has. */
  private version(): string {
    return `${String(this.index.foreignVersion())} ${this.marks.stamp()}`;
  }

  /** The index is a cache: if it is damaged or deleted while in use, it is rebuilt, and the work done again. */
  private async recovering<T>(work: () => Promise<T>): Promise<T> {
    const refill = () => {
      this.changed();
      return this.update();
    };
    try {
      return await this.index.recovering(work, refill);
    } catch (error) {
      throw writeFailure(this.store, error) ?? error;
    }
  }

  private async update(): Promise<IndexCounts> {
    const counts = await this.indexer.reconcile();
    this.refreshedAt = performance.now();
    this.live?.watcher.follow();
    this.noticeMarks();
    this.invalidate();
    return { ...counts, sessions: this.catalog().entries.length };
  }

  private async ask<T>(question: (catalog: Catalog) => T | Promise<T>): Promise<T> {
    const freshForMs = this.options.refreshOnce ? Infinity : FRESH_FOR_MS;
    if (!this.options.background && performance.now() - this.refreshedAt >= freshForMs) await this.update();
    if (this.loaded && this.loaded.version !== this.version()) this.invalidate();
    const answer = (async () => question(this.catalog()))();
    this.questions.add(answer);
    try {
      return await answer;
    } finally {
      this.questions.delete(answer);
    }
  }

  /** A write holds this thread, so a question that waits for git a few times would wait for as many writes. */
  private async questionsAnswered(): Promise<void> {
    if (this.questions.size === 0) return;
    await Promise.race([Promise.allSettled(this.questions), setTimeout(LONGEST_PAUSE_MS, undefined, { ref: false })]);
  }

  async close(): Promise<void> {
    this.live?.watcher.close();
    await Promise.all([this.indexer.close(), this.archiver.close()]);
    await Promise.allSettled(this.questions);
    this.live?.running.close();
    this.index.close();
  }

  private invalidate(): void {
    this.loaded = undefined;
    this.places.invalidate();
  }

  private catalog(): Catalog {
    if (this.loaded) return this.loaded.catalog;
    const version = this.version();
    const { machine, folderIds } = this.indexer;
    const files = new Map(machine.knownFiles.all().map((file) => [file.path, file]));
    const alwaysInScope = new Set(
      machine
        .knownFilesOf(folderIds.scoped)
        .all()
        .map((file) => file.path),
    );
    // Another process may have indexed folders that this one was not given.
    const visible = this.index.sessions.all().filter((entry) => entry.files.some((file) => files.has(file)));
    const [names, pins] = [this.marks.names.all().bySession, this.marks.pins.all().bySession];
    for (const entry of visible) {
      entry.session = withMarks(entry.session, names.get(entry.session.id), pins.get(entry.session.id));
      if (entry.files.every((file) => !files.has(file) || files.get(file)?.isCopy)) entry.session.archived = true;
    }
    this.live?.running.mark(visible);
    this.loaded = { catalog: new Catalog(visible, this.places, alwaysInScope), version };
    return this.loaded.catalog;
  }
}
