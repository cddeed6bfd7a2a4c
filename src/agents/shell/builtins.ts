// Commands that change the shell itself.
import { certainlyRan, type Fate } from "./evidence";
import { resolve } from "./folders";
import { hasOnly, names, splitArguments } from "./options";
import type { Shell } from "./shell";
import type { Text } from "./words";

const CD_OPTIONS = names("L P");
/** Files that are sourced to set variables. Any other may change the folder. */
const SETS_VARIABLES = /(?:activate|env|envrc|shrc|profile|nvm\.sh)$/;

function changeFolder(name: string, args: Text[], shell: Shell, fate: Fate, silenced: boolean): boolean {
  const given = splitArguments(args);
  const [target] = given.operands;
  const isPlain = hasOnly(given, CD_OPTIONS) && given.operands.length === 1 && !/^(?:-|\+\d+)$/.test(target ?? "");
  const faulted = fate !== "passed" && shell.run.evidence.faults(name);
  shell.folder = (isPlain && fate !== "branch" && !faulted ? resolve(shell.folder, target) : undefined) ?? null;
  const worked = fate === "passed" || (fate === "ran" && !silenced && !faulted);
  shell.folderInDoubt = !worked;
  return worked;
}

function leave(shell: Shell, fate: Fate): void {
  shell.exited = certainlyRan(fate) ? "yes" : "maybe";
  shell.run.mayFailEarly = true;
}

/** Applies the command to the shell. True if it is one of these, and can be taken to have succeeded. */
export function runBuiltin(name: string, args: Text[], shell: Shell, fate: Fate, silenced: boolean): boolean {
  if (shell.run.functions.has(name)) {
    shell.folder = null;
    if (!shell.passed) leave(shell, "maybe");
    return false;
  }
  switch (name) {
    case "cd":
    case "pushd":
      return changeFolder(name, args, shell, fate, silenced);
    case "popd":
    case "eval":
      shell.folder = null;
      return false;
    case "source":
    case ".":
      if (!SETS_VARIABLES.test(args[0] ?? "")) shell.folder = null;
      return false;
    case "set":
      shell.run.mayFailEarly ||= args.some((word) => /^-\w*[eu]|errexit|pipefail/.test(word ?? ""));
      return true;
    case "exec":
      if (args.length > 0) leave(shell, fate);
      else shell.silenced ||= silenced;
      return false;
    case "exit":
    case "return":
      // A shell that passed did not take an exit that fails.
      if (!shell.passed || !/^[1-9]/.test(args[0] ?? "")) leave(shell, fate);
  }
  return false;
}
