import { type FileChange, hunksOf, marked } from "./changes";
import { clip } from "./text";

/** A line of today's file, with its neighbours, which tell it from others like it. */
export type LineInContext = [above: string, line: string, below: string];

/** What an edit's transcript says about one line that it wrote. */
export interface EditStory {
  /** The agent's last words before the edit, since the prompt. */
  said?: string;
  /** The part of the change around the line. Each begins with " ", "+" or "-". */
  diff: string[];
  /** The changed lines that `diff` leaves out. */
  omitted: number;
}

const SHOWN = { above: 2, lines: 6, characters: 160 };
const isChanged = (line: string) => /^[+-]/.test(line);

function linesOf(change: FileChange): string[][] {
  const substituted = change.substitutions?.map((one) => [...marked("-", one.oldText), ...marked("+", one.newText)]);
  return [...hunksOf(change).map(({ lines }) => lines), ...(substituted ?? [])];
}

function withoutSharedIndent(lines: string[]): string[] {
  const indent = Math.min(...lines.map((line) => line.slice(1).search(/\S/)).filter((column) => column >= 0));
  return lines.map((line) => line.slice(0, 1) + line.slice(1 + indent));
}

/** Around the added line that is most like the one given; with none like it, around the first. */
export function excerptOf(change: FileChange, context: LineInContext): Omit<EditStory, "said"> {
  const hunks = linesOf(change);
  const [above, line, below] = context.map((text) => text.trim());
  let best = { lines: hunks[0] ?? [], at: 0, likeness: -1 };
  for (const lines of hunks) {
    const textAt = (at: number) => lines[at]?.slice(1).trim();
    lines.forEach((marked, at) => {
      if (!marked.startsWith("+")) return;
      const text = textAt(at);
      const itself = text === line ? 6 : text && line?.includes(text) ? 3 : 0;
      const likeness = itself + Number(textAt(at - 1) === above) + Number(textAt(at + 1) === below);
      if (likeness > best.likeness) best = { lines, at, likeness };
    });
  }
  const part = best.lines.slice(Math.max(0, best.at - SHOWN.above)).slice(0, SHOWN.lines);
  // Today's file, right beside the hover, is context enough.
  const diff = withoutSharedIndent(part.slice(part.findIndex(isChanged), part.findLastIndex(isChanged) + 1));
  return {
    diff: diff.map((text) => clip(text, SHOWN.characters)),
    omitted: hunks.flat().filter(isChanged).length - diff.filter(isChanged).length,
  };
}
