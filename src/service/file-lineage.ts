import type { AccessRow } from "../store/accesses";
import type { Engine } from "./engine";

/** The accesses to this absolute file, or to all below this folder, in any checkout. In time order. */
export async function accessesOfFile({ index, places }: Engine, path: string): Promise<AccessRow[]> {
  return index.accesses.ofPaths(await places.recordedPathsOf(path));
}
