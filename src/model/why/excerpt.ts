// The part of a change that concerns some lines.
import { marked } from "../changes";
import type { StoredChange } from "../indexed";
import { clip, withoutSpace } from "../text";
import type { Excerpt } from "./story";

/** A line of today's file, with its neighbours, which tell it from others like it. */
export type LineInContext = [above: string, line: string, below: string, furtherAbove?: string[]];

/** Tests and handlers repeat whole paragraphs, so it can take this many lines to tell two copies apart. */
const MOST_LINES_ABOVE = 30;

export const inContext = (lines: readonly string[], at: number): LineInContext => [
  lines[at - 1] ?? "",
  lines[at] ?? "",
  lines[at + 1] ?? "",
  lines.slice(Math.max(0, at - MOST_LINES_ABOVE), Math.max(0, at - 1)),
];

const SHOWN = { above: 2, lines: 6, characters: 160 };
const isChanged = (line: string) => /^[+-]/.test(line);

/** Each hunk's lines, which begin with " ", "+" or "-". */
export function markedLinesOf({ hunks, substitutions = [] }: StoredChange): string[][] {
  const substituted = substitutions.map((one) => [...marked("-", one.oldText), ...marked("+", one.newText)]);
  return [...hunks.map(({ lines }) => lines), ...substituted];
}

function withoutSharedIndent(lines: string[]): string[] {
  const indent = Math.min(...lines.map((line) => line.slice(1).search(/\S/)).filter((column) => column >= 0));
  return lines.map((line) => line.slice(0, 1) + line.slice(1 + indent));
}

/** Around the changed line that is most like the one given; with none like it, around the first. */
export function excerptOf(hunks: readonly string[][], context: LineInContext): Excerpt {
  const [above, line, below] = [context[0], context[1], context[2]].map(withoutSpace);
  const furtherAbove = new Set(context[3]?.map(withoutSpace));
  let best = { lines: hunks[0] ?? [], at: 0, likeness: -1 };
  for (const lines of hunks) {
    const textAt = (at: number) => withoutSpace(lines[at]?.slice(1) ?? "");
    lines.forEach((marked, at) => {
      if (!isChanged(marked)) return;
      const text = textAt(at);
      const itself = text === line ? 6 : text && line?.includes(text) ? 3 : 0;
      const neighbours = Number(textAt(at - 1) === above) + Number(textAt(at + 1) === below);
      const before = itself > 0 ? lines.slice(Math.max(0, at - MOST_LINES_ABOVE), at) : [];
      const shared = before.filter((one) => furtherAbove.has(withoutSpace(one.slice(1)))).length / MOST_LINES_ABOVE;
      const likeness = itself + neighbours + shared + Number(marked.startsWith("+"));
      if (likeness > best.likeness) best = { lines, at, likeness };
    });
  }
  const part = best.lines.slice(Math.max(0, best.at - SHOWN.above)).slice(0, SHOWN.lines);
  // Today's lines are on show beside it, and are context enough.
  const diff = withoutSharedIndent(part.slice(part.findIndex(isChanged), part.findLastIndex(isChanged) + 1));
  return {
    diff: diff.map((text) => clip(text, SHOWN.characters)),
    omitted: hunks.flat().filter(isChanged).length - diff.filter(isChanged).length,
  };
}
