// Tells from a command's words whether it tests, lints or builds.
import type { CheckKind } from "../../model/checks";
import { baseName } from "../../model/paths";
import { names } from "./options";
import type { Text } from "./words";

export interface CheckCommand {
  kind: CheckKind;
  isPartial: boolean;
  /** What a task runner was asked for. */
  tasks: string[];
  /** What it changes into first. */
  folders: Text[];
}

const kindsByName = (lists: Partial<Record<CheckKind, string>>) =>
  new Map(Object.entries(lists).flatMap(([kind, list]) => list.split(", ").map((name) => [name, kind as CheckKind])));

/** A program, with the subcommand or option that makes it a check. The longest that fits counts. */
const TOOLS = kindsByName({
  test:
    "go test, gotestsum, cargo test, cargo nextest run, pytest, py.test, unittest, tox, nox, jest, vitest, vitest run, " +
    "mocha, ava, playwright test, cypress run, node --test, rspec, rails test, phpunit, pest, ctest, bats, dotnet test, " +
    "swift test, zig build test, bazel test, flutter test, dart test, xcodebuild test, manage.py test",
  lint:
    "go vet, golangci-lint run, staticcheck, cargo clippy, cargo fmt --check, ruff check, ruff format --check, " +
    "black --check, flake8, pylint, mypy, pyright, eslint, oxlint, stylelint, biome check, biome lint, biome ci, " +
    "prettier --check, tsc --noEmit, vue-tsc, rubocop, phpstan analyse, shellcheck, swiftlint, ktlint, hadolint, " +
    "actionlint, pre-commit run, flutter analyze, dart analyze, terraform validate",
  build:
    "go build, go test -c, cargo build, cargo check, cargo test --no-run, tsc, webpack, vite build, next build, " +
    "cmake --build, ninja, dotnet build, msbuild, swift build, zig build, bazel build, flutter build, xcodebuild build, " +
    "docker build, mvn install, mvnw install",
});
const SUBCOMMANDS_FIRST = [...TOOLS]
  .map(([name, kind]) => ({ words: name.split(" "), kind }))
  .sort((a, b) => b.words.length - a.words.length);

/** These take one task, and hand it the rest of their words. */
const SCRIPT_RUNNERS = names("npm pnpm yarn bun deno mise composer mix hatch pdm poe nx");
/** These take any number of tasks. */
const TASK_RUNNERS = names("make gmake just task rake gradle gradlew mvn mvnw sbt turbo");
const RUN_WORDS = names("run run-script task");
/** These run the program that follows them. */
const LAUNCHER =
  /^(?:npx|bunx|pnpx|uvx|python[\d.]*|(?:npm|pnpm|yarn|bundle|mise) (?:exec|dlx|x)|(?:uv|poetry|pipenv|pdm|hatch) run|go tool)$/;

const TASK_WORDS = kindsByName({
  test: "test, tests, spec, e2e, unittest",
  lint: "lint, vet, clippy, typecheck, types, eslint, credo",
  build: "build, compile, assemble, package",
  check: "check, verify, validate, ci",
});
const OTHER_WORK = names("watch dev serve clean setup install generate gen update deploy publish release docs");

const ASKS_ONLY = names(
  "h help V version dry-run list listTests co collect-only watch watchAll init showConfig print-config",
);
/** To these, `-v` is not "verbose" but "version". */
const V_IS_VERSION = names("tsc eslint jest vitest webpack make");
const FOLDER_OPTIONS = names("C directory prefix cwd dir cd project-dir");
const FILTERS = names(
  "run skip short k grep testNamePattern testPathPattern test-name-pattern filter tests test Dtest package pl lib bin " +
    "lf last-failed onlyChanged changed shard",
);
/** Short options whose meaning depends on the program. */
const FILTERS_OF: Record<string, string | undefined> = {
  cargo: "p",
  pytest: "m",
  jest: "t",
  vitest: "t",
  mocha: "g",
  playwright: "g",
  rspec: "e",
  ctest: "R",
  npm: "w t workspace",
  pnpm: "F t",
  yarn: "t",
  gradle: "x",
  gradlew: "x",
};
const VALUED = names(
  "o tags build-tags timeout count ldflags parallel coverprofile config reporter format max-warnings features target " +
    "project configuration python with extra jobs maxfail tb file",
);

interface Words {
  operands: Text[];
  options: Set<string>;
  folders: Text[];
  hasFilter: boolean;
}

/** Unlike getopt, it takes `-run` for one option, as Go and Maven do. */
function wordsOf(program: string, args: readonly Text[]): Words {
  const ownFilters = names(FILTERS_OF[program] ?? "");
  const words: Words = { operands: [], options: new Set(), folders: [], hasFilter: false };
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = /^--?([^=]*)(?:=([^]*))?$/.exec(args[at] ?? "") ?? [];
    if (name === undefined) words.operands.push(args[at]);
    else if (/^[a-z]/i.test(name) && !(name === "watch" && value === "false")) {
      words.options.add(name);
      words.hasFilter ||= FILTERS.has(name) || ownFilters.has(name);
      const choosesProject = /^(?:filter|workspace|F|w)$/.test(name) && SCRIPT_RUNNERS.has(program);
      if (FOLDER_OPTIONS.has(name)) words.folders.push(value ?? args[++at]);
      else if (value === undefined && (VALUED.has(name) || choosesProject || /^\d+$/.test(args[at + 1] ?? ""))) at++;
    }
  }
  return words;
}

/** By the first word that tells, so "build:tests" builds and "integrationTest" tests. */
function kindOfTask(task: Text = ""): CheckKind | undefined {
  const words = task.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  if (words.some((word) => OTHER_WORK.has(word)) || /[/=]/.test(task)) return undefined;
  const kinds = words.flatMap((word) => TASK_WORDS.get(word) ?? []);
  return kinds.find((kind) => kind !== "check") ?? (/^(?:type|fmt|format).?check/i.test(task) ? "lint" : kinds[0]);
}

const EVERYTHING = /^(?:\.|\.\/|\.\/\.\.\.|\/\/\.\.\.)$/;
const narrows = (operand: Text) => !EVERYTHING.test(operand ?? "");

function ofTool(program: string, { operands, options, folders, hasFilter }: Words): CheckCommand | undefined {
  for (const { words, kind } of SUBCOMMANDS_FIRST) {
    if (words[0] !== program) continue;
    const subcommands = words.slice(1).filter((word) => !word.startsWith("-"));
    const hasOptions = words.every((word) => !word.startsWith("-") || options.has(word.replace(/^-+/, "")));
    if (!hasOptions || subcommands.some((word, at) => operands[at] !== word)) continue;
    const targets = operands.slice(subcommands.length);
    // Go takes only the package in its folder, unless it is told "./...".
    const isOnePackage = program === "go" && !targets.includes("./...");
    return { kind, isPartial: hasFilter || isOnePackage || targets.some(narrows), tasks: [], folders };
  }
  return undefined;
}

function ofRunner(program: string, { operands, options, folders, hasFilter }: Words): CheckCommand | undefined {
  const hasRunWord = RUN_WORDS.has(operands[0] ?? "");
  const given = operands.slice(Number(hasRunWord));
  if (SCRIPT_RUNNERS.has(program)) {
    const [task = "", ...rest] = given;
    // "npm ci" installs.
    const kind = task === "ci" && !hasRunWord ? undefined : kindOfTask(task);
    return kind && { kind, isPartial: hasFilter || rest.some(narrows), tasks: [task], folders };
  }
  if (!TASK_RUNNERS.has(program) || options.has("n")) return undefined;
  const tasks = given.filter((task): task is string => kindOfTask(task) !== undefined);
  const isDefault = program.endsWith("make") && given.every((word) => word === "all" || word?.includes("="));
  const [kind, another] = new Set(isDefault ? (["build"] as const) : tasks.map(kindOfTask));
  const choosesSome = (word: Text) =>
    /^\w*(?:test|pkg|run|filter|args|file)\w*=|^:?[\w-]+:.*[a-z]$|[/.]/i.test(word ?? "/");
  const isPartial = hasFilter || given.some(choosesSome);
  return kind && { kind: another ? "check" : kind, isPartial, tasks, folders };
}

/** A project's own script, such as `./scripts/test.sh`. */
function ofScript(path: string, { operands, hasFilter }: Words): CheckCommand | undefined {
  const isOwnScript = /^(?:\.\/)?(?:[^/]+\.sh|(?:scripts?|bin|ci|hack)\/[^/]+)$/.test(path);
  const kind = isOwnScript ? kindOfTask(baseName(path)) : undefined;
  return kind && { kind, isPartial: hasFilter || operands.some(narrows), tasks: [], folders: [] };
}

/** The words after a launcher such as `npx` or `uv run`, if there is one. */
function launched(program: string, args: readonly Text[], { operands }: Words): Text[] | undefined {
  const own = LAUNCHER.test(`${program} ${operands[0] ?? ""}`) ? 1 : LAUNCHER.test(program) ? 0 : undefined;
  if (own === 1 && program === "mise") return args.slice(args.indexOf("--") + 1);
  // These also run an installed program by its bare name.
  const skipped = own ?? (/^(?:pnpm|yarn|bun|bash|sh)$/.test(program) ? 0 : undefined);
  const next = skipped === undefined ? undefined : operands[skipped];
  return next === undefined ? undefined : args.slice(args.indexOf(next));
}

const MOST_LAUNCHERS = 3;

export function checkCommand(name: Text, args: readonly Text[], depth = 0): CheckCommand | undefined {
  if (name === undefined || depth > MOST_LAUNCHERS) return undefined;
  const program = baseName(name).replace(/(?<=.)@.*|\.(?:exe|cmd|bat)$/, "");
  const words = wordsOf(program, args);
  if ([...words.options].some((option) => ASKS_ONLY.has(option))) return undefined;
  if (words.options.has("v") && V_IS_VERSION.has(program)) return undefined;
  const [next, ...rest] = launched(program, args, words) ?? [];
  const inner = checkCommand(next, rest, depth + 1);
  if (inner) return { ...inner, folders: words.folders };
  return ofTool(program, words) ?? ofRunner(program, words) ?? ofScript(name, words);
}
