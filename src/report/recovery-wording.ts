import { pathKey, slashed } from "../model/paths";
import type { RecoveredVersion } from "../model/recovery/recovered";
import { plural } from "./format";

export const NO_VERSIONS = "The transcripts hold no whole version of this file.";

export const originOf = ({ origin, isRedacted }: RecoveredVersion): string =>
  (origin === "made" ? "written" : "as found") + (isRedacted ? ", then redacted" : "");

/** "in .worktrees/3" or "as old.js": only what tells a version's path from the file's, since a list has no room for more. */
export function otherPlaceOf(path: string, file: string): string | undefined {
  if (pathKey(path) === pathKey(file)) return undefined;
  const own = slashed(path).split("/");
  const others = slashed(file).split("/");
  if (own.at(-1) !== others.at(-1)) return `as ${own.at(-1) ?? ""}`;
  while (own.length > 2 && own.at(-1) === others.pop()) own.pop();
  return `in ${own.slice(-2).join("/")}`;
}

/** For the writes that gave no version. */
export const unknownWritesNote = (count: number): string =>
  `${plural(count, "edit")} left no text that is known exactly`;
