import type { FileTouch, Outcome, Worktree } from "../../model/events";
import type { Evidence } from "./evidence";
import type { Folder } from "./folders";
import type { GitCommand } from "./git-command";
import type { Variables } from "./words";

/** What all shells of one script share. */
export interface ScriptState {
  evidence: Evidence;
  touches: (FileTouch & { outcome: Outcome })[];
  worktrees: Worktree[];
  gitCommands: GitCommand[];
  madeFolders: Set<string>;
  functions: Set<string>;
  /** A failure need not be the last command's: there was an `exit`, a `set -e` or the like. */
  mayFailEarly: boolean;
  /** Commands, words and accesses that may still be looked at. */
  stepsLeft: number;
}

/** What is known of a shell at one point of its script. A subshell gets a copy. */
export interface Shell {
  run: ScriptState;
  folder: Folder;
  /** `folder` holds only while the `&&` chain with its `cd` goes on. */
  folderInDoubt?: boolean;
  /** Absent where they are not followed. Replaced, never changed, so that a subshell's stay its own. */
  variables?: Variables;
  /** A variable such as GIT_DIR points git away from `folder`. */
  redirectsGit?: boolean;
  /** This shell's own exit status is known to be 0. */
  passed: boolean;
  exited?: "maybe" | "yes";
  silenced?: boolean;
  depth: number;
}

export function dropDoubtfulFolder(shell: Shell): void {
  if (shell.folderInDoubt) shell.folder = null;
  shell.folderInDoubt = false;
}
