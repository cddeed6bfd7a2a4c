import { parsePatch, type StructuredPatch } from "diff";
import type { BlamedChange, Compared } from "../model/change-set";
import type { Hunk } from "../model/changes";
import { groupBy } from "../model/collections";
import { UserError } from "../model/errors";
import { noteSkippedFilters, withoutFilters } from "./filters";
import type { Git } from "./git";
import { FIND_RENAMES } from "./git-renames";

export interface FileDiff extends Pick<BlamedChange, "label" | "fromLabel" | "status"> {
  /** None for what has no lines to compare: a binary or very large file, a link, a submodule. */
  hunks: Hunk[];
}

export const LARGEST_DIFFED_MIB = 8;
const LARGEST_PATCH_MIB = 32;
const LINK_OR_SUBMODULE = /^1[26]0000$/;

async function outputOf(git: Git, root: string, args: string[], config?: Record<string, string>): Promise<string> {
  const output = await git.run(root, args, { config });
  if (Buffer.byteLength(output) > LARGEST_PATCH_MIB * 2 ** 20) {
    throw new UserError(
      `These changes are larger than ${LARGEST_PATCH_MIB} MiB, the most that is compared. Choose fewer commits.`,
    );
  }
  return output;
}

function fileDiffOf(patch: StructuredPatch): FileDiff {
  const fromLabel = patch.oldFileName?.slice("a/".length) ?? "";
  const newLabel = patch.newFileName?.slice("b/".length) ?? "";
  const hunks = [patch.oldMode, patch.newMode].some((mode) => LINK_OR_SUBMODULE.test(mode ?? "")) ? [] : patch.hunks;
  if (patch.isDelete) return { label: fromLabel, status: "deleted", hunks };
  if (patch.isRename) return { label: newLabel, fromLabel, status: "renamed", hunks };
  return { label: newLabel, status: patch.isCreate ? "added" : "modified", hunks };
}

/** Staged and unstaged changes count as one. Git's plumbing heeds no display settings and leaves the index alone. */
export async function trackedDiffs(git: Git, { root, base, head }: Compared): Promise<FileDiff[]> {
  const from = base ?? (await outputOf(git, root, ["hash-object", "-t", "tree", "--stdin"])).trim();
  const options = ["-p", "-U0", ...FIND_RENAMES, "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
  const command = head ? ["diff-tree", "-r", ...options, from, head] : ["diff-index", ...options, from];
  const config = head ? {} : await withoutFilters(git, root);
  config["core.bigFileThreshold"] = `${LARGEST_DIFFED_MIB}m`;
  const patch = await outputOf(git, root, [...command, "--"], config);
  const diffs = patch === "" ? [] : parsePatch(patch).map(fileDiffOf);
  if (!head)
    await noteSkippedFilters(
      git,
      root,
      diffs.map(({ label }) => label),
    );
  // A file that became a link, or the reverse, is listed twice.
  return [...groupBy(diffs, ({ label }) => label).values()].map((parts) =>
    parts.length === 1 ? parts[0] : { ...parts[0], status: "modified", hunks: parts.flatMap(({ hunks }) => hunks) },
  );
}

/** Without what git ignores, and without repositories inside this one. */
export async function untrackedFiles(git: Git, root: string): Promise<string[]> {
  const names = await outputOf(git, root, ["ls-files", "--others", "--exclude-standard", "-z"]);
  return names.split("\0").filter((name) => name !== "" && !name.endsWith("/"));
}
