// One simple command: its program's accesses, its redirections, and how each went.
import type { Command } from "unbash";
import type { FileTouch } from "../../model/events";
import { runBuiltin } from "./builtins";
import type { Effect } from "./effect";
import { type Attempt, type Fate, outcomeOf, unobserved } from "./evidence";
import { type Folder, resolve, resolveTouch } from "./folders";
import { inlineScriptWrites, SCRIPT_ERROR } from "./inline";
import { launchOf } from "./launch";
import { hasAny, names, splitArguments } from "./options";
import { PROGRAMS } from "./programs";
import { streamsOf } from "./redirections";
import type { Shell } from "./shell";
import { forgetVariables, setVariables, trackGitLocation, variablesOf } from "./variables";
import { isShapeless, literal, literalOrMessage, type Text } from "./words";
import { worktreesNamed } from "./worktrees";

export interface Result {
  /** The command can be taken to have succeeded. */
  worked?: boolean;
  stdout?: Text;
  /** A script that it hands to another shell. */
  inner?: { text: string; shell: Shell };
}

interface Actor extends Omit<Attempt, "blamed"> {
  name: string;
  folder: Folder;
}

/** `tee` can write one long text to any number of files. */
const CHARACTERS_PER_STEP = 1024;

function record(groups: readonly FileTouch[][], { run, exited }: Shell, { name, folder, ...attempt }: Actor): void {
  if (attempt.fate === "branch") return;
  for (const group of groups) {
    for (const { change } of group) run.stepsLeft -= 1 + Math.floor((change?.after?.length ?? 0) / CHARACTERS_PER_STEP);
    if (run.stepsLeft < 0) return;
    const blamed = attempt.fate !== "passed" && group.some(({ path }) => run.evidence.blames(name, path));
    const outcome = outcomeOf({ ...attempt, blamed, fate: exited ? "maybe" : attempt.fate });
    for (const given of group) {
      const touch = resolveTouch(folder, given);
      if (touch) run.touches.push({ ...touch, inferred: true, outcome });
    }
  }
}

/** The shell opens these before the command starts, so they do not depend on its status. */
export function recordOpened(groups: readonly FileTouch[][], shell: Shell, fate: Fate): void {
  const actor = { name: "", folder: shell.folder, suspect: false, alone: false };
  record(groups, shell, { ...actor, fate: fate === "passed" ? fate : unobserved(fate) });
}

const SHELLS = names("bash sh zsh dash");
const SHELL_VALUED = names("o O rcfile");

function scriptFor(args: Text[], stdin: Text, { run }: Shell): Text {
  const given = splitArguments(args, SHELL_VALUED, true);
  if (hasAny(given, "n", "help", "version")) return undefined;
  run.mayFailEarly ||= hasAny(given, "e", "u", "o");
  if (hasAny(given, "c")) return given.operands[0];
  return given.operands.length === 0 ? stdin : undefined;
}

const GIT_CLIENT = /^(?:git |gh$|glab$)/;

function noteGitCommand(command: Command, shell: Shell, fate: Fate, folder: Folder, silenced: boolean): void {
  const { run } = shell;
  const { name = "", args } = launchOf([literal(command.name), ...command.args.map(literalOrMessage)]);
  const ranQuietly = fate === "ran" && name.startsWith("git ") && !silenced && !run.evidence.showsGitError;
  const worked = (fate === "passed" || ranQuietly) && !shell.exited;
  const failed = fate === "failed" || fate === "undone";
  run.gitCommands.push({
    name,
    args,
    folder: folder ?? undefined,
    isLost: folder === null,
    outcome: worked ? "ok" : failed ? "failed" : "unknown",
    isConditional: fate === "branch",
    position: run.touches.length,
  });
}

export function runCommand(command: Command, shell: Shell, fate: Fate, piped: Text): Result {
  const { run } = shell;
  if ((run.stepsLeft -= command.suffix.length) < 0) return {};
  const streams = streamsOf(command.redirects, piped);
  const { stdin } = streams;
  const silenced = streams.silenced || !!shell.silenced;
  const variables = variablesOf(shell);
  const words = command.args.map((word) => literal(word, variables));
  const { name = "", args, folders } = launchOf([command.name ? literal(command.name) : ":", ...words]);
  setVariables(command, name, shell, fate);
  const redirectsGit = trackGitLocation(command, name, shell);
  const launchedIn = folders.reduce<Folder>((from, to) => resolve(from, to) ?? null, shell.folder);
  const folder = redirectsGit && GIT_CLIENT.test(name) ? null : launchedIn;
  const isOwn = run.functions.has(name);
  run.seen?.push({
    name: isOwn ? "" : name,
    args,
    text: [...command.prefix, command.name, ...command.args]
      .map((word) => (word && "text" in word ? word.text : ""))
      .join(" "),
    folder: launchedIn,
    fate: shell.exited ? "maybe" : fate,
    isInBackground: !!shell.isInBackground,
    position: run.touches.length,
  });
  const asksForHelp = name !== "echo" && (args.includes("--help") || args.includes("--version"));
  const program = isOwn || asksForHelp ? undefined : PROGRAMS.get(name);
  if (name === "git worktree" && folder && fate !== "failed" && !asksForHelp) {
    run.worktrees.push(...worktreesNamed(args, folder, run.evidence.output));
  }
  const isGit = GIT_CLIENT.test(name) && !isOwn && !asksForHelp;
  if (!program) {
    if (isGit) noteGitCommand(command, shell, fate, folder, silenced);
    recordOpened(streams.touches(undefined), shell, fate);
    const inline = isOwn || command.args.some(isShapeless) ? [] : inlineScriptWrites(name, args, stdin);
    if (inline.length > 0) {
      const suspect =
        fate !== "passed" && (silenced || run.evidence.faults(name) || SCRIPT_ERROR.test(run.evidence.output));
      // A script that fails may have written first.
      record(inline, shell, { name, folder, fate, suspect, alone: false });
    }
    const text = SHELLS.has(name) && !isOwn ? scriptFor(args, stdin, shell) : undefined;
    if (text !== undefined) {
      const inner = { ...shell, folder, silenced, redirectsGit };
      forgetVariables(inner);
      return { inner: { text, shell: inner } };
    }
    return { worked: runBuiltin(name, args, shell, fate, silenced) };
  }

  const isFolder = (path: string) =>
    run.madeFolders.has(resolve(folder, path) ?? "") || (/grep|rg/.test(name) && run.evidence.showsFolder(path));
  const effect: Effect = command.args.some(isShapeless) ? {} : program({ args, stdin, isFolder });
  if (name === "mkdir" && fate !== "branch") {
    for (const path of splitArguments(args).operands) run.madeFolders.add(resolve(folder, path) ?? "/");
  }
  const { touches = [], stdout, searches } = effect;
  const suspect = fate !== "passed" && (silenced || run.evidence.faults(name));
  // A search that finds nothing fails, having read the file.
  const own = searches && fate !== "passed" ? unobserved(fate) : fate;
  const actor = { name, folder, fate: own, suspect, alone: touches.length <= 1 && !args.includes(undefined) };
  record(touches, shell, actor);
  // After its accesses, since "git mv" and "git rm" stage what they have just done.
  if (isGit) noteGitCommand(command, shell, fate, folder, silenced);
  const opened = streams.touches(stdout);
  if (stdout === undefined) recordOpened(opened, shell, fate);
  else record(opened, shell, { ...actor, folder: shell.folder, alone: touches.length === 0 });
  const blamed = () => opened.some(([touch]) => touch && run.evidence.blames(name, touch.path));
  return { worked: !searches && !suspect && !blamed(), stdout: streams.diverted ? undefined : stdout };
}
