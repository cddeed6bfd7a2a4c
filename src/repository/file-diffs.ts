import { parsePatch, type StructuredPatch } from "diff";
import type { BlamedChange, Compared } from "../model/change-set";
import type { Hunk } from "../model/changes";
import { groupBy } from "../model/collections";
import { UserError } from "../model/errors";
import type { Git } from "./git";

export interface FileDiff extends Pick<BlamedChange, "label" | "fromLabel" | "status"> {
  /** None for what has no lines to compare: a binary or very large file, a link, a submodule. */
  hunks: Hunk[];
}

export const LARGEST_DIFFED_MIB = 8;
const LARGEST_PATCH_MIB = 32;
const LINK_OR_SUBMODULE = /^1[26]0000$/;

async function wholeOutput(git: Git, root: string, args: string[]): Promise<string> {
  const output = await git.run(root, args);
  if (Buffer.byteLength(output) > LARGEST_PATCH_MIB * 2 ** 20) {
    throw new UserError(
      `These changes are larger than ${LARGEST_PATCH_MIB} MiB, the most that is compared. Choose fewer commits.`,
    );
  }
  return output;
}

function fileDiffOf(patch: StructuredPatch): FileDiff {
  const [fromLabel = "", newLabel = ""] = [patch.oldFileName?.slice(2), patch.newFileName?.slice(2)];
  const hunks = [patch.oldMode, patch.newMode].some((mode) => LINK_OR_SUBMODULE.test(mode ?? "")) ? [] : patch.hunks;
  if (patch.isDelete) return { label: fromLabel, status: "deleted", hunks };
  if (patch.isRename) return { label: newLabel, fromLabel, status: "renamed", hunks };
  return { label: newLabel, status: patch.isCreate ? "added" : "modified", hunks };
}

/** Staged and unstaged changes count as one. Git's plumbing heeds no display settings and leaves the index alone. */
export async function trackedDiffs(git: Git, { root, base, head }: Compared): Promise<FileDiff[]> {
  const from = base ?? (await wholeOutput(git, root, ["hash-object", "-t", "tree", "--stdin"])).trim();
  const options = ["-p", "-U0", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
  const command = head ? ["diff-tree", "-r", ...options, from, head] : ["diff-index", ...options, from];
  const patch = await wholeOutput(git, root, ["-c", `core.bigFileThreshold=${LARGEST_DIFFED_MIB}m`, ...command, "--"]);
  const diffs = patch === "" ? [] : parsePatch(patch).map(fileDiffOf);
  // A file that became a link, or the reverse, is listed twice.
  return [...groupBy(diffs, ({ label }) => label).values()].map((parts) =>
    parts.length === 1 ? parts[0] : { ...parts[0], status: "modified", hunks: parts.flatMap(({ hunks }) => hunks) },
  );
}

/** Without what git ignores, and without repositories inside this one. */
export async function untrackedFiles(git: Git, root: string): Promise<string[]> {
  const names = await wholeOutput(git, root, ["ls-files", "--others", "--exclude-standard", "-z"]);
  return names.split("\0").filter((name) => name !== "" && !name.endsWith("/"));
}

/** Milliseconds since 1970, or 0 if no commit up to `commit` has the file. */
export async function lastCommitTime(git: Git, root: string, commit: string, file: string): Promise<number> {
  return Number(await git.run(root, ["log", "-1", "--format=%ct", commit, "--", file])) * 1000;
}

export const commitTime = async (git: Git, root: string, commit: string): Promise<number> =>
  Number(await git.run(root, ["log", "-1", "--format=%ct", commit, "--"])) * 1000;
