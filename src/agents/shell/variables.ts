// The values that a script gives its own variables, as in `dir=../fix; git worktree add "$dir"`.
import type { Assignment, Command } from "unbash";
import { slashed } from "../../model/paths";
import { certainlyRan, type Fate } from "./evidence";
import { names } from "./options";
import type { Shell } from "./shell";
import { literal, type Variables } from "./words";

const USUAL_HOME = /^(?:(?:\/var)?\/home\/[^/]+|(?:[a-z]:)?\/Users\/[^/]+|\/root)(?=\/|$)/i;
const DECLARES = names("export readonly local declare typeset");
const MAY_SET_ANY = names("read unset mapfile readarray getopts let eval source .");
const GIT_LOCATION = /^GIT_(?:DIR|COMMON_DIR|WORK_TREE)=/;
/** Each assignment copies the others, so their number is bounded. */
const MOST_VARIABLES = 100;

/** No transcript records the home folder, but a script nearly always starts inside it. */
export function variablesAtStart(cwd: string | undefined): Variables {
  return new Map([["HOME", USUAL_HOME.exec(slashed(cwd ?? ""))?.[0]]]);
}

/** What words are expanded with, if this shell's variables are followed. */
export const variablesOf = ({ variables, folder }: Shell): Variables | undefined =>
  variables && new Map(variables).set("PWD", folder ?? undefined);

export function forgetVariables(shell: Shell): void {
  shell.variables &&= new Map([["HOME", shell.variables.get("HOME")]]);
}

function assign({ name, value, append, index }: Assignment, shell: Shell, fate: Fate): void {
  const { variables } = shell;
  if (!variables || (variables.size >= MOST_VARIABLES && !variables.has(name))) return;
  const isPlain = value.type === "Word" && !append && !index;
  const text = isPlain ? literal(value, variablesOf(shell)) : undefined;
  const isInDoubt = !certainlyRan(fate) && variables.has(name) && variables.get(name) !== text;
  shell.variables = new Map(variables).set(name, isInDoubt ? undefined : text);
}

/** Applies what a command does to the shell's variables. `A=1 program` sets one only for the program. */
export function setVariables(command: Command, name: string, shell: Shell, fate: Fate): void {
  if (!shell.variables) return;
  if (MAY_SET_ANY.has(name) || shell.run.functions.has(name)) forgetVariables(shell);
  const words = command.name ? (DECLARES.has(name) ? command.args : []) : command.prefix;
  for (const word of words) if (word.type === "Assignment") assign(word, shell, fate);
}

/** Whether git would work on another repository than its folder's, in this command. Notes it if that lasts. */
export function trackGitLocation(command: Command, name: string, shell: Shell): boolean {
  const setsIt = [...command.prefix, ...command.args].some((word) => "text" in word && GIT_LOCATION.test(word.text));
  if (setsIt && (!command.name || DECLARES.has(name))) shell.redirectsGit = true;
  return setsIt || !!shell.redirectsGit;
}
