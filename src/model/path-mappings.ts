import { isAbsolutePath, pathBelow, slashed } from "./paths";

/** For a folder as transcripts recorded it, the folder that it is on this machine. */
export type PathMappings = Record<string, string>;

/** Where a recorded path is now. The longest mapped folder wins. */
export function mappedPath(mappings: PathMappings, path: string): string {
  let best = { path, depth: -1 };
  for (const [from, to] of Object.entries(mappings)) {
    const below = isAbsolutePath(from) ? pathBelow(from, path) : undefined;
    const depth = slashed(from).length;
    if (below === undefined || depth <= best.depth) continue;
    // With "/work" mapped to "/work/shop", what is in the latter has arrived already.
    const hasArrived = pathBelow(from, to) !== undefined && pathBelow(to, path) !== undefined;
    best = { path: hasArrived ? path : slashed(`${to}/${below}`), depth };
  }
  return best.path;
}
