// The commits that changed some lines of a file, by `git log -L`.
import type { Checkout } from "../model/checkouts";
import type { Git } from "./git";
import { shallowCommitsOf } from "./git-files";

export interface LineCommit {
  id: string;
  /** When it was authored, in milliseconds since 1970. */
  time: number;
  author: string;
  subject: string;
  /** Its change to the lines. Each begins with " ", "+" or "-". */
  lines: string[];
}

const MOST_COMMITS = 30;

/** Newest first. The lines are those of the commit's version, and count from 1. */
export async function lineLog(
  git: Git,
  { root, commonDir }: Checkout,
  { commit, file, start, end }: { commit: string; file: string; start: number; end: number },
): Promise<LineCommit[]> {
  const options = ["--format=%x00%H%x00%at%x00%aN%x00%s", "--no-color", "--no-ext-diff", "--no-textconv"];
  const output = await git.run(root, ["log", `-${MOST_COMMITS}`, ...options, `-L${start},${end}:${file}`, commit]);
  const commits = `\n${output}`
    .split("\n\0")
    .slice(1)
    .map((entry): LineCommit => {
      const [header = "", ...patch] = entry.split("\n");
      const [id = "", seconds, author = "", subject = ""] = header.split("\0");
      const hunks = patch.slice(patch.findIndex((line) => line.startsWith("@@")));
      return { id, time: Number(seconds) * 1000, author, subject, lines: hunks.filter((line) => /^[ +-]/.test(line)) };
    });
  // The commit at which a shallow clone is cut off seems to have added every line.
  const cutOff = shallowCommitsOf(commonDir);
  if (commits.some(({ id }) => cutOff.has(id))) {
    git.note(`${root} is a shallow clone, so git cannot date some lines. Run "git fetch --unshallow".`);
  }
  return commits.filter(({ id }) => !cutOff.has(id));
}
