import { type FileBlame, type LineRange, linesIn } from "../../model/blame";
import { groupBy } from "../../model/collections";

interface Position {
  line: number;
  character: number;
}

/** As the editor reports one: its lines count from 0. */
export interface TextChange {
  range: { start: Position; end: Position };
  text: string;
}

/** `line` counts from 1. */
export function rangeAt<Range extends LineRange>(ranges: readonly Range[], line: number): Range | undefined {
  let low = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.end ?? 0) < line) low = middle + 1;
    else high = middle;
  }
  const range = ranges[low];
  return range && range.start <= line ? range : undefined;
}

/** A stand-in until the next answer: the ranges move with their text, and lose the lines that were typed on. */
export function afterChange<Range extends LineRange>(
  ranges: readonly Range[],
  { range: { start, end }, text }: TextChange,
): Range[] {
  const shift = text.split("\n").length - 1 - (end.line - start.line);
  const addsSpace = start.line === end.line && start.character === end.character && text.trim() === "";
  const endsBeforeLine = end.character === 0 && (text.endsWith("\n") || (text === "" && start.character === 0));
  const keepsFirst = addsSpace && !endsBeforeLine;
  const lastAbove = keepsFirst ? start.line + 1 : start.line;
  const firstBelow = endsBeforeLine ? end.line + 1 : end.line + 2;
  return ranges.flatMap((range) => {
    if (range.end <= lastAbove) return range;
    const above = { ...range, end: lastAbove };
    const below = { ...range, start: Math.max(range.start, firstBelow) + shift, end: range.end + shift };
    return [above, below].filter((part) => part.start <= part.end);
  });
}

/** How many lines each session wrote, by its id. */
export const linesBySession = ({ ranges }: FileBlame): Map<string, number> =>
  new Map([...groupBy(ranges, ({ sessionId }) => sessionId)].map(([id, own]) => [id, linesIn(own)]));

/** Counted from 1. A selection that ends before a line's first character leaves that line out. */
export const lastLineOf = ({ start, end }: TextChange["range"]): number =>
  end.character === 0 && end.line > start.line ? end.line : end.line + 1;
