import fs from "node:fs";
import path from "node:path";
import { Throttler } from "../../model/throttler";
import { ownStamp, type Scan, stampOf } from "./scan";
import { originalsIn, statOf, WatchPlan } from "./watch-plan";

const REST = { shortestMs: 200, longestMs: 1000 };
/** An agent notes a prompt a little before it writes the transcript, which may be in a folder with no watch. */
const SECOND_LOOK_MS = 1000;
/** What has no watch is checked in turn, at a cost that does not grow with its number. */
export const PATROL = { everyMs: 2000, paths: 100 };

/** Has the transcript folders looked at whenever something happens in them. */
export class Watcher {
  private readonly watches = new Map<string, { watch: fs.FSWatcher; inode: number }>();
  private readonly looks: Throttler<unknown>;
  private readonly patrolling = setInterval(() => this.patrol(), PATROL.everyMs).unref();
  private secondLook?: NodeJS.Timeout;
  private scan?: Scan;
  private plan?: WatchPlan;
  private folderTimes = new Map<string, number>();
  private unwatched: string[] = [];
  private turn = 0;
  private isClosed = false;

  /** `look` scans the folders, and passes its scan to `follow`. */
  constructor(look: () => Promise<unknown>) {
    // The next change tries again, and a refresh that someone asked for reports the failure.
    const quietly = () => look().catch(() => undefined);
    this.looks = new Throttler(quietly, REST);
  }

  /** Moves the watches to where this scan shows activity. */
  follow(scan: Scan): void {
    if (this.isClosed) return;
    const timeOf = (folder: string) => this.folderTimes.get(folder) ?? statOf(folder)?.mtimeMs ?? 0;
    this.folderTimes = new Map(scan.entered.map((folder) => [folder.path, timeOf(folder.path)]));
    this.scan = scan;
    const { folders } = (this.plan = new WatchPlan(scan, timeOf));
    for (const [folder, { inode }] of this.watches) {
      if (!folders.has(folder) || statOf(folder)?.ino !== inode) this.unwatch(folder);
    }
    const added = [...folders].filter((folder) => !this.watches.has(folder) && this.watch(folder));
    this.unwatched = [
      ...[...this.folderTimes.keys()].filter((folder) => !this.watches.has(folder)),
      ...originalsIn(scan)
        .map((file) => file.path)
        .filter((file) => !this.watches.has(path.dirname(file))),
    ];
    // Something may have been written between the scan and the watch.
    if (added.length > 0) void this.looks.soon();
  }

  close(): void {
    this.isClosed = true;
    this.looks.dispose();
    clearInterval(this.patrolling);
    clearTimeout(this.secondLook);
    for (const folder of this.watches.keys()) this.unwatch(folder);
  }

  /** False if the system refuses, which leaves the folder to the patrol. */
  private watch(folder: string): boolean {
    try {
      const inode = fs.statSync(folder).ino;
      const watch = fs.watch(folder, { persistent: false }, (_kind, name) => this.noticed(folder, name));
      this.watches.set(folder, { inode, watch: watch.on("error", () => this.noticed(folder, null)) });
      return true;
    } catch {
      return false;
    }
  }

  private unwatch(folder: string): void {
    this.watches.get(folder)?.watch.close();
    this.watches.delete(folder);
  }

  private noticed(folder: string, name: string | null): void {
    // A folder's own removal comes under its own name. It ends the watch, though a new folder may get the same inode.
    if (name === null || name === path.basename(folder)) this.unwatch(folder);
    else if (!this.plan?.matters(folder, name)) return;
    void this.looks.soon();
    clearTimeout(this.secondLook);
    this.secondLook = setTimeout(() => void this.looks.soon(), SECOND_LOOK_MS).unref();
  }

  private patrol(): void {
    if (this.turn >= this.unwatched.length) this.turn = 0;
    const due = this.unwatched.slice(this.turn, (this.turn += PATROL.paths));
    if (due.filter((one) => this.hasChanged(one)).length > 0) void this.looks.soon();
  }

  private hasChanged(one: string): boolean {
    const stats = statOf(one);
    if (!stats) return true;
    const file = this.scan?.files.get(one);
    if (file) return stampOf(stats) !== ownStamp(file.stamp);
    const before = this.folderTimes.get(one);
    this.folderTimes.set(one, stats.mtimeMs);
    return before !== stats.mtimeMs;
  }
}
