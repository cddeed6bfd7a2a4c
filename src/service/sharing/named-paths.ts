// The paths that a call may have read or written. It errs towards too many: one too few lets a private file leave.
import { isAbsolutePath, joinPath, parentOf, slashed, unprefixed } from "../../model/paths";
import type { ToolCall } from "../../model/events";
import { childOf, entriesOf, exists, statOf } from "../../repository/disk";

/** A script that names more is not looked at, and counts as private. */
const MOST_WORDS = 5000;
const MOST_MATCHES = 1000;
const LONGEST_PATH = 1024;
/** Stands for a path that certainly or possibly lies outside the repository. */
const ELSEWHERE = "/";

const BETWEEN_WORDS = /[\s"'`;|&<>(),=]+/;
const QUOTED = /"([^"\n]{1,300})"|'([^'\n]{1,300})'|((?:[^\s\\]{1,100}\\ ){1,10}\S{1,100})/g;
const CHANGE_OF_FOLDER = /(?:\b(?:cd|pushd|Set-Location)|\s-C)\s+(?:"([^"\n]+)"|'([^'\n]+)'|([^\s;&|)]+))/g;
const IN_HOME = /^(?:~[a-z]*|\$\{?(?:HOME|TMPDIR|XDG_\w+)\}?|%\w+%|\$env:\w+)[\\/]/i;
const HOME_ITSELF = /^(?:~|\$HOME|\$\{HOME\})$/;
/** A command that prints the names or the text of a folder's files, with its arguments. */
const FOLDER_READER = /(?:^|[\s;&|("'])(?:ls|dir|tree|find|fd|du|grep|rg|ag|tar|zip|diff|Get-ChildItem)\s([^;&|\n]*)/g;
const HARMLESS = /^\/(?:dev\/(?:null|zero|tty|u?random|std\w+|fd\/\d+)|(?:usr\/(?:local\/)?)?s?bin\/[\w.-]+)$/;
/** Tells a path from an address's, such as /api/users, or from a pattern between slashes. */
const TOP_FOLDER = /^\/(?:home|Users|root|tmp|private|var|etc|opt|usr|mnt|media|srv|run|proc|Volumes|workspaces?)\//;
/** So does an ending, as in /data/customers.csv on a disk that is not here. */
const FILE_ENDING = /\w\.[a-z]\w{0,7}$/i;
const PATH_FIELD = /path|file|dir|folder|cwd|ur[il]|glob|include/i;
/** As grep begins a line, and as head and diff name a file. */
const FILE_IN_OUTPUT = /^(?:([^\s:]{1,300}?)(?::|-\d+-)|==> (.{1,300}) <==$|(?:\+\+\+|---) (?:[ab]\/)?(\S{1,300}))/gm;
const WILDCARD = /[*?[{]/;

const captured = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, first, second, third]) => first ?? second ?? third ?? "");

function textsIn(value: unknown, field = ""): { text: string; field: string }[] {
  if (typeof value === "string") return [{ text: value, field }];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => textsIn(item, Array.isArray(value) ? field : name));
}

/** Also what follows a colon or an "@", as in `git show HEAD:.env` and `curl -d @.env`. */
function wordsOf(script: string): string[] {
  const words = [...script.split(BETWEEN_WORDS), ...captured(script, QUOTED).map((one) => one.replaceAll("\\ ", " "))];
  return words.map(unprefixed).flatMap((word) => (/^(?:[a-z]:[\\/]|\w+:\/\/)/i.test(word) ? word : word.split(/[:@]/)));
}

/** A bare word that is given to such a command may be a folder, as in `ls private` and `ls ~`. */
const foldersReadBy = (script: string) =>
  captured(script, FOLDER_READER)
    .flatMap((rest) => rest.split(BETWEEN_WORDS))
    .filter((word) => HOME_ITSELF.test(word) || /^(?:\.\.|[\p{L}\p{N}_][\p{L}\p{N}_-]*)$/u.test(word));

/** Braces and classes match anything, which is more than they do in a shell. */
function isMatch(glob: string, name: string): boolean {
  if (name.startsWith(".") && !/^[.{]/.test(glob)) return false;
  const [first = "", ...rest] = glob.split(/\{[^}]*\}?|\[[^\]]*\]?|[*?]/);
  let at = first.length;
  const follows = (piece: string) => (at = name.indexOf(piece, at)) >= 0;
  return name.startsWith(first) && name.endsWith(rest.at(-1) ?? "") && rest.every(follows);
}

/** The files on this disk that a pattern matches. */
function matchesOf(pattern: string): string[] {
  const [top = "", ...parts] = slashed(pattern).split("/");
  let found = [`${top}/`];
  for (const part of parts) {
    const namesIn = (folder: string) =>
      WILDCARD.test(part) ? entriesOf(folder).flatMap(({ name }) => (isMatch(part, name) ? name : [])) : [part];
    found = found.flatMap((folder) => namesIn(folder).map((name) => childOf(folder, name))).slice(0, MOST_MATCHES);
  }
  return found.filter((path) => statOf(path)?.isFile());
}

/** Takes a recorded path to where it would be on this disk. */
type OnDisk = (path: string) => string | undefined;

function pathsMeant(given: string, folders: readonly string[], onDisk: OnDisk): string[] {
  if (given.length > LONGEST_PATH || !/[\p{L}\p{N}*]/u.test(given) || /^(?!file:)\w+:\/\//.test(given)) return [];
  if (IN_HOME.test(given)) return [ELSEWHERE];
  // Whatever folder a variable holds, the rest may name an ignored file.
  const word = given.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, "").replace(/^\$\{?\w+\}?\//, "");
  // To Go, "cmd/..." is that folder with all below it.
  if (word.endsWith("/...")) return pathsMeant(word.slice(0, -"...".length), folders, onDisk);
  if (HARMLESS.test(word) || unprefixed(word).startsWith("//")) return [];
  if (word.startsWith("/")) {
    const top = /^\/[^/]+/.exec(word)?.[0];
    const looksLikePath = TOP_FOLDER.test(word) || FILE_ENDING.test(word);
    if (!looksLikePath && onDisk(word) === undefined && !(top && exists(top))) return [];
  }
  const isShaped = /[./]/.test(word) || isAbsolutePath(word);
  const paths = isAbsolutePath(word) ? [word] : folders.map((folder) => joinPath(folder, word.replace(/^\.\\/, "")));
  return paths.flatMap((path) => {
    // A backslash in a word that is no Windows path is an escape.
    if (slashed(path).includes("\\")) return [];
    const here = onDisk(path);
    if (WILDCARD.test(word)) return [...(isShaped ? [path.replace(/\*+$/, "")] : []), ...(here ? matchesOf(here) : [])];
    // A bare word is mostly no file: "build" in `go build`.
    return isShaped || (here && statOf(here)?.isFile()) ? path : [];
  });
}

/** Absolute, as recorded. `cwd` is the session's own folder. */
export function pathsNamedBy(call: ToolCall, cwd: string | undefined, onDisk: OnDisk): string[] {
  const { toolKind, files, scripts = [], input, output = "" } = call;
  const touched = files.flatMap(({ path, change }) => [path, change?.from ?? []].flat());
  // What these wrote or read may mention any file.
  if ((toolKind === "edit" || toolKind === "read") && files.length > 0) return touched;

  const texts = textsIn(input);
  const isShell = toolKind === "shell" || scripts.length > 0;
  const commands = (scripts.length > 0 ? scripts : isShell ? texts : []).map(({ text }) => text);
  const fields = texts.filter(({ text, field }) => (PATH_FIELD.test(field) ? !text.includes("\n") : !/\s/.test(text)));
  // A patch that could not be applied has no files, but names them.
  const inText = toolKind === "edit" && typeof input === "string" ? wordsOf(input) : [];
  const words = new Set([...commands.flatMap(wordsOf), ...fields.map(({ text }) => text), ...inText]);
  if (words.size > MOST_WORDS) return [ELSEWHERE];

  const starts = scripts.length > 0 ? scripts.map((script) => script.cwd ?? cwd) : [cwd];
  const folders = new Set(starts.map((folder) => folder ?? ELSEWHERE));
  for (const target of commands.flatMap((text) => captured(text, CHANGE_OF_FOLDER))) {
    if (/^(?:~|\$\{?HOME)/.test(target) || folders.size > 20) return [ELSEWHERE];
    for (const folder of [...folders]) folders.add(joinPath(folder, target));
  }
  const searches = isShell || toolKind === "search";
  const named = [...words].flatMap((word) => pathsMeant(word, [...folders], onDisk));
  for (const word of new Set(commands.flatMap(foldersReadBy))) {
    const paths = [...folders].map((folder) => joinPath(folder, word));
    if (HOME_ITSELF.test(word)) named.push(ELSEWHERE);
    else named.push(...paths.filter((path) => word === ".." || statOf(onDisk(path) ?? "")?.isDirectory()));
  }
  // A search prints lines of files that its command does not name.
  const printed = searches ? [...new Set(captured(output, FILE_IN_OUTPUT))] : [];
  const searched = [...folders, ...named.filter((path) => statOf(onDisk(path) ?? "")?.isDirectory())];
  const found = printed.filter((word) => !isAbsolutePath(word) || onDisk(parentOf(slashed(word)) ?? word));
  const inOutput = found.flatMap((word) => pathsMeant(word, searched.slice(0, 20), onDisk)).filter(onDisk);
  return [...touched, ...(searches ? folders : []), ...named, ...inOutput];
}
