// Shared code has a mark in place of a local path. Blame must still know such a line in the repository, which has the path.
import { splitLines } from "./changes";
import { keyOf, type StoredChange } from "./indexed";
import { withoutSpace } from "./text";

const MARK = /(\[path:[0-9a-z]{1,5}\])/;
/** Bounds the work that a file from someone else can cause. */
const MOST_SEARCHES = 200;
const LONGEST_LINE = 2000;

/** Too short to tell the path, and long enough to confirm one that a line has in its place. */
export const pathMark = (path: string): string => `[path:${(keyOf(withoutSpace(path)) % 36 ** 5).toString(36)}]`;

function pathIn(line: string, before: string, mark: string, after: string): string | undefined {
  if (line.length > LONGEST_LINE || !line.includes(before)) return undefined;
  const start = line.indexOf(before) + before.length;
  for (let end = start + 1; end <= line.length; end++) {
    if (line.startsWith(after, end) && pathMark(line.slice(start, end)) === mark) return line.slice(start, end);
  }
  return undefined;
}

/** Gives changes the paths back that this version of their file has in the marks' places. */
export function pathRestorer(text: string): <T extends StoredChange>(change: T) => T {
  const paths = new Map<string, string>();
  let lines: string[] | undefined;
  let searches = 0;
  const restored = (marked: string) => {
    const pieces = marked.slice(1).split(MARK);
    for (let at = 1; at < pieces.length; at += 2) {
      const [before = "", mark = "", after = ""] = pieces.slice(at - 1, at + 2).map(withoutSpace);
      if (!paths.has(mark) && searches++ < MOST_SEARCHES) {
        lines ??= splitLines(text).map(withoutSpace);
        const like = lines.filter((line) => before + after !== "" && line.includes(after));
        const path = like.map((line) => pathIn(line, before, mark, after)).find(Boolean);
        if (path) paths.set(mark, path);
      }
      pieces[at] = paths.get(mark) ?? mark;
    }
    return marked.slice(0, 1) + pieces.join("");
  };
  return (change) =>
    change.hunks.some((hunk) => hunk.lines.some((line) => MARK.test(line)))
      ? { ...change, hunks: change.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(restored) })) }
      : change;
}
