import { InvalidArgumentError } from "commander";

export type LineSpan = [first: number, last: number];

/** Reads one more `-L`, in git's numeric forms: "10,20", "10,+5", "10,-5", "10", "10," and ",20". */
export function anotherSpan(text: string, earlier: LineSpan[] = []): LineSpan[] {
  const match = /^([1-9]\d*)?(?:,(?:([+-]?)([1-9]\d*))?)?$/.exec(text);
  if (!match || text === "") throw new InvalidArgumentError("Give lines from 1, as in 10,20 or 10,+5.");
  const start = Number(match[1] ?? 1);
  const sign = match[2];
  const count = Number(match[3] ?? Infinity);
  const end = sign === "+" ? start + count - 1 : sign === "-" ? Math.max(1, start - count + 1) : count;
  return [...earlier, [Math.min(start, end), Math.max(start, end)]];
}

/** In order, with no line twice. */
export function mergedSpans(spans: readonly LineSpan[]): LineSpan[] {
  const merged: LineSpan[] = [];
  for (const [first, last] of spans.toSorted((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}
