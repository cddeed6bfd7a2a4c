// Judges what was found of a hunk: whether the draft has the change at all, and which of its lines may be there by chance.
import { align, type Alignment, NOT_FOUND } from "./align";
import { type HunkLine, newSideOf, oldSideOf } from "./edits";
import { type Line, weightOf } from "./lines";
import { ENCLOSED_SHARE, PRESENT_SHARE, PRESENT_WEIGHT, STRAY_LINES, UNDONE_SHARE } from "./weights";

const isFound = (position: number) => position !== NOT_FOUND;

/** Whether one run of added lines stands whole between its own context, whatever became of the hunk's other runs. */
function hasWholeBlock(newSide: readonly HunkLine[], positions: readonly number[]): boolean {
  let above = NOT_FOUND;
  return newSide.some(({ mark }, i) => {
    const at = positions[i] ?? NOT_FOUND;
    if (!isFound(at) || at !== (positions[i - 1] ?? NOT_FOUND) + 1) above = NOT_FOUND;
    if (mark !== " ") return false;
    const endsBlock = above !== NOT_FOUND && above < i - 1;
    above = isFound(at) ? i : NOT_FOUND;
    return endsBlock;
  });
}

/** Whether the draft has enough of the lines that the hunk added. Between the hunk's own context, fewer will do. */
function hasAddedLines(newSide: readonly HunkLine[], { positions, weights }: Alignment): boolean {
  if (!positions.some(isFound)) return false;
  let added = 0;
  let found = 0;
  newSide.forEach(({ mark }, i) => {
    if (mark !== "+") return;
    added += weights[i] ?? 0;
    if (positions[i] !== NOT_FOUND) found += weights[i] ?? 0;
  });
  if (hasWholeBlock(newSide, positions)) return true;
  const first = positions.findIndex(isFound);
  const last = positions.findLastIndex(isFound);
  const isEnclosed = newSide.every(({ mark }, i) => mark === " " || (i > first && i < last));
  return found >= PRESENT_SHARE * added || found >= PRESENT_WEIGHT || (isEnclosed && found >= ENCLOSED_SHARE * added);
}

/** By weight, the share that was found of the lines that only this side of a hunk has. */
function ownShare(side: readonly HunkLine[], positions: readonly number[], otherSide: readonly HunkLine[]): number {
  const shared = new Set(otherSide.map(({ content }) => content));
  let all = 0;
  let found = 0;
  side.forEach(({ content }, i) => {
    if (shared.has(content)) return;
    all += weightOf(content);
    if (positions[i] !== NOT_FOUND) found += weightOf(content);
  });
  return all === 0 ? 0 : found / all;
}

/** Whether the draft has the hunk's old side where its new one should be. Its context is there either way. */
function isUndone(lines: readonly HunkLine[], { positions }: Alignment, draft: readonly Line[]): boolean {
  const [first = NOT_FOUND] = positions;
  const isWhole = positions.every((at, i) => isFound(at) && at === first + i);
  if (isWhole || !lines.some(({ mark }) => mark === "-")) return false;
  const oldSide = oldSideOf(lines);
  const newSide = newSideOf(lines);
  if (ownShare(newSide, positions, oldSide) >= PRESENT_SHARE) return false;
  const place = new Set(positions.filter(isFound));
  const old = align(oldSide, draft, { expectedAt: positions.find(isFound) }).positions;
  return old.some((at) => place.has(at)) && ownShare(oldSide, old, newSide) >= UNDONE_SHARE;
}

/** Whether the draft has the hunk's change. `alignment` is that of its new side. */
export const isPresent = (lines: readonly HunkLine[], alignment: Alignment, draft: readonly Line[]): boolean =>
  hasAddedLines(newSideOf(lines), alignment) && !isUndone(lines, alignment, draft);

/**
 * The lines that were found away from the hunk's main part, in groups too light to be sure of. Someone may have moved
 * them there, or they may be older code that the edit copied.
 */
export function straysAmong(newSide: readonly HunkLine[], { positions, weights }: Alignment): Set<HunkLine> {
  const groups: { lines: HunkLine[]; weight: number; end: number }[] = [];
  newSide.forEach((line, i) => {
    const at = positions[i] ?? NOT_FOUND;
    if (at === NOT_FOUND) return;
    let group = groups.at(-1);
    if (!group || at < group.end || at > group.end + STRAY_LINES)
      groups.push((group = { lines: [], weight: 0, end: at }));
    group.lines.push(line);
    group.weight += weights[i] ?? 0;
    group.end = at;
  });
  const heaviest = groups.reduce((most, { weight }) => Math.max(most, weight), 0);
  return new Set(groups.flatMap(({ lines, weight }) => (weight < Math.min(heaviest, PRESENT_WEIGHT) ? lines : [])));
}
