import type { FileTouch } from "../../model/events";
import { isAbsolutePath, isWindowsPath, joinPath, slashed } from "../../model/paths";
import type { Text } from "./words";

/** Null after a `cd` to an unknown place. Undefined if none was recorded: relative paths then stay as they are. */
export type Folder = string | undefined | null;

const LONGEST_PATH = 4096;
const NO_FILE = /^\/(?:dev|proc)(?:\/|$)|\p{Cc}/u;

export function resolve(folder: Folder, given: Text): Text {
  if (!given || given.length + (folder?.length ?? 0) > LONGEST_PATH) return undefined;
  const onWindows = !!folder && isWindowsPath(folder);
  if (onWindows && /^nul$/i.test(given)) return undefined;
  // Git Bash spells C:\ as /c/.
  const path = onWindows
    ? given.replace(/^\/([a-z])(?:\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`)
    : given;
  if (folder === null && !isAbsolutePath(path)) return undefined;
  const resolved = joinPath(folder ?? undefined, slashed(path).replace(/^\.\//, "")) || ".";
  return NO_FILE.test(resolved) ? undefined : resolved;
}

/** The touch with full paths, unless its place is unknown or is no file. */
export function resolveTouch(folder: Folder, touch: FileTouch): FileTouch | undefined {
  const path = resolve(folder, touch.path);
  if (!path) return undefined;
  if (touch.change?.from === undefined) return { ...touch, path };
  const from = resolve(folder, touch.change.from);
  return { ...touch, path, change: from ? { ...touch.change, from } : { kind: "overwrite" } };
}
