// The worktrees that `git worktree` names. They are often deleted before Backstory first looks.
import type { Worktree } from "../../model/events";
import { isAbsolutePath } from "../../model/paths";
import { resolve } from "./folders";
import { names, splitArguments } from "./options";
import type { Text } from "./words";

const VALUED = names("b B reason expire");
/** A line of `git worktree list`, in its plain or its porcelain form. */
const LISTED = /^(?:worktree (.{1,4096})|(\S.{0,4096}?) +[\da-f]{7,64} (?:\[\S+\]|\(detached HEAD\)).*?)\r?$/gm;

function rootsNamed(args: readonly Text[], output: string): Text[] {
  const [subcommand, ...operands] = splitArguments(args, VALUED).operands;
  switch (subcommand) {
    case "add":
    case "remove":
      return operands.slice(0, 1);
    case "move":
      return operands.slice(0, 2);
    case "list":
      return [...output.matchAll(LISTED)]
        .map((line) => line[1] ?? line[2])
        .filter((root) => isAbsolutePath(root ?? ""));
    default:
      return [];
  }
}

/** `output` is that of the whole script. */
export function worktreesNamed(args: readonly Text[], folder: string, output: string): Worktree[] {
  return rootsNamed(args, output).flatMap((given) => {
    const root = resolve(folder, given);
    return root ? { root, namedIn: folder } : [];
  });
}
