// How many of a script's commands may change a file's text, whether or not they name the file.
import type { AndOr, Command, PipelineNode, Redirection, Statement } from "unbash";
import { sumOf } from "../../model/collections";
import { parsers } from "../reading/parsers";
import { launchOf } from "./launch";
import { names } from "./options";
import { hereText, literal, type Text } from "./words";

const LONGEST_SCRIPT = 100_000;

const LOOKERS = new Set([
  ...names(
    "cat nl head tail wc grep egrep fgrep rg ls pwd cd echo printf true sleep which stat file diff cut tr jq mkdir",
  ),
  ...[...names("status diff log show grep blame ls-files rev-parse branch add")].map((name) => `git ${name}`),
]);
/** Compilers and test runners that are called directly. A project's own script, such as `npm test`, may format too. */
const CHECKERS =
  /^(?:go (?:build|test|vet)|cargo (?:build|check|test)|(?:python3? -m )?pytest|node --(?:test|check))(?: |$)/;
/** With these, a program that otherwise only looks writes files, or runs another. */
const WRITING_OPTION = /^--?(?:output|exec|ok|delete|fprint|fls|pre$|fix|.*(?:update|snapshot))/;

function onlyLooks(name: Text, args: readonly Text[]): boolean {
  if (name === undefined || args.some((word) => WRITING_OPTION.test(word ?? ""))) return false;
  if (name === "sed") {
    const [quiet, lines = "", ...files] = args;
    return quiet === "-n" && /^[\d,$p; ]+$/.test(lines) && !files.some((word) => word?.startsWith("-"));
  }
  return name === "find" || LOOKERS.has(name) || CHECKERS.test([name, ...args.slice(0, 2)].join(" "));
}

function opensFile(redirection: Redirection): boolean {
  if (redirection.type === "HereDoc" || !redirection.operator.includes(">")) return false;
  return !(redirection.operator === ">&" ? /^\d*-?$/ : /^\/dev\//).test(literal(redirection.target) ?? "?");
}

const RUNS_COMMAND = /[$<>]\(|`/;

/** A substitution may run anything. */
function hasSubstitution({ prefix, suffix }: Command): boolean {
  return [...prefix, ...suffix].some((part) => {
    if (part.type === "HereDoc") return hereText(part) === undefined;
    const word = part.type === "Word" || part.type === "Assignment" ? part : part.target;
    return literal(word) === undefined && RUNS_COMMAND.test(word?.text ?? "");
  });
}

const inList = (statements: readonly Statement[]) => sumOf(statements, ({ command }) => writersIn(command));

function writersIn(node: PipelineNode | AndOr): number {
  switch (node.type) {
    case "Command": {
      if (hasSubstitution(node)) return Infinity;
      const { name, args } = launchOf(node.name ? [node.name, ...node.args].map((word) => literal(word)) : []);
      return Number(!onlyLooks(name, args)) + node.redirects.filter(opensFile).length;
    }
    case "Pipeline":
    case "AndOr":
      return sumOf<PipelineNode | AndOr>(node.commands, writersIn);
    case "Subshell":
    case "BraceGroup":
      return inList(node.body.commands);
    default:
      return Infinity;
  }
}

/** Infinity where there is no telling, as for a loop. */
export function countWriters(script: string): number {
  if (script.length > LONGEST_SCRIPT) return Infinity;
  try {
    const { commands, errors } = parsers().parseBash(script);
    return errors?.length ? Infinity : inList(commands);
  } catch {
    return Infinity;
  }
}
