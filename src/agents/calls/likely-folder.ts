// For a transcript that does not name its folder. The paths in its calls are the evidence.
import { isAbsolutePath, parentOf, pathKey, slashed } from "../../model/paths";

/** Instructions, skills, saved output and scratch files are read from such places in any project. */
const ASIDE = /\/(?:\.[^/]+|AppData|Library|workspaceStorage|globalStorage)(?:\/|$)|^\/(?:tmp|usr|etc)(?:\/[^/]+)?$/;

/** The deepest folder that holds most of these. It is the workspace, or one in it. */
export function likelyFolder(folders: readonly string[]): string | undefined {
  const all = folders.filter(isAbsolutePath).map(slashed);
  const plain = all.filter((folder) => !ASIDE.test(folder));
  const named = plain.length > 0 ? plain : all;
  const counts = new Map<string, number>();
  let deepest: string | undefined;
  for (const start of named) {
    for (let folder: string | undefined = start; folder; folder = parentOf(folder)) {
      const count = (counts.get(pathKey(folder)) ?? 0) + 1;
      counts.set(pathKey(folder), count);
      if (count > named.length / 2 && folder.length > (deepest?.length ?? 0)) deepest = folder;
    }
  }
  // The disk's root says nothing.
  return deepest && parentOf(deepest) ? deepest : undefined;
}
