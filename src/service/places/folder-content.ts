import { memo } from "../../model/collections";
import {
  type Agreement,
  compareFile,
  contentAgrees,
  isBoilerplate,
  MANIFESTS,
  namesAnotherProject,
} from "../../repository/content-evidence";
import { parentOf } from "../../model/paths";
import { childOf, exists, readText } from "../../repository/disk";
import type { GitHistory } from "../../repository/git-history";
import type { GoneFolder, RecordedFile } from "./gone-folder";

const MOST_FILES = 10;

/** Compares what was recorded in a folder with one checkout that is on disk. */
export class FolderContent {
  /** `otherRoots` gives those of other repositories, whose text shows what a template made. */
  constructor(
    private readonly root: string,
    private readonly otherRoots: () => string[],
  ) {}

  /** Whether the checkout has this file or folder. Most names are ruled out by their first part. */
  readonly has: (relative: string) => boolean = memo((relative) => {
    const folder = parentOf(relative);
    return (folder === undefined || this.has(folder)) && exists(childOf(this.root, relative));
  });

  /** How well these names fit the repository's layout. It picks among roots, and proves nothing. */
  fit(names: readonly string[]): number {
    return names.reduce((sum, name) => sum + (this.has(name) ? 2 : Number(this.hasFolderOf(name))), 0);
  }

  /** `nearby`: the folder lies where this repository's worktrees would. */
  async agrees(folder: GoneFolder, nearby: boolean, history: GitHistory | undefined): Promise<boolean> {
    const files = folder.files().filter(({ relative }) => !isBoilerplate(relative));
    const present = files.filter(({ relative }) => this.has(relative) && this.textOf(relative) !== undefined);
    // A file that is not here may be on a branch that was never merged.
    const absent = files.filter(({ relative }) => !this.has(relative) && (nearby || this.hasFolderOf(relative)));
    const sample = [...present, ...(history ? absent : [])].slice(0, MOST_FILES);
    if (sample.length === 0) return false;

    const added = await history?.addedLines(sample.map(({ relative }) => relative));
    const agreements = sample.map((file): Agreement => {
      const today = this.textOf(file.relative);
      const committed = added?.get(file.relative);
      if (today === undefined && !committed) return "unknown";
      const elsewhere = this.otherRoots().flatMap((root) => readText(childOf(root, file.relative)) ?? []);
      return compareFile({ recorded: folder.textsOf(file), today, history: committed, elsewhere });
    });
    const known = files.filter(({ relative }) => this.has(relative) || added?.has(relative));
    const otherName = folder.files().some((file) => this.isAnotherProjectsManifest(folder, file));
    return contentAgrees(agreements, { nearby, familiar: known.length / files.length, otherName });
  }

  private isAnotherProjectsManifest(folder: GoneFolder, file: RecordedFile): boolean {
    const today = MANIFESTS.includes(file.relative) ? this.textOf(file.relative) : undefined;
    return !!today && namesAnotherProject(file.relative, folder.textsOf(file), today);
  }

  private textOf(relative: string): string | undefined {
    return readText(childOf(this.root, relative));
  }

  private hasFolderOf(relative: string): boolean {
    const folder = parentOf(relative);
    return folder !== undefined && this.has(folder);
  }
}
