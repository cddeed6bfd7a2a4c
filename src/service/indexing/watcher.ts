import fs from "node:fs";
import path from "node:path";
import { Throttler } from "../../model/throttler";
import type { KnownFile } from "../../store/known-files";
import type { ListedFolder } from "../../store/listed-folders";
import type { Indexer } from "./indexer";
import type { PartialLook } from "./partial-look";
import { LATEST_TRANSCRIPTS, statOf, WatchPlan } from "./watch-plan";

const REST = { shortestMs: 200, longestMs: 1000 };
/** An agent notes a prompt a little before it writes the transcript, which may be in a folder with no watch. */
const AFTER_PROMPT_MS = 1000;
/** Every file and folder is checked in turn, at a cost that does not grow with their number. */
export const PATROL = { everyMs: 1000, files: 50, folders: 50 };

/** Runs work that writes the index, and deals with damage to it. */
type Guard = (work: () => Promise<unknown>) => Promise<unknown>;

/**
 * Has a transcript read when it changes. A look that fails is not reported: the patrol tries again, and a refresh that
 * someone asked for reports the failure.
 */
export class Watcher {
  private readonly watches = new Map<string, { watch: fs.FSWatcher; inode: number }>();
  /** The paths to look at next. */
  private readonly noticed = new Set<string>();
  private readonly looks = new Throttler(() => this.guard(() => this.look()), REST);
  private readonly patrols = new Throttler(() => this.guard(() => this.patrol()), { shortestMs: 0 });
  private readonly walks = new Throttler(() => this.guard(() => this.walk()), { shortestMs: AFTER_PROMPT_MS });
  private patrolTimer?: NodeJS.Timeout;
  private walkTimer?: NodeJS.Timeout;
  private plan?: WatchPlan;
  /** Where the patrol goes on. */
  private lastPatrolled: { file?: KnownFile; folder?: ListedFolder } = {};
  private isClosed = false;

  constructor(
    private readonly indexer: Indexer,
    private readonly guard: Guard,
  ) {}

  /** Moves the watches to where the index shows activity. The first call starts the watching. */
  follow(): void {
    if (this.isClosed) return;
    this.patrolTimer ??= setInterval(() => void this.patrols.soon(), PATROL.everyMs).unref();
    this.plan = new WatchPlan(this.indexer.machine);
    const { folders } = this.plan;
    for (const [folder, { inode }] of this.watches) {
      if (!folders.has(folder) || statOf(folder)?.ino !== inode) this.unwatch(folder);
    }
    // Something may have been written between the last look and the watch.
    this.lookSoon([...folders].filter((folder) => !this.watches.has(folder) && this.watch(folder)));
  }

  close(): void {
    this.isClosed = true;
    for (const throttler of [this.looks, this.patrols, this.walks]) throttler.dispose();
    clearInterval(this.patrolTimer);
    clearTimeout(this.walkTimer);
    for (const folder of this.watches.keys()) this.unwatch(folder);
  }

  /** False if the system refuses, which leaves the folder to the patrol. */
  private watch(folder: string): boolean {
    try {
      const inode = fs.statSync(folder).ino;
      const watch = fs.watch(folder, { persistent: false }, (_kind, name) => this.notice(folder, name));
      this.watches.set(folder, { inode, watch: watch.on("error", () => this.notice(folder, null)) });
      return true;
    } catch {
      return false;
    }
  }

  private unwatch(folder: string): void {
    this.watches.get(folder)?.watch.close();
    this.watches.delete(folder);
  }

  private notice(folder: string, name: string | null): void {
    // A folder's own removal comes under its own name. It ends the watch, though a new folder may get the same inode.
    if (name === null || name === path.basename(folder)) {
      this.unwatch(folder);
      this.lookSoon([folder]);
    } else if (this.plan?.promptLogs.has(path.join(folder, name))) this.walkSoon();
    else this.lookSoon(this.concerned(folder, name));
  }

  private concerned(folder: string, name: string): string[] {
    try {
      return this.plan?.concerned(folder, name) ?? [];
    } catch {
      // The index could not be asked. The look meets the same failure, where it is dealt with.
      return [folder];
    }
  }

  private lookSoon(paths: readonly string[]): void {
    for (const one of paths) this.noticed.add(one);
    if (paths.length > 0) void this.looks.soon();
  }

  /** A log of prompts does not say, unread, which transcript goes on. It may be any, so all are looked at. */
  private walkSoon(): void {
    clearTimeout(this.walkTimer);
    this.walkTimer = setTimeout(() => void this.walks.soon(), AFTER_PROMPT_MS).unref();
  }

  private async look(): Promise<void> {
    const paths = [...this.noticed];
    this.noticed.clear();
    await this.indexer.refresh(paths);
    if (!paths.every((one) => this.plan?.latest.has(one))) this.follow();
  }

  private async walk(): Promise<void> {
    await this.indexer.reconcile();
    this.follow();
  }

  private async patrol(): Promise<void> {
    const { filesRead, filesRemoved } = await this.indexer.lookAt((look) => this.checkInTurn(look));
    if (filesRead + filesRemoved > 0) this.follow();
    await this.indexer.refreshCarriers();
  }

  private checkInTurn(look: PartialLook): void {
    // On macOS a watch says nothing of a file while its writer keeps it open, as Codex does.
    look.checkFiles(look.knownFiles.latest(LATEST_TRANSCRIPTS));
    const files = look.knownFiles.next(this.lastPatrolled.file, PATROL.files);
    const folders = look.listedFolders.next(this.lastPatrolled.folder, PATROL.folders);
    // After a page that is not full, it starts again.
    this.lastPatrolled = { file: files[PATROL.files - 1], folder: folders[PATROL.folders - 1] };
    look.checkFiles(files);
    look.checkFolders(folders);
  }
}
