// Lists what others may rely on, one promise to a line. `npm run pin-surface` adds the new ones to the pinned list.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { z } from "zod";
import { createDemo } from "../fixtures/demo/create-demo";
import manifest from "../package.json";
import { TOOLS } from "../src/mcp/tools";
import { root } from "./lib/root.mjs";

const PINNED = join(root, "test/public-surface.txt");
/** Objects whose keys are data, such as the names of tools. */
const KEYED_BY_DATA = /\.(?:toolCounts|errorCounts|avgLatencyMs|maxLatencyMs|input|output)$/;

type Demo = ReturnType<typeof createDemo>;

const runCli = ({ folder, env }: Demo, args: string[]) =>
  execFileSync(process.execPath, [join(root, "dist/cli.js"), ...args], {
    cwd: folder,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });

const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, capture]) => capture);

function* library() {
  const entry = join(root, "src/index.ts");
  const program = ts.createProgram([entry], { module: ts.ModuleKind.Preserve, lib: ["lib.es2023.d.ts"], types: [] });
  const checker = program.getTypeChecker();
  const isPublic = (member: ts.Symbol) =>
    !member.getJsDocTags().some(({ name }) => name === "internal") &&
    !member.declarations?.some(
      (one) => ts.getCombinedModifierFlags(one) & ts.ModifierFlags.NonPublicAccessibilityModifier,
    );
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!)) {
    yield `library ${exported.name}`;
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const members = [checker.getDeclaredTypeOfSymbol(symbol), checker.getTypeOfSymbol(symbol)].flatMap((type) =>
      type.getProperties(),
    );
    for (const { name } of members.filter(isPublic)) if (name !== "prototype") yield `library ${exported.name}.${name}`;
  }
}

function* flagsIn(help: string, owner: string) {
  // A wrapped description is indented further than an option.
  for (const option of help
    .split("Global Options:")[0]
    .split(/\n(?= {2}-)/)
    .slice(1)) {
    const flags = captures(option.trimStart().split(/ {2}|\n/)[0], /(?:^|, )(--?[\w-]+)/g);
    for (const flag of flags) if (flag !== "-h" && flag !== "--help") yield `${owner} ${flag}`;
    const choices = /\(choices:([^)]*)/.exec(option)?.[1] ?? "";
    for (const choice of captures(choices, /"(.+?)"/g)) yield `${owner} ${flags.at(-1)}=${choice}`;
  }
}

function* commandLine(demo: Demo) {
  const help = runCli(demo, ["--help"]);
  yield* flagsIn(help, "cli");
  for (const command of captures(help, /^ {2}([a-z][\w-]*)/gm).filter((name) => name !== "help")) {
    yield `cli ${command}`;
    yield* flagsIn(runCli(demo, [command, "--help"]), `cli ${command}`);
  }
}

function* fieldsOf(value: unknown, path: string): Generator<string> {
  if (Array.isArray(value)) for (const item of value) yield* fieldsOf(item, `${path}[]`);
  else if (value && typeof value === "object") {
    for (const [key, inner] of Object.entries(value)) {
      yield `${path}.${key}`;
      if (!KEYED_BY_DATA.test(`.${key}`)) yield* fieldsOf(inner, `${path}.${key}`);
    }
  }
}

function* jsonFields(demo: Demo) {
  const [id] = Object.values(demo.ids);
  const calls = [
    ...["index", "list", "stats", "doctor", "changes"].map((command) => [command]),
    ...["info", "files", "show", "diff", "resume", "pin"].map((command) => [command, id]),
    ["by-file", "src/links.js"],
    ["blame", "src/links.js"],
    ["search", "visits"],
    ["export", id, "--format", "json", "--output", join(demo.home, "export.json")],
    ["rename", id, "Named"],
    ["restore", id],
    ["forget", id],
    ["exclude", demo.folder],
  ];
  for (const args of calls) yield* fieldsOf(JSON.parse(runCli(demo, [...args, "--json"])), `json ${args[0]} $`);
}

function* editor() {
  const { commands, configuration, views, colors, languageModelTools } = manifest.contributes;
  for (const { command } of commands) yield `command ${command}`;
  for (const { id } of Object.values(views).flat()) yield `view ${id}`;
  for (const { id } of colors) yield `color ${id}`;
  for (const { name } of languageModelTools) yield `chat-tool ${name}`;
  for (const [name, setting] of [configuration].flat().flatMap(({ properties }) => Object.entries(properties))) {
    yield `setting ${name}`;
    for (const choice of "enum" in setting ? setting.enum : []) yield `setting ${name}=${choice}`;
  }
}

function* mcpTools() {
  for (const { name, input } of TOOLS) {
    yield `mcp ${name}`;
    for (const argument of Object.keys(z.toJSONSchema(input).properties ?? {})) yield `mcp ${name} ${argument}`;
  }
}

/** The CLI's share comes from dist/, as it answers on the demo. */
export function currentSurface() {
  const demo = createDemo();
  return new Set([...library(), ...commandLine(demo), ...jsonFields(demo), ...editor(), ...mcpTools()]);
}

export const pinnedSurface = () => readFileSync(PINNED, "utf8").split(/\r?\n/).filter(Boolean);

if (require.main === module)
  writeFileSync(PINNED, `${[...new Set([...pinnedSurface(), ...currentSurface()])].sort().join("\n")}\n`);
