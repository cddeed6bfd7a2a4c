import { memo } from "../model/collections";
import type { Git } from "./git";

const COMMIT_ID = /^[\da-f]{7,64}$/i;
const BLOB = "blob\n";
const MOST_COMMITS = 400;
const LONGEST_TEXT = 4_000_000;

/** The lines that commits added to one file. */
export interface AddedLines {
  /** By a change to the file: this project's own work. */
  changed: string[];
  /** With the file itself, which a template or a generator may have made. The first commit is left out. */
  created: string[];
}

/** What git's objects say. Every question starts a process; where git fails, it throws a GitError. */
export class GitHistory {
  constructor(
    private readonly git: Git,
    private readonly root: string,
  ) {}

  /** Those of these commits that the repository has. */
  commitsAmong(commits: readonly string[]): Promise<Set<string>> {
    return this.objectsAmong(commits, "commit");
  }

  /** The commits without a parent from which HEAD descends. */
  async firstCommits(): Promise<string[]> {
    return (await this.run(["rev-list", "--max-parents=0", "--ignore-missing", "HEAD", "--"])).match(/\w+/g) ?? [];
  }

  /** Those of these texts, by their ids, that were ever staged or committed and that the repository still has. */
  blobsAmong(blobs: readonly string[]): Promise<Set<string>> {
    return this.objectsAmong(blobs, "blob");
  }

  private async objectsAmong(objects: readonly string[], type: string): Promise<Set<string>> {
    const ids = [...new Set(objects)].filter((id) => COMMIT_ID.test(id));
    const answers = (await this.run(["cat-file", "--batch-check=%(objecttype)"], `${ids.join("\n")}\n`)).split("\n");
    return new Set(ids.filter((_, i) => answers[i] === type));
  }

  /** Whether any commit had a file below this folder. */
  readonly everTracked = memo(async (folder) => {
    const names = await this.run(["log", "--all", "-1", "--format=", "--name-only", "-z", "--", folder]);
    return names.split("\0").some((name) => name.startsWith(`${folder}/`));
  });

  /** A file as a commit has it. */
  async bytesAt(commit: string, file: string): Promise<Buffer | undefined> {
    if (!COMMIT_ID.test(commit) || /[\r\n]/.test(file)) return undefined;
    const input = `${commit}:${file}\n`;
    const answer = await this.git.runForBytes(this.root, ["cat-file", "--batch=%(objecttype)"], { input });
    return answer.toString("utf8", 0, BLOB.length) === BLOB ? answer.subarray(BLOB.length, -1) : undefined;
  }

  /** The same, if it is text. */
  async textAt(commit: string, file: string): Promise<string | undefined> {
    const text = (await this.bytesAt(commit, file))?.toString();
    return text === undefined || text.length > LONGEST_TEXT || /[\0\ufffd]/.test(text) ? undefined : text;
  }

  /** On any branch, by file. */
  async addedLines(files: readonly string[]): Promise<Map<string, AddedLines>> {
    const patch = ["-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix"];
    const range = ["--all", "--min-parents=1", `-${MOST_COMMITS}`];
    const log = await this.run(["log", ...range, "--format=", ...patch, "--", ...files]);
    const added = new Map<string, AddedLines>();
    for (const diff of log.split(/^diff --git /m)) {
      const header = /^--- (.*)\n\+\+\+ (.*?)\t?\n/m.exec(diff);
      if (!header?.[2]) continue;
      const lines = added.get(header[2]) ?? { changed: [], created: [] };
      added.set(header[2], lines);
      const list = header[1] === "/dev/null" ? lines.created : lines.changed;
      for (const line of diff.slice(header.index + header[0].length).split("\n")) {
        if (line.startsWith("+")) list.push(line.slice(1));
      }
    }
    return added;
  }

  private run(args: string[], input?: string): Promise<string> {
    return this.git.run(this.root, args, { input });
  }
}
