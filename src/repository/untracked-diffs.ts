import fs from "node:fs";
import path from "node:path";
import { hunksOf, splitLines } from "../model/changes";
import { entryOf } from "../model/collections";
import { type FileDiff, LARGEST_DIFFED_MIB } from "./file-diffs";

/** As for git, a file was renamed if this much of it is the same. */
const RENAME_SHARE = 0.5;
/** A line that more deleted files have tells none of them apart. */
const MOST_HOLDERS = 20;

/** Empty for what has no lines, or has gone since git listed it. */
function textOf(file: string): string {
  try {
    const stats = fs.lstatSync(file);
    const text = stats.isFile() && stats.size <= LARGEST_DIFFED_MIB * 2 ** 20 ? fs.readFileSync(file, "utf8") : "";
    return text.includes("\0") ? "" : text;
  } catch {
    return "";
  }
}

const oldLinesOf = ({ hunks }: FileDiff) =>
  hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith("-")).map((line) => line.slice(1)));
const distinct = (lines: string[]) => new Set(lines.map((line) => line.trim()).filter(Boolean));
const sizeOf = (lines: Set<string>) => [...lines].reduce((sum, line) => sum + line.length, 0);

/** Finds the deleted file that a new one was. Each is given out once. */
function originFinder(deleted: FileDiff[]) {
  const unclaimed = new Map(deleted.map((diff) => [diff.label, diff]));
  const holders = new Map<string, { diff: FileDiff; size: number }[]>();
  for (const diff of deleted) {
    const lines = distinct(oldLinesOf(diff));
    const holder = { diff, size: sizeOf(lines) };
    for (const line of lines) entryOf(holders, line, () => []).push(holder);
  }
  return (label: string, text: string): FileDiff | undefined => {
    const lines = distinct(splitLines(text));
    const size = sizeOf(lines);
    const likeness = new Map<FileDiff, number>();
    for (const line of lines) {
      const found = holders.get(line) ?? [];
      for (const old of found.length > MOST_HOLDERS ? [] : found) {
        likeness.set(old.diff, (likeness.get(old.diff) ?? 0) + line.length / Math.max(size, old.size));
      }
    }
    const likely = [...likeness].filter(([diff, share]) => share >= RENAME_SHARE && unclaimed.has(diff.label));
    const origin = unclaimed.get(label) ?? likely.sort((a, b) => b[1] - a[1])[0]?.[0];
    if (origin) unclaimed.delete(origin.label);
    return origin;
  };
}

/** Adds the untracked files. Git takes a move that is not staged for a deletion and a new file; here it is one change. */
export function withUntracked(root: string, tracked: FileDiff[], untracked: string[]): FileDiff[] {
  const originOf = originFinder(tracked.filter(({ status }) => status === "deleted"));
  const diffs = new Map(tracked.map((diff) => [diff.label, diff]));
  // One that was only taken out of the index is its own origin, and must have the first claim.
  for (const label of untracked.toSorted((a, b) => Number(diffs.has(b)) - Number(diffs.has(a)))) {
    const after = textOf(path.join(root, label));
    const origin = originOf(label, after);
    const hunks = hunksOf({ kind: "update", before: origin && `${oldLinesOf(origin).join("\n")}\n`, after });
    if (origin) diffs.delete(origin.label);
    if (!origin) diffs.set(label, { label, status: "added", hunks });
    else if (origin.label === label) diffs.set(label, { label, status: "modified", hunks });
    else diffs.set(label, { label, fromLabel: origin.label, status: "renamed", hunks });
  }
  return [...diffs.values()];
}
