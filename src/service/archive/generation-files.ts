// A generation of a copy as the files that a reader is handed, wherever its transcript belongs today.
import path from "node:path";
import { Files, type HeldBytes } from "../../agents/reading/bytes";
import { isWindowsPath } from "../../model/paths";
import type { OnDamage } from "../../store/chunk-folder";
import type { Generation } from "../../store/copy";
import type { KeptFile, Manifest } from "../../store/manifest";

/** The names that lead from one recorded path to another, by the rules of the system that recorded them. */
function stepsBetween(from: string, to: string): string[] {
  const rules = isWindowsPath(from) ? path.win32 : path.posix;
  return rules.relative(from, to).split(rules.sep);
}

/** A side file lies to its transcript as it did when it was copied. */
export function placeOfSide(manifest: Manifest, side: KeptFile, transcript: string): string {
  return transcript === manifest.path ? side.path : path.join(transcript, ...stepsBetween(manifest.path, side.path));
}

/** `content` takes the place of the transcript's own bytes. */
export function filesOfGeneration(
  { copy, manifest }: Generation,
  transcript: string,
  onDamage: OnDamage,
  content: HeldBytes = copy.bytes(manifest, onDamage),
): Files {
  const held = new Map([[transcript, content]]);
  for (const side of manifest.sides) held.set(placeOfSide(manifest, side, transcript), copy.bytes(side));
  return new Files(held);
}
