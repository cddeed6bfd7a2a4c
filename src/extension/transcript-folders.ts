import { join, resolve } from "node:path";

/** The folders that a setting names. "~" is `home`, a relative one starts at `base`, and what is no path is ignored. */
export function resolveFolders(setting: unknown, base: string, home: string): string[] {
  return [setting]
    .flat()
    .filter((entry) => typeof entry === "string")
    .map((entry) => entry.trim())
    .filter((entry) => entry !== "")
    .map((entry) => resolve(base, /^~(?:[\\/]|$)/.test(entry) ? join(home, entry.slice(2)) : entry));
}
