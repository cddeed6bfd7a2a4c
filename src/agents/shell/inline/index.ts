// Interpreters that are handed their script on the command line or by a here-document.
import type { FileTouch } from "../../../model/events";
import { writes } from "../effect";
import { hasAny, hasOnly, names, splitArguments, valuesOf } from "../options";
import { substitutionsOf } from "../sed";
import type { Text } from "../words";
import { writesOfScript } from "./evaluate";
import type { Language } from "./tokens";

interface Interpreter {
  /** The options that take the script. */
  script: string[];
  valued: ReadonlySet<string>;
  /** Any other option may run something else, elsewhere, or nothing. */
  allowed: ReadonlySet<string>;
}

function interpreter(script: string, valued: string, flags: string): Interpreter {
  return {
    script: script.split(" "),
    valued: names(`${script} ${valued}`),
    allowed: names(`${script} ${valued} ${flags}`),
  };
}

const INTERPRETERS: Record<Language, Interpreter> = {
  python: interpreter("c", "W X", "u B I E s S"),
  node: interpreter("e eval", "input-type", "no-warnings"),
  ruby: interpreter("e", "r i", "w p n l a 0 7"),
  perl: interpreter("e E", "M C i", "w p n l a 0 7"),
};

const LANGUAGE = /(?:^|\/)(?:(python)[\d.]*|(node|ruby|perl))$/;
/** What an interpreter prints when its script dies. */
export const SCRIPT_ERROR = /^Traceback \(most|^\w*Error\b|\(\w+Error\)$| at (?:-e|-) line \d|^Can't /m;

/** As with sed, `s/old/new/` on literal text. To Perl, `&` is itself, and `$` and `@` begin variables. */
function inPlaceWrites(files: Text[], script: Text, isByLine: boolean): FileTouch[][] {
  const isPlain = isByLine && script !== undefined && !/[$@&]/.test(script);
  const substitutions = isPlain && substitutionsOf(script, true);
  return writes(files, { kind: "update", ...(substitutions && { substitutions }) });
}

/** The writes of a command, if it is an interpreter's and the script is there to read. */
export function inlineScriptWrites(name: string, args: Text[], stdin: Text): FileTouch[][] {
  if ((name === "uv" || name === "poetry") && args[0] === "run" && args[1]?.startsWith("python")) {
    return inlineScriptWrites(args[1], args.slice(2), stdin);
  }
  const [, python, other] = LANGUAGE.exec(name) ?? [];
  const language = (python ?? other) as Language | undefined;
  if (!language) return [];
  const { script: scriptOptions, valued, allowed } = INTERPRETERS[language];
  // "-i" takes a backup's suffix only if that is joined to it.
  const given = splitArguments(
    args.map((word) => word?.replace(/^(-[a-z\d]*i)$/, "$1~")),
    valued,
    true,
  );
  if (!hasOnly(given, allowed)) return [];
  const parts = valuesOf(given, ...scriptOptions);
  const fromInput = given.operands.length === 0 || given.operands[0] === "-" ? stdin : undefined;
  const script = parts.length === 0 ? fromInput : parts.includes(undefined) ? undefined : parts.join("\n");
  if (hasAny(given, "i")) {
    const isByLine = language === "perl" && hasAny(given, "p") && !hasAny(given, "0");
    return parts.length > 0 ? inPlaceWrites(given.operands, script, isByLine) : [];
  }
  return script === undefined ? [] : writesOfScript(script, language).map((touch) => [touch]);
}
