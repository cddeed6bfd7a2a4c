import { isCompressed } from "../../agents/reading/bytes";
import { baseName } from "../../model/paths";
import type { Copy } from "../../store/copy";
import type { KeptFile, Manifest } from "../../store/manifest";
import { beginsWith } from "./compare";
import { filesOfGeneration } from "./generation-files";

/** Reads the successor's chunks back, and compares them with the old copy's hashes. */
function isHeldBy(old: Manifest, successor: Copy): boolean {
  const generation = successor.current();
  if (generation?.manifest.sessionId !== old.sessionId) return false;
  const { path, sides } = generation.manifest;
  const cameAlong = (side: KeptFile) =>
    sides.some((one) => baseName(one.path) === baseName(side.path) && beginsWith(successor.bytes(one), side.chunks));
  const open = isCompressed(old.path) ? "withStoredBytes" : "withBytes";
  const files = filesOfGeneration(generation, path, "throw");
  return old.sides.every(cameAlong) && files[open](path, (bytes) => beginsWith(bytes, old.chunks));
}

/** A file that has moved needs only the copy from its new place, if that holds all of the old. Returns what it dropped. */
export function dropIfMoved(copy: Copy, successor: Copy): Manifest | undefined {
  const old = copy.usableManifest();
  try {
    if (!old || copy.hasEarlier() || !isHeldBy(old, successor)) return undefined;
  } catch {
    // The successor is damaged.
    return undefined;
  }
  copy.remove();
  return old;
}
