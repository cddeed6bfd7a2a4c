import type { FileTouch, Outcome, Worktree } from "../../model/events";
import type { Evidence, Fate } from "./evidence";
import type { Folder } from "./folders";
import type { GitCommand } from "./git-command";
import type { Text, Variables } from "./words";

/** A simple command, as the walk through a script met it. */
export interface SeenCommand {
  name: string;
  args: Text[];
  /** Its words as they were written. */
  text: string;
  folder: Folder;
  fate: Fate;
  isInBackground: boolean;
  /** How many accesses the script had made by then. */
  position: number;
}

/** What all shells of one script share. */
export interface ScriptState {
  evidence: Evidence;
  touches: (FileTouch & { outcome: Outcome })[];
  worktrees: Worktree[];
  gitCommands: GitCommand[];
  /** Filled only where it is given, which indexing does not. */
  seen?: SeenCommand[];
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
  isInBackground?: boolean;
  depth: number;
}

export function dropDoubtfulFolder(shell: Shell): void {
  if (shell.folderInDoubt) shell.folder = null;
  shell.folderInDoubt = false;
}
