// Entire puts a word in the place of each secret before it stores a transcript. That word stands for any text in a line.
import { type HunkLine, newSideOf } from "./edits";
import type { Content, Line } from "./lines";
import { DISTINCTIVE_FRAGMENT, distinctivenessOf } from "./weights";

const MASK = /\[REDACTED_[A-Z_]+\]|REDACTED/;
/** A limit on work: each masked line is compared with every line of the draft. */
const MOST_COMPARISONS = 5_000_000;

/** Whether the text is these parts, with something between each two. */
function fits(parts: readonly string[], text: string): boolean {
  const [first = "", ...middle] = parts;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let end = first.length;
  for (const part of middle) {
    const at = text.indexOf(part, end + 1);
    if (at < 0) return false;
    end = at + part.length;
  }
  return end < text.length - last.length;
}

const partsOf = ({ content }: Line) => content.text.split(MASK);

/** The line of the draft that a masked one stands for, if its neighbours or the rest of its text leave no doubt. */
function unmasked(side: readonly HunkLine[], index: number, parts: string[], draft: readonly Line[]) {
  const places = draft.flatMap(({ content }, at) => (fits(parts, content.text) ? at : []));
  const support = (at: number) =>
    [-1, 1].filter((step) => side[index + step] && side[index + step]?.content === draft[at + step]?.content).length;
  // Where the mask hides all that tells the line from any other, one neighbour would do for whatever stands beside it.
  const rest = distinctivenessOf(parts.join(""));
  const needed = rest >= DISTINCTIVE_FRAGMENT ? 0 : rest > distinctivenessOf("") ? Math.min(1, side.length - 1) : 2;
  const most = places.reduce((best, at) => Math.max(best, support(at)), needed);
  const [only, another] = new Set(places.filter((at) => support(at) === most).map((at) => draft[at]?.content));
  return another ? undefined : only;
}

/** Gives a hunk's masked lines the content that they have in the draft. */
export function unmask(lines: readonly HunkLine[], draft: readonly Line[]): void {
  const side = newSideOf(lines);
  const found = new Map<Content, Content>();
  let comparisons = 0;
  for (const [index, line] of side.entries()) {
    const parts = partsOf(line);
    if (parts.length === 1) continue;
    if ((comparisons += draft.length) > MOST_COMPARISONS) break;
    const content = unmasked(side, index, parts, draft);
    if (!content) continue;
    if (line.mark === "+") found.set(line.content, content);
    line.content = content;
  }
  // A line that the hunk only moved or indented must stay equal to its former self.
  for (const line of lines) if (line.mark === "-") line.content = found.get(line.content) ?? line.content;
}
