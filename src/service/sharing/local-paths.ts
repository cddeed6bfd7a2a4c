// Takes the paths of home folders and checkouts out of text, however a program has spelled them.
import { baseName, pathBelow, slashed } from "../../model/paths";
import { pathMark } from "../../model/shared-paths";

export interface LocalFolders {
  /** The checkouts of the repository that is shared. */
  own: readonly string[];
  /** Those of other repositories. */
  others: readonly string[];
  homes: readonly string[];
}

const LONGEST_EXCERPT = 2000;
const HOME = /^(?:(?:[a-z]:|\/mnt\/[a-z]|\/[a-z]|\/var)?\/(?:home|Users)\/[^/]+|\/root)(?=\/|$)/i;

/** The home folder that a path lies in, by its looks: the transcript may be from a container, or another machine. */
export const homeOf = (path: string): string | undefined => HOME.exec(slashed(path))?.[0];

/** Plain, escaped once or twice as in JSON, or as in a URL. */
const SLASH = String.raw`(?:\\{1,4}/?|/{1,2}|%2F|%5C)`;
/** Agents name a project's folder after its path, with dashes. */
const SEPARATOR = `(?:${SLASH}|-)`;
const escaped = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

function spellingsOfName(name: string): string {
  return name.normalize().replace(/[^a-z0-9]/giu, (sign) => {
    const forms = [sign, sign.normalize("NFD")].flatMap((form) => [
      form,
      Buffer.from(form).toString("hex").replace(/../g, "%$&"),
      form.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    ]);
    return `(?:${[...new Set([...forms, `\\${sign}`, "-"])].map(escaped).join("|")})`;
  });
}

function spellingsOf(folder: string, homes: readonly string[]): string | undefined {
  const [, drive, rest = ""] = /^(?:([a-z]):)?(.*)/is.exec(folder) ?? [];
  const names = rest.split("/").filter(Boolean).map(spellingsOfName);
  if (names.length === 0) return undefined;
  const onDrive = drive ? `(?:(?:/mnt|/cygdrive)?/${drive}(?=/)|/?${drive}(?::|%3A)|\\b${drive}-?)?` : "(?:/private)?";
  const start = `(?:file:/{0,2})?${onDrive}`;
  // One name alone, as in /app, is also an ordinary word and a part of many other paths.
  const whole =
    names.length === 1
      ? String.raw`(?:(?<![\w.~/*@})\]<-])|(?<=\\[nt]))${start}${SLASH}${names.join("")}`
      : `(?:${start}${SEPARATOR}|\\b)${names.join(SEPARATOR)}`;
  const fromHome = homes.flatMap((home) => pathBelow(home, folder) || []);
  const short = fromHome.map(
    (below) => String.raw`(?:~|\$HOME|\$\{HOME\})${SLASH}${below.split("/").map(spellingsOfName).join(SLASH)}`,
  );
  return [whole, ...short].join("|");
}

type Kind = keyof LocalFolders;

function replacer(folder: string, kind: Kind, homes: readonly string[], isCode: boolean): (text: string) => string {
  const spellings = spellingsOf(folder, homes);
  if (spellings === undefined) return (text) => text;
  const isOneName = folder.split("/").filter(Boolean).length === 1;
  const pattern = new RegExp(`(?:${spellings})(?:(${SLASH})(?=[^\\s"'\`])|(?=([\\w-]|\\.\\w))|)`, "gi");
  // Most texts have no path, and a plain word is found much sooner.
  const hint = new RegExp(
    baseName(folder)
      .match(/[a-z0-9]+/gi)
      ?.at(-1) ?? "",
    "i",
  );
  const replacement = (found: string, slash?: string, goesOn?: string) => {
    if (isCode && !(goesOn && isOneName))
      return pathMark(found.slice(0, slash ? -slash.length : undefined)) + (slash ?? "");
    // A longer name, such as that of a folder beside it.
    if (goesOn) return isOneName ? found : kind === "homes" ? "…" : `…/${baseName(folder)}`;
    // With dashes, it is one name inside another path.
    if (!/[^/\\][/\\]+[^/\\]|%/.test(found) && !isOneName) return `[folder]${slash ?? ""}`;
    if (kind === "own") return slash ? "" : ".";
    return (kind === "homes" ? "~" : "[another repository]") + (slash ?? "");
  };
  return (text) => (hint.test(text) ? text.replace(pattern, replacement) : text);
}

/** A path in the repository becomes relative to its root, and a home folder becomes "~". In code, each becomes a mark. */
export function pathRemover(folders: LocalFolders, { isCode = false } = {}): (text: string) => string {
  const homes = [...new Set(folders.homes.map(slashed))];
  const kinds = new Map<string, Kind>();
  for (const kind of ["others", "homes", "own"] as const)
    for (const one of folders[kind]) kinds.set(slashed(one), kind);
  // The innermost first.
  const sorted = [...kinds].sort(([a], [b]) => b.length - a.length || (a < b ? -1 : 1));
  const replacers = sorted.map(([folder, kind]) => replacer(folder, kind, homes, isCode));
  const withoutCut = (text: string) =>
    text.replace(/(?<!\S)\S*\/\S*…/g, (cut) => {
      const opening = cut.slice(cut.indexOf("/"), -1);
      return opening.length > 1 && sorted.some(([folder]) => folder.includes(opening)) ? "…" : cut;
    });
  return (text) => {
    const removed = replacers.reduce((rest, replace) => replace(rest), text);
    // An excerpt may end in the middle of a path.
    return !isCode && removed.length < LONGEST_EXCERPT && removed.includes("…") ? withoutCut(removed) : removed;
  };
}
