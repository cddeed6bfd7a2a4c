import type { AndOr, PipelineNode } from "unbash";
import { baseName } from "../../model/paths";
import { clip } from "../../model/text";
import { parsers } from "../reading/parsers";
import { launchOf } from "./launch";
import { names } from "./options";
import { literal, type Text } from "./words";

const LONGEST_SCRIPT = 20_000;
const LONGEST_NAME = 60;
/** Commands that only prepare for the work or report on it, and so do not name a script. */
const INCIDENTAL = names("cd pushd popd export set source . echo printf sleep true exit");
const WITH_SUBCOMMANDS = names(
  "go cargo npm npx pnpm yarn bun deno mise make just gh docker kubectl dotnet mvn gradle gradlew pip uv poetry bundle",
);
/** Subcommands that say little without the next word. */
const GENERAL = names("run exec pr issue mod tool compose");

function nameOf(words: readonly Text[]): string | undefined {
  const { name, args } = launchOf(words);
  if (!name || INCIDENTAL.has(name)) return undefined;
  const program = baseName(name);
  const [first, second] = args.slice(0, 2).map((word) => (/^[a-z][\w:-]*$/i.test(word ?? "") ? word : undefined));
  if (program.startsWith("python") && args[0] === "-m" && second) return `${program} -m ${second}`;
  if (!first || !WITH_SUBCOMMANDS.has(program)) return program;
  return second && GENERAL.has(first) ? `${program} ${first} ${second}` : `${program} ${first}`;
}

function namesIn(node: PipelineNode | AndOr): string[] {
  switch (node.type) {
    case "Command":
      return [nameOf(node.name ? [node.name, ...node.args].map((word) => literal(word)) : []) ?? []].flat();
    case "Pipeline":
      return node.commands.flatMap(namesIn).slice(0, 1);
    case "AndOr":
      return node.commands.filter((_, at) => node.operators[at - 1] !== "||").flatMap(namesIn);
    case "Redirected":
      return namesIn(node.command);
    case "Subshell":
    case "BraceGroup":
      return node.body.commands.flatMap(({ command }) => namesIn(command));
    default:
      return [];
  }
}

/** What a script is for, such as "go test": its last real command, and of a pipeline the first. */
export function commandName(script: string): string | undefined {
  try {
    const { commands } = parsers().parseBash(script.slice(0, LONGEST_SCRIPT));
    const name = commands.flatMap(({ command }) => namesIn(command)).at(-1);
    return name && clip(name, LONGEST_NAME);
  } catch {
    // What the parser cannot take goes by its tool's name.
    return undefined;
  }
}
