// Follows a script's control flow, carrying down what its exit status proves of each part.
import type { AndOr, CompoundList, For, Pipeline, PipelineNode, Statement } from "unbash";
import { parsers } from "../reading/parsers";
import { recordOpened, type Result, runCommand } from "./command";
import { certainlyRan, Evidence, type Fate, unobserved } from "./evidence";
import { streamsOf } from "./redirections";
import { dropDoubtfulFolder, type ScriptState, type Shell } from "./shell";
import { forgetVariables, variablesOf } from "./variables";
import { literal, type Text } from "./words";

const SCRIPT_LIMITS = {
  characters: 1024 * 1024,
  nesting: 32,
  /** Commands, words and accesses together. */
  steps: 15_000,
  /** The parser may go over the whole script once for each substitution or here-document. */
  rereadCharacters: 20_000_000,
};

export const scriptStateFor = (output: string | undefined): ScriptState => ({
  evidence: new Evidence(output),
  touches: [],
  worktrees: [],
  gitCommands: [],
  madeFolders: new Set(),
  functions: new Set(),
  mayFailEarly: false,
  stepsLeft: SCRIPT_LIMITS.steps,
});

const subshell = (shell: Shell, fate: Fate): Shell => ({ ...shell, passed: fate === "passed" });

function walkList(statements: readonly Statement[], shell: Shell, fate: Fate): void {
  statements.forEach(({ command, background }, at) => {
    if (background)
      walk(command, { ...subshell(shell, "maybe"), isInBackground: true }, fate === "branch" ? fate : "maybe");
    else walk(command, shell, at === statements.length - 1 ? fate : unobserved(fate));
    dropDoubtfulFolder(shell);
  });
}

function walkChain({ commands, operators }: AndOr, shell: Shell, fate: Fate): void {
  const lastOr = operators.lastIndexOf("||");
  const hasFailed = fate === "failed" || fate === "undone";
  let isReached = certainlyRan(fate);
  commands.forEach((command, at) => {
    const isFallback = operators[at - 1] === "||";
    if (isFallback) dropDoubtfulFolder(shell);
    let own: Fate = isReached && !hasFailed ? "ran" : "maybe";
    if (isFallback || fate === "branch") own = "branch";
    else if (fate === "passed" && at > lastOr) own = fate;
    else if (hasFailed && at === commands.length - 1) own = "undone";
    const { worked = false } = walk(command, shell, own);
    if (!isFallback) isReached &&= worked;
  });
}

function walkPipeline({ commands, prefixes }: Pipeline, shell: Shell, whole: Fate): Result {
  const isNegated = prefixes.some(({ type }) => type === "Negation");
  const fate = isNegated ? unobserved(whole) : whole;
  let result: Result = {};
  commands.forEach((command, at) => {
    const own = at === commands.length - 1 ? fate : unobserved(fate);
    result = walk(command, commands.length > 1 ? subshell(shell, own) : shell, own, result.stdout);
  });
  return isNegated ? {} : result;
}

/** Where variables are followed, the body is walked once for each word. */
function walkLoop({ name, wordlist, body }: For, shell: Shell): void {
  const before = variablesOf(shell);
  const values = before && wordlist ? wordlist.map((word) => literal(word, before)) : [undefined];
  for (const value of values) {
    if (--shell.run.stepsLeft < 0) return;
    shell.variables = before && new Map(before).set(name.value, value);
    walkList(body.commands, shell, "branch");
  }
}

function walkNode(node: PipelineNode | AndOr, shell: Shell, fate: Fate, piped: Text): Result {
  const branch = (list: CompoundList | undefined) => {
    walkList(list?.commands ?? [], shell, "branch");
  };
  switch (node.type) {
    case "Command": {
      const result = runCommand(node, shell, fate, piped);
      if (result.inner) walkScript(result.inner.text, subshell(result.inner.shell, fate), fate);
      return result;
    }
    case "Pipeline":
      return walkPipeline(node, shell, fate);
    case "AndOr":
      walkChain(node, shell, fate);
      break;
    case "Subshell":
    case "BraceGroup":
      walkList(node.body.commands, node.type === "Subshell" ? subshell(shell, fate) : shell, fate);
      break;
    case "Redirected": {
      const streams = streamsOf(node.redirects, undefined);
      const { silenced } = shell;
      recordOpened(streams.touches(undefined), shell, fate);
      shell.silenced ||= streams.silenced;
      walk(node.command, shell, fate);
      shell.silenced = silenced;
      break;
    }
    case "If":
      walkList(node.clause.commands, shell, unobserved(fate));
      [node.then, ...node.elif.flatMap(({ clause, then }) => [clause, then]), node.else].forEach(branch);
      break;
    case "While":
      [node.clause, node.body].forEach(branch);
      break;
    case "For":
      walkLoop(node, shell);
      break;
    case "ArithmeticFor":
    case "Select":
      forgetVariables(shell);
      branch(node.body);
      break;
    case "Case":
      for (const { body } of node.items) branch(body);
      break;
    case "Function":
      shell.run.functions.add(node.name.value);
      break;
    default:
  }
  return {};
}

function walk(node: PipelineNode | AndOr, shell: Shell, fate: Fate, piped?: Text): Result {
  // What is not looked at may have changed the folder, so nothing after it is looked at either.
  if (shell.depth >= SCRIPT_LIMITS.nesting) shell.run.stepsLeft = 0;
  if (shell.exited === "yes" || --shell.run.stepsLeft < 0) return {};
  shell.depth++;
  const result = walkNode(node, shell, fate, piped);
  shell.depth--;
  return result;
}

/** Adds the script's accesses to `shell.run`. One that is past the limits, or is not valid Bash, has none. */
export function walkScript(text: string, shell: Shell, fate: Fate): void {
  if (text.length > SCRIPT_LIMITS.characters) return;
  if ((text.match(/[$<>]\(|\$\{|<</g)?.length ?? 0) * text.length > SCRIPT_LIMITS.rereadCharacters) return;
  const { commands, errors } = parsers().parseBash(text);
  if (!errors?.length) walkList(commands, shell, fate);
}
