import type { Checkout } from "../model/checkouts";
import { keepRecent } from "../model/collections";
import type { Git } from "./git";
import { historyStamp } from "./git-files";
import { objectNamed } from "./revisions";

/** A line of a file in some commit, and when it was committed, in milliseconds since 1970. */
export interface CommittedLine {
  text: string;
  time: number;
}

async function blameByGit(git: Git, root: string, relative: string, revision: string): Promise<CommittedLine[]> {
  if (!(await objectNamed(git, root, `${revision}:${relative}`))) return [];
  const args = ["blame", "-w", "--porcelain", "--no-textconv", revision, "--", relative];
  const output = await git.run(root, args);
  const lines: CommittedLine[] = [];
  const times = new Map<string, number>();
  let commit: string | undefined;
  for (const line of output.split("\n")) {
    commit ??= line.split(" ", 1)[0] ?? "";
    if (line.startsWith("committer-time ")) times.set(commit, Number(line.split(" ")[1]) * 1000);
    if (!line.startsWith("\t")) continue;
    lines.push({ text: line.slice(1), time: times.get(commit) ?? Infinity });
    commit = undefined;
  }
  return lines;
}

const MOST_REMEMBERED = 32;
/** Typing asks again and again about the same few files. */
const remembered = new Map<string, CommittedLine[]>();

/** By `git blame`, ignoring white space. */
export async function committedLines(
  git: Git,
  checkout: Checkout,
  relative: string,
  revision: string,
): Promise<CommittedLine[]> {
  const key = [checkout.root, relative, revision, historyStamp(checkout.commonDir)].join("\0");
  const lines = remembered.get(key) ?? (await blameByGit(git, checkout.root, relative, revision));
  return keepRecent(remembered, key, lines, MOST_REMEMBERED);
}
