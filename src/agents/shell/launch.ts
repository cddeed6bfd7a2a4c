import { hasOnly, names, splitArguments, valuesOf } from "./options";
import type { Text } from "./words";

/** The program that a command really runs. */
export interface Launch {
  name: Text;
  args: Text[];
  /** What it changes into first. */
  folders: Text[];
}

interface Wrapper {
  /** Any other option may change the folder, or run nothing. */
  allowed: ReadonlySet<string>;
  valued?: ReadonlySet<string>;
  /** How many operands of its own the launcher takes before the command. */
  skips?: number;
}

const BARE: Wrapper = { allowed: new Set() };
const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    command: BARE,
    builtin: BARE,
    nohup: BARE,
    time: BARE,
    sudo: { allowed: names("E H n u g"), valued: names("u g") },
    env: { allowed: names("i u C chdir"), valued: names("u C chdir") },
    nice: { allowed: names("n"), valued: names("n") },
    timeout: { allowed: names("s k"), valued: names("s k"), skips: 1 },
    git: { allowed: names("C c no-pager P"), valued: names("C c") },
  }),
);

const MOST_WRAPPERS = 8;
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\//;

/** Looks through `sudo`, `env` and the like. A subcommand of git is named as "git mv". */
export function launchOf(words: readonly Text[]): Launch {
  const folders: Text[] = [];
  for (let wrappers = 0; wrappers < MOST_WRAPPERS; wrappers++) {
    const name = words[0]?.replace(SYSTEM_FOLDER, "");
    const wrapper = WRAPPERS.get(name ?? "");
    if (!wrapper) return { name, args: words.slice(1), folders };
    const given = splitArguments(words.slice(1), wrapper.valued, true);
    if (!hasOnly(given, wrapper.allowed)) break;
    for (const folder of valuesOf(given, "C", "chdir")) folders.push(folder);
    const rest = given.operands.slice(wrapper.skips);
    if (name === "git") return { name: `git ${rest[0] ?? ""}`, args: rest.slice(1), folders };
    const start = rest.findIndex((word) => !/^\w+=/.test(word ?? ""));
    words = start < 0 ? [] : rest.slice(start);
  }
  return { name: undefined, args: [], folders };
}
