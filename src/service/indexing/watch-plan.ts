// Which folders are worth a watch, and which changes in them are worth a look. All of it comes from the index.
import fs from "node:fs";
import path from "node:path";
import { readerNamed } from "../../agents/agents";
import { entryOf } from "../../model/collections";
import type { KnownFile } from "../../store/known-files";
import type { ListedFolder } from "../../store/listed-folders";
import type { ThisMachine } from "../origins/this-machine";
import { mayEnter, mayHold } from "./scan";

/** Beside those of the agents' own folders. Linux has no recursive watch, and a limited number of plain ones. */
export const MOST_ACTIVE_FOLDERS = 128;
/** The latest transcripts have their side files watched wherever those are, and are checked without a watch too. */
export const LATEST_TRANSCRIPTS = 8;

/** What cannot be looked at is taken as missing: a look at it reports why. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const sideFilesOf = (file: KnownFile) => readerNamed(file.format)?.format.sideFiles?.(file.path) ?? [];

export class WatchPlan {
  readonly folders = new Set<string>();
  /** The paths of the latest transcripts. While only these change, the plan stays good. */
  readonly latest: ReadonlySet<string>;
  /** Files that an agent writes at every prompt. */
  readonly promptLogs = new Set<string>();
  /** Paths that matter by name, whether they exist or not, each with what to look at when it changes. */
  private readonly awaited = new Map<string, Set<string>>();
  private readonly sideFilesIn = new Map<string, Set<string>>();

  constructor(private readonly machine: ThisMachine) {
    const files = machine.knownFiles.latest(MOST_ACTIVE_FOLDERS);
    const latest = files.slice(0, LATEST_TRANSCRIPTS);
    this.latest = new Set(latest.map((file) => file.path));
    for (const { path: root, agent, exists } of machine.roots) {
      this.await(root, [root]);
      if (!exists) continue;
      this.folders.add(root);
      for (const log of agent?.promptLogs?.(root) ?? []) {
        this.promptLogs.add(log);
        this.await(log, []);
      }
    }
    for (const file of latest) for (const side of sideFilesOf(file)) this.await(side, [file.path]);
    for (const folder of this.mostActiveFolders(files)) this.folders.add(folder);
  }

  /**
   * What to look at when this name changes in a watched folder. Mostly nothing: editors and agents keep much else beside
   * their transcripts, and write it all the time.
   */
  concerned(folder: string, name: string): string[] {
    const file = path.join(folder, name);
    const awaiting = [...(this.awaited.get(file) ?? [])];
    if (this.latest.has(file) || this.mayBeTranscripts(folder, name)) return [file, ...awaiting];
    if (awaiting.length > 0) return awaiting;
    const sideFiles = entryOf(
      this.sideFilesIn,
      folder,
      () => new Set(this.machine.knownFiles.inside(folder).flatMap(sideFilesOf)),
    );
    return sideFiles.has(file) ? [folder] : [];
  }

  /** Whether it is, or was, a transcript or a folder that can hold some. */
  private mayBeTranscripts(folder: string, name: string): boolean {
    const { listedFolders, roots } = this.machine;
    const file = path.join(folder, name);
    if (listedFolders.at(file).length > 0) return true;
    const isWanted = ({ root, prefix }: ListedFolder) => {
      const agent = roots.find(({ id }) => id === root)?.agent;
      return statOf(file)?.isDirectory() ? mayEnter(agent, prefix + name) : mayHold(agent, prefix + name);
    };
    return listedFolders.at(folder).some(isWanted);
  }

  /** Through the nearest folder above it that exists. */
  private await(file: string, concerned: readonly string[]): void {
    const above = path.dirname(file);
    for (const one of concerned) entryOf(this.awaited, file, () => new Set()).add(one);
    if (statOf(above)?.isDirectory()) this.folders.add(above);
    else if (above !== file) this.await(above, concerned);
  }

  /** With the folders above them, so that a new day's or a new session's folder is seen to appear. */
  private mostActiveFolders(latestFiles: readonly KnownFile[]): Set<string> {
    const { listedFolders } = this.machine;
    const candidates = [
      ...latestFiles.map((file) => ({ path: path.dirname(file.path), activeMs: file.modifiedMs ?? 0 })),
      ...listedFolders.mostActive(MOST_ACTIVE_FOLDERS),
    ].sort((a, b) => b.activeMs - a.activeMs);
    const folders = new Set<string>();
    const takes = (folder: string) =>
      folders.size < MOST_ACTIVE_FOLDERS && !folders.has(folder) && listedFolders.at(folder).length > 0;
    for (const candidate of candidates) {
      for (let folder = candidate.path; takes(folder); folder = path.dirname(folder)) folders.add(folder);
    }
    return folders;
  }
}
