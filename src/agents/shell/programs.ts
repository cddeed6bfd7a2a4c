// The programs whose use of files is known.
import { patchTouches } from "../calls/patch";
import { isFileName, type Program, reads, writes, written } from "./effect";
import { hasAny, hasOnly, names, splitArguments } from "./options";
import { sed } from "./sed";
import { copy, move, remove } from "./transfers";
import type { Text } from "./words";

const cat: Program = ({ args, stdin }) => ({
  touches: reads(splitArguments(args).operands),
  stdout: args.length === 0 || (args.length === 1 && args[0] === "-") ? stdin : undefined,
});

function viewer(valued: ReadonlySet<string>): Program {
  // "+5" is a line number to tail.
  return ({ args }) => ({ touches: reads(splitArguments(args, valued).operands.filter((path) => path?.[0] !== "+")) });
}

const headOrTail = viewer(names("n c b s lines bytes pid sleep-interval max-unchanged-stats"));
const NL_VALUED = names(
  "b d f h i l n s v w body-numbering section-delimiter footer-numbering header-numbering line-increment " +
    "join-blank-lines number-format number-separator starting-line-number number-width",
);

const SEARCH_VALUED = "e f m A B C d regexp file max-count after-context before-context context";
const GREP_VALUED = names(
  `${SEARCH_VALUED} D include exclude exclude-dir include-dir exclude-from label binary-files devices directories group-separator`,
);
const RG_VALUED = names(
  `${SEARCH_VALUED} g t T r j M E glob iglob type type-not type-add type-clear replace threads max-columns max-depth ` +
    "maxdepth max-filesize encoding engine color colors sort sortr pre pre-glob ignore-file context-separator " +
    "path-separator field-match-separator field-context-separator dfa-size-limit regex-size-limit hyperlink-format " +
    "hostname-bin generate",
);

function searcher(valued: ReadonlySet<string>, alwaysDescends: boolean): Program {
  return ({ args, isFolder }) => {
    const given = splitArguments(args, valued);
    if (hasAny(given, "files", "type-list")) return { searches: true };
    const paths = given.operands.slice(hasAny(given, "e", "f", "regexp", "file") ? 0 : 1);
    const descends =
      alwaysDescends || hasAny(given, "r", "R", "d", "recursive", "dereference-recursive", "directories");
    const isFile = (path: Text) => path && !path.endsWith("/") && (!descends || (isFileName(path) && !isFolder(path)));
    return { touches: reads(paths.filter(isFile)), searches: true };
  };
}

const TEE_OPTIONS = names("a append i ignore-interrupts p");

const tee: Program = ({ args, stdin }) => {
  const given = splitArguments(args);
  if (!hasOnly(given, TEE_OPTIONS)) return {};
  return { touches: writes(given.operands, written(hasAny(given, "a", "append"), stdin)), stdout: stdin };
};

const echo: Program = ({ args }) => {
  const words = args.slice(args[0] === "-n" ? 1 : 0);
  // Shells differ on what echo makes of a backslash, and of other options.
  if (words.some((word) => word?.includes("\\") ?? true) || /^-[neE]*$/.test(words[0] ?? "")) return {};
  return { stdout: words.join(" ") + (args[0] === "-n" ? "" : "\n") };
};

const PRINTF_CODES = new Map(Object.entries({ "\\n": "\n", "\\t": "\t", "\\r": "\r", "\\\\": "\\", "%%": "%" }));
const LONGEST_PRINTED = 1024 * 1024;

const printf: Program = ({ args }) => {
  const [format, ...values] = args.slice(args[0] === "--" ? 1 : 0);
  if (format === undefined || (args[0] !== "--" && format.startsWith("-")) || values.includes(undefined)) return {};
  const pieces = format.split(/([\\%][^]?)/);
  if (pieces.some((piece) => /^[\\%]/.test(piece) && piece !== "%s" && !PRINTF_CODES.has(piece))) return {};
  if (format.length * values.length > LONGEST_PRINTED) return {};
  let stdout = "";
  let used = 0;
  do {
    for (const piece of pieces) stdout += piece === "%s" ? (values[used++] ?? "") : (PRINTF_CODES.get(piece) ?? piece);
  } while (used > 0 && used < values.length);
  return { stdout };
};

const applyPatch: Program = ({ args, stdin }) => {
  const patch = args.length > 0 ? args[0] : stdin;
  return patch?.trimStart().startsWith("*** Begin Patch") ? { touches: [patchTouches(patch, undefined)] } : {};
};

/** Git expands these itself. */
const PATHSPEC = /[*?[]|^:/;
const gitRemove: Program = (invocation) =>
  remove({ ...invocation, args: invocation.args.map((word) => (word && PATHSPEC.test(word) ? undefined : word)) });

const grep = searcher(GREP_VALUED, false);
const printsNothing: Program = () => ({ stdout: "" });
const touchesNothing: Program = () => ({});

/** Each says so when it fails, and fails seldom. */
export const PROGRAMS = new Map<string, Program>(
  Object.entries({
    cat,
    head: headOrTail,
    tail: headOrTail,
    nl: viewer(NL_VALUED),
    sed,
    gsed: sed,
    tee,
    echo,
    printf,
    grep,
    egrep: grep,
    fgrep: grep,
    rg: searcher(RG_VALUED, true),
    cp: copy,
    mv: move,
    rm: remove,
    "git mv": move,
    "git rm": gitRemove,
    apply_patch: applyPatch,
    applypatch: applyPatch,
    ":": printsNothing,
    true: printsNothing,
    mkdir: touchesNothing,
    chmod: touchesNothing,
    touch: touchesNothing,
    export: touchesNothing,
  }),
);
