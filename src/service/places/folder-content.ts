import type { RecordedPath } from "../../model/indexed";
import { pathBelow } from "../../model/paths";
import {
  type Agreement,
  compareFile,
  contentAgrees,
  isBoilerplate,
  MANIFESTS,
  namesAnotherProject,
} from "../../repository/content-evidence";
import { childOf, exists, parentOf, readText } from "../../repository/disk";
import type { GitHistory } from "../../repository/git-history";
import type { Records } from "./records";

const MOST_NAMES = 300;
const MOST_FILES = 10;
const MOST_TEXTS = 4;

export interface RecordedFile {
  recorded: RecordedPath;
  /** Below the folder in question. */
  relative: string;
}

/** The files recorded below a folder under any of its spellings; of very many, an even sample. */
export function filesBelow(records: Records, spellings: readonly string[]): RecordedFile[] {
  return spellings.flatMap((folder) => {
    const paths = records.pathsUnder(folder);
    const step = Math.ceil(paths.length / MOST_NAMES);
    return paths.flatMap((recorded, i) => {
      const relative = i % step === 0 ? pathBelow(folder, recorded.path) : undefined;
      return relative ? [{ recorded, relative }] : [];
    });
  });
}

/** Compares what was recorded in a folder with one checkout that is on disk. */
export class FolderContent {
  constructor(
    private readonly records: Records,
    private readonly root: string,
    private readonly history: GitHistory | undefined,
    private readonly otherRoots: () => string[],
  ) {}

  /** How well these names fit the repository's layout. It picks among roots, and proves nothing. */
  fit(names: readonly string[]): number {
    return names.reduce((sum, name) => sum + (this.has(name) ? 2 : Number(this.hasFolderOf(name))), 0);
  }

  async agrees(recorded: readonly RecordedFile[], nearby: boolean): Promise<boolean> {
    const files = recorded.filter(({ relative }) => !isBoilerplate(relative));
    const present = files.filter(({ relative }) => readText(childOf(this.root, relative)) !== undefined);
    // A file that is not here may be on a branch that was never merged.
    const absent = files.filter(({ relative }) => !this.has(relative) && (nearby || this.hasFolderOf(relative)));
    const sample = [...present, ...(this.history ? absent : [])].slice(0, MOST_FILES);
    if (sample.length === 0) return false;

    const added = await this.history?.addedLines(sample.map(({ relative }) => relative));
    const agreements = sample.map(({ recorded, relative }): Agreement => {
      const [today, history] = [readText(childOf(this.root, relative)), added?.get(relative)];
      if (today === undefined && !history) return "unknown";
      const elsewhere = this.otherRoots().flatMap((root) => readText(childOf(root, relative)) ?? []);
      return compareFile({ recorded: this.records.recordedTexts(recorded, MOST_TEXTS), today, history, elsewhere });
    });
    const known = files.filter(({ relative }) => this.has(relative) || added?.has(relative));
    const otherName = recorded.some((file) => this.isAnotherProjectsManifest(file));
    return contentAgrees(agreements, { nearby, familiar: known.length / files.length, otherName });
  }

  private isAnotherProjectsManifest({ recorded, relative }: RecordedFile): boolean {
    const today = MANIFESTS.includes(relative) ? readText(childOf(this.root, relative)) : undefined;
    return !!today && namesAnotherProject(relative, this.records.recordedTexts(recorded, MOST_TEXTS), today);
  }

  private has(relative: string): boolean {
    return exists(childOf(this.root, relative));
  }

  private hasFolderOf(relative: string): boolean {
    const folder = parentOf(relative);
    return folder !== undefined && this.has(folder);
  }
}
