// Which folders are worth a watch, and which changes in them are worth a look.
import fs from "node:fs";
import path from "node:path";
import { readerNamed } from "../../agents/agents";
import { entryOf, groupBy } from "../../model/collections";
import { type EnteredFolder, type FoundFile, mayEnter, mayHold, type Scan } from "./scan";

/** Beside those of the agents' own folders. Linux has no recursive watch, and a limited number of plain ones. */
export const MOST_ACTIVE_FOLDERS = 128;
/** The latest transcripts have their side files watched wherever those are. */
const MOST_WITH_SIDE_FILES = 8;

/** What cannot be looked at is taken as missing: the scan reports why. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A transcript that is left only in the archive does not change. */
export const originalsIn = ({ files }: Scan): FoundFile[] =>
  [...files.values()].flatMap((file) => (file.copy ? (file.original ?? []) : file));

const sideFilesOf = (file: FoundFile) => readerNamed(file.format)?.format.sideFiles?.(file.path) ?? [];

export class WatchPlan {
  readonly folders = new Set<string>();
  /** Paths that matter by name, whether they exist or not. */
  private readonly awaited = new Set<string>();
  private readonly entered: Map<string, EnteredFolder[]>;
  private readonly files: Map<string, FoundFile[]>;
  private readonly sideFiles = new Map<string, Set<string>>();

  /** `changedAt`: when a folder's own list of names last changed. */
  constructor(scan: Scan, changedAt: (folder: string) => number) {
    const newestFirst = originalsIn(scan).sort((a, b) => b.modifiedMs - a.modifiedMs);
    this.entered = groupBy(scan.entered, (folder) => folder.path);
    this.files = groupBy(newestFirst, (file) => path.dirname(file.path));
    for (const { path: root, agent, exists } of scan.folders) {
      this.await(root);
      if (this.entered.has(root)) this.folders.add(root);
      if (exists) for (const file of agent?.promptLogs?.(root) ?? []) this.await(file);
    }
    for (const side of newestFirst.slice(0, MOST_WITH_SIDE_FILES).flatMap(sideFilesOf)) this.await(side);
    for (const folder of this.byActivity(changedAt).slice(0, MOST_ACTIVE_FOLDERS)) this.folders.add(folder);
  }

  /** Editors and agents keep much else beside their transcripts, and write it all the time. */
  matters(folder: string, name: string): boolean {
    const file = path.join(folder, name);
    if (this.awaited.has(file) || this.entered.has(file)) return true;
    const isFolder = statOf(file)?.isDirectory();
    const wanted = ({ agent, prefix }: EnteredFolder) => (isFolder ? mayEnter : mayHold)(agent, prefix + name);
    if (this.entered.get(folder)?.some(wanted)) return true;
    return entryOf(this.sideFiles, folder, () => new Set(this.files.get(folder)?.flatMap(sideFilesOf))).has(file);
  }

  /** Through the nearest folder above it that exists. */
  private await(file: string): void {
    const above = path.dirname(file);
    this.awaited.add(file);
    if (statOf(above)?.isDirectory()) this.folders.add(above);
    else if (above !== file) this.await(above);
  }

  /** A folder is as active as anything below it, so that a new day's or a new session's folder is seen to appear. */
  private byActivity(changedAt: (folder: string) => number): string[] {
    const activity = new Map<string, number>();
    for (const folder of this.entered.keys()) {
      const time = Math.max(changedAt(folder), this.files.get(folder)?.[0]?.modifiedMs ?? 0);
      for (let at = folder; this.entered.has(at) && (activity.get(at) ?? -1) < time; at = path.dirname(at)) {
        activity.set(at, time);
      }
    }
    return [...activity].sort(([a, timeA], [b, timeB]) => timeB - timeA || a.length - b.length).map(([at]) => at);
  }
}
