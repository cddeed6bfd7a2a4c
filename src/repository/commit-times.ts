import type { Checkout } from "../model/checkouts";
import { keepRecent } from "../model/collections";
import { runGit } from "./git";
import { historyStamp } from "./git-files";

/** A line of a file in some commit, and when it was committed, in milliseconds since 1970. */
export interface CommittedLine {
  text: string;
  time: number;
}

async function blameByGit(root: string, relative: string, revision: string): Promise<CommittedLine[]> {
  const args = ["blame", "-w", "--porcelain", "--no-textconv", revision, "--", relative];
  const output = await runGit(root, args, { onlyWhole: true });
  const lines: CommittedLine[] = [];
  const times = new Map<string, number>();
  let commit: string | undefined;
  for (const line of output?.split("\n") ?? []) {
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
const remembered = new Map<string, Promise<CommittedLine[]>>();

/** By `git blame`, ignoring white space. None if git does not know the file, or takes too long. */
export function committedLines(checkout: Checkout, relative: string, revision: string): Promise<CommittedLine[]> {
  const key = [checkout.root, relative, revision, historyStamp(checkout.commonDir)].join("\0");
  const lines = remembered.get(key) ?? blameByGit(checkout.root, relative, revision);
  return keepRecent(remembered, key, lines, MOST_REMEMBERED);
}
