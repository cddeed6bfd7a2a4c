// Which commit brought each line of a file. `git blame` tells that for one file. For many, their history is read once
// and followed here, which gives the same answer wherever a file's changes form a straight line.
import { entryOf } from "../model/collections";
import type { Git } from "./git";

export interface Commit {
  id: string;
  /** When it was committed, in milliseconds since 1970. */
  time: number;
  /** Earlier than `time` if it was amended, squashed, rebased or cherry-picked since. */
  authored: number;
  subject: string;
}

/** What one commit did to one file. */
export interface FileCommit extends Commit {
  kind: "added" | "modified" | "other";
  /** The ids of the file's blobs. */
  before: string;
  after: string;
}

/** A commit's changed lines on the new side, counted from 0, and how many old lines they replaced. */
interface LineChange {
  start: number;
  added: number;
  removed: number;
}

const LAST_SECOND = 2 ** 32 - 1;
const COMMIT_FORMAT = "--format=@%H %ct %at %s";
const RAW_ENTRY = /@(\w+) (\d+) (\d+) ([^\0]*)\0|(:+)([^\0]*)\0([^\0]*)\0/g;
const BLOBS = /^index (\w+\.\.\w+)/;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

const commitIn = ([, id = "", committed, authored, subject = ""]: RegExpExecArray): Commit => ({
  id,
  time: Number(committed) * 1000,
  authored: Number(authored) * 1000,
  subject,
});

const sinceOption = (time: number) => `--since=@${Math.min(LAST_SECOND, Math.max(0, Math.floor(time / 1000)))} +0000`;

/** For `git log --stdin`, where no number of names is too long for a command line. */
const logInput = (commits: Iterable<string>, files: readonly string[]) =>
  `${[...commits, "--", ...files].join("\n")}\n`;

export const fitsLogInput = (file: string): boolean => !/[\r\n]/.test(file);

/** Settings may list commits to ignore, in a file that this repository lacks. Their lines were committed all the same. */
export const BLAME_OPTIONS = ["-w", "--porcelain", "--no-textconv", "--no-ignore-revs-file"];

/** By `git blame`, ignoring white space. It stops at the first commit that is older than `since`. */
export async function blamedOrigins(git: Git, root: string, commit: string, file: string, since: number) {
  const output = await git.run(root, ["blame", ...BLAME_OPTIONS, sinceOption(since), commit, "--", file]);
  const commits = new Map<string, Commit>();
  const origins: Commit[] = [];
  let current: Commit | undefined;
  for (const line of output.split("\n")) {
    const [word = "", value] = line.split(" ", 2);
    current ??= entryOf(commits, word, () => ({ id: word, time: Infinity, authored: Infinity, subject: "" }));
    if (word === "committer-time") current.time = Number(value) * 1000;
    if (word === "author-time") current.authored = Number(value) * 1000;
    if (word === "summary") current.subject = line.slice("summary ".length);
    if (line.startsWith("\t")) {
      origins.push(current);
      current = undefined;
    }
  }
  return origins;
}

/** By file, newest first. A merge counts only if the file differs from all its parents. No blob is read. */
export async function fileCommits(git: Git, root: string, commit: string, files: readonly string[], since: number) {
  const options = [COMMIT_FORMAT, "--raw", "-c", "-z", "--no-abbrev", "--no-renames", sinceOption(since)];
  const output = await git.run(root, ["log", ...options, "--stdin"], { input: logInput([commit], files) });
  const byFile = new Map<string, FileCommit[]>();
  let current: Commit = { id: commit, time: Infinity, authored: Infinity, subject: "" };
  for (const match of output.matchAll(RAW_ENTRY)) {
    const [colons, entry = "", file = ""] = match.slice(5);
    if (!colons) {
      current = commitIn(match);
      continue;
    }
    // An entry is the modes, then the blobs, then the status. It has a colon for each parent.
    const [before = "", after = "", status] = entry.split(" ").slice(-3);
    const kind = colons.length > 1 ? "other" : status === "A" ? "added" : status === "M" ? "modified" : "other";
    entryOf(byFile, file, () => []).push({ ...current, kind, before, after });
  }
  return byFile;
}

/** Whether each commit changed just what the one before left, up to this blob. If not, branches met in the file. */
export function isStraight(commits: readonly FileCommit[], blob: string): boolean {
  // A text that comes back may be on a branch that undid its own change, where `git blame` would not look.
  const seen = new Set([blob]);
  let expected = blob;
  for (const { kind, before, after } of commits) {
    if (kind === "other" || after !== expected || seen.has(before)) return false;
    seen.add(before);
    expected = before;
  }
  return true;
}

/** In a commit's history. */
export async function commitIdsSince(git: Git, root: string, commit: string, since: number): Promise<Set<string>> {
  return new Set((await git.run(root, ["rev-list", sinceOption(since), commit, "--"])).split("\n"));
}

/** Whether a commit from this time on made a file of this name. `history` is a commit's id or "--all". */
export async function wasAddedSince(git: Git, root: string, history: string, file: string, since: number) {
  const options = ["-1", "--format=%H", "--no-patch", "--no-renames", "--diff-filter=A", sinceOption(since)];
  return (await git.run(root, ["log", ...options, history, "--", file])) !== "";
}

/** Those of these commits that deleted a file. A file that one of them added may be that file under a new name. */
export async function commitsThatDelete(git: Git, root: string, commits: ReadonlySet<string>): Promise<Set<string>> {
  if (commits.size === 0) return new Set();
  const args = ["log", "--no-walk", "--format=%H", "--no-patch", "--no-renames", "--diff-filter=D", "--stdin"];
  return new Set((await git.run(root, args, { input: logInput(commits, []) })).split("\n"));
}

/** Ignoring white space, by the two blobs as "before..after". A failure is not noted: each file can still be blamed. */
export async function lineChanges(git: Git, root: string, commits: ReadonlySet<string>, files: readonly string[]) {
  const byBlobs = new Map<string, LineChange[]>();
  if (commits.size === 0) return byBlobs;
  const patch = ["-p", "-U0", "-w", "--text", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv"];
  const args = ["log", "--no-walk", "--format=", "--no-color", ...patch, "--stdin"];
  const output = await git.run(root, args, { input: logInput(commits, files), isQuiet: true });
  let changes: LineChange[] = [];
  for (const line of output.split("\n")) {
    const blobs = BLOBS.exec(line)?.[1];
    if (blobs) byBlobs.set(blobs, (changes = []));
    const header = HUNK_HEADER.exec(line);
    if (!header) continue;
    const added = Number(header[3] ?? 1);
    // A hunk that adds nothing names the line before its place.
    const start = Number(header[2]) - (added > 0 ? 1 : 0);
    changes.push({ start, added, removed: Number(header[1] ?? 1) });
  }
  return byBlobs;
}

/** Follows each line back through a straight history. A line that is older than all the commits has no origin. */
export function followedOrigins(
  lineCount: number,
  commits: readonly FileCommit[],
  changesByBlobs: ReadonlyMap<string, LineChange[]>,
): (Commit | undefined)[] {
  const origins = Array.from({ length: lineCount }, (): Commit | undefined => undefined);
  /** For each line of the version that has been reached, the line that it has become, if it is still there. */
  let successors: (number | undefined)[] = origins.map((_, line) => line);
  for (const commit of commits) {
    const everything = [{ start: 0, added: successors.length, removed: 0 }];
    const changes = commit.kind === "added" ? everything : changesByBlobs.get(`${commit.before}..${commit.after}`);
    const earlier: (number | undefined)[][] = [];
    let next = 0;
    for (const { start, added, removed } of changes ?? []) {
      for (const line of successors.slice(start, start + added)) if (line !== undefined) origins[line] = commit;
      earlier.push(successors.slice(next, start), new Array<undefined>(removed).fill(undefined));
      next = start + added;
    }
    successors = [...earlier.flat(), ...successors.slice(next)];
  }
  return origins;
}
