import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import type { IndexStore } from "../../store/index-store";
import type { KnownFiles } from "../../store/known-files";
import type { ListedFolders } from "../../store/listed-folders";
import { whereItWas } from "../../store/real-path";
import { LOCAL_ORIGIN } from "../../store/source-tables";
import { StandIns } from "../archive/copies";
import { type FoundFile, resolveFolder, type Root, type Scan, Scanner, type TranscriptFolder } from "../indexing/scan";

/** A walk holds the thread for about this long at a time, so that questions are answered in between. */
const SLICE_MS = 10;

/** The transcripts on this disk, and the archive's copies of those that are gone from it. */
export class ThisMachine {
  private readonly standIns: StandIns;
  private resolved?: Root[];

  constructor(
    private readonly index: IndexStore,
    private readonly folders: readonly TranscriptFolder[],
  ) {
    this.standIns = new StandIns(index);
  }

  /** The transcript folders, where they were at the last look. */
  get roots(): readonly Root[] {
    return this.resolved ?? this.resolveRoots();
  }

  get knownFiles(): KnownFiles {
    return this.knownFilesOf(this.roots.map(({ id }) => id));
  }

  knownFilesOf(roots: readonly number[]): KnownFiles {
    return this.index.sources.filesIn(roots);
  }

  get listedFolders(): ListedFolders {
    return this.index.sources.foldersBelow(this.roots.map(({ id }) => id));
  }

  /** Whether an agent's own folder holds this transcript, and not only one that the user named. */
  isInAgentsFolder(file: string): boolean {
    const agentsOwn = this.roots.filter(({ agent }) => agent).map(({ id }) => id);
    return this.knownFilesOf(agentsOwn).at(file) !== undefined;
  }

  /** A transcript folder can appear, go or become a link at any time. */
  resolveRoots(): readonly Root[] {
    return (this.resolved = this.folders.map(resolveFolder));
  }

  scanner(): Scanner {
    return new Scanner(this.roots, (file) => this.index.sources.formatOf(file));
  }

  async list(): Promise<Scan> {
    this.resolveRoots();
    const scanner = this.scanner();
    const walk = scanner.walkAll();
    let sliceEnd = performance.now() + SLICE_MS;
    while (!walk.next().done) {
      if (performance.now() < sliceEnd) continue;
      await setImmediate();
      sliceEnd = performance.now() + SLICE_MS;
    }
    return this.standIns.addTo(scanner.scan, () => this.index.sources.stamps(LOCAL_ORIGIN));
  }

  /** For a partial look: puts the archive's copies in place of these changed files, or beside them, where they hold more. */
  addCopies(scan: Scan, changed: readonly FoundFile[]): void {
    for (const original of changed) {
      const [first, ...others] = this.standIns.sourcesFor(original);
      scan.files.set(first.path, first);
      for (const copy of others) {
        scan.files.set(copy.path, copy);
        for (const { files } of scan.folders) if (files.includes(original.path)) files.push(copy.path);
      }
    }
  }

  /**
   * Files that the index has from where a transcript folder used to be. No process looks there any more, and they would
   * go on owning events whose text is now elsewhere.
   */
  leftBehind(): string[] {
    const isNowALink = (folder: string) => whereItWas(folder) !== folder;
    const isLeftBehind = (file: string) =>
      !fs.existsSync(file) || isNowALink(path.dirname(file)) || this.standIns.wasCarriedFrom(file);
    return this.knownFiles.repeatedElsewhere().filter(isLeftBehind);
  }
}
