// Finds the lines of a hunk in a text that may have changed since.
import { groupBy } from "../model/collections";
import { type Line, weightOf } from "./lines";
import {
  GAP_LINES,
  GAP_LINES_PER_WEIGHT,
  NEARLY_WHOLE_SHARE,
  ORDERLY_MATCH,
  SAME_PLACE_LINES,
  STRONG_MATCH,
  WHOLE_HUNK,
} from "./weights";

export const NOT_FOUND = -1;

export interface Alignment {
  /** For each line of the hunk, its index in the text, or `NOT_FOUND`. */
  positions: number[];
  /** For each line of the hunk, what finding it proves: less for a short line, and for one that the text repeats. */
  weights: number[];
}

/** Equal lines that follow one another both in the hunk and in the text. */
interface Match {
  inHunk: number;
  inText: number;
  length: number;
  weight: number;
}

// Limits on work. Without them, a text of many equal lines would cost the square of its length.
/** A line that the text has more often than this starts no match, though a match may grow over it. */
const MOST_OCCURRENCES = 16;
const MOST_COMPARISONS = 200_000;
const MOST_PASSES = 6;

const sum = (weights: readonly number[]) => weights.reduce((total, weight) => total + weight, 0);

/** For each line of the hunk, every index at which the text has it. */
function occurrencesOf(hunk: readonly Line[], text: readonly Line[]): number[][] {
  for (const { content } of hunk) content.positions = [];
  for (let at = 0; at < text.length; at++) text[at]?.content.positions?.push(at);
  const occurrences = hunk.map(({ content }) => content.positions ?? []);
  for (const { content } of hunk) content.positions = undefined;
  return occurrences;
}

/** The indexes at which the text has the whole hunk, the nearest to `expectedAt` first. */
function wholeStarts(hunk: readonly Line[], text: readonly Line[], occurrences: number[][], expectedAt = 0): number[] {
  const rarest = occurrences.reduce(
    (best, found, i) => (found.length < (occurrences[best]?.length ?? 0) ? i : best),
    0,
  );
  return (occurrences[rarest] ?? [])
    .map((at) => at - rarest)
    .sort((a, b) => Math.abs(a - expectedAt) - Math.abs(b - expectedAt))
    .slice(0, Math.max(2, MOST_COMPARISONS / hunk.length))
    .filter((start) => hunk.every(({ content }, i) => content === text[start + i]?.content));
}

/** Grows each occurrence of a line, up and down, into the longest match that holds it. */
function findMatches(
  hunk: readonly Line[],
  text: readonly Line[],
  occurrences: number[][],
  weights: number[],
): Match[] {
  const matches: Match[] = [];
  // For each shift between hunk and text, where in the hunk its last match ends, so that none is found twice.
  const endAtShift = new Int32Array(hunk.length + text.length);
  const grow = (seed: number, shift: number) => {
    if ((endAtShift[shift + hunk.length] ?? 0) > seed) return;
    const fits = (i: number) => i >= 0 && i < hunk.length && hunk[i]?.content === text[i + shift]?.content;
    let start = seed;
    let end = seed;
    let weight = 0;
    while (fits(end)) weight += weights[end++] ?? 0;
    while (fits(start - 1)) weight += weights[--start] ?? 0;
    endAtShift[shift + hunk.length] = end;
    matches.push({ inHunk: start, inText: start + shift, length: end - start, weight });
  };
  occurrences.forEach((found, i) => {
    if (found.length <= MOST_OCCURRENCES) for (const at of found) grow(i, at - i);
  });
  return matches;
}

/** The matches that are taken for true. No two of them share a line. */
class AcceptedMatches {
  readonly positions: number[];
  private readonly takenInText = new Set<number>();
  /** In the hunk's order. */
  private readonly matches: Match[] = [];

  constructor(private readonly weights: readonly number[]) {
    this.positions = weights.map(() => NOT_FOUND);
  }

  add(match: Match): void {
    this.matches.splice(this.indexAfter(match), 0, match);
    for (let k = 0; k < match.length; k++) {
      this.positions[match.inHunk + k] = match.inText + k;
      this.takenInText.add(match.inText + k);
    }
  }

  /** The match without the lines at its ends that are already taken. Nothing, if one in its middle is. */
  freePart({ inHunk, inText, length }: Match): Match | undefined {
    const isTaken = (k: number) => this.positions[inHunk + k] !== NOT_FOUND || this.takenInText.has(inText + k);
    let start = 0;
    let end = length;
    while (start < end && isTaken(start)) start++;
    while (start < end && isTaken(end - 1)) end--;
    if (start === end) return undefined;
    let weight = 0;
    for (let k = start; k < end; k++) {
      if (isTaken(k)) return undefined;
      weight += this.weights[inHunk + k] ?? 0;
    }
    return { inHunk: inHunk + start, inText: inText + start, length: end - start, weight };
  }

  /** How many lines lie between the match and its nearest accepted neighbour. Negative if it is out of order. */
  gapTo(match: Match): number {
    const index = this.indexAfter(match);
    const before = this.matches[index - 1];
    const after = this.matches[index];
    return Math.min(
      before ? match.inText - before.inText - before.length : Infinity,
      after ? after.inText - match.inText - match.length : Infinity,
    );
  }

  private indexAfter({ inHunk }: Match): number {
    let low = 0;
    let high = this.matches.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.matches[middle]?.inHunk ?? 0) < inHunk) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Matches that the text has twice, as when someone copied a block. Their weight does not say which is the original. */
function repeatedAmong(matches: readonly Match[]): Match[] {
  const alike = groupBy(matches, ({ inHunk, length }) => `${inHunk}+${length}`);
  return [...alike.values()].filter(({ length }) => length > 1).flat();
}

/**
 * Accepts the heaviest match, the other strong ones, and the weak or `doubtful` ones that adjoin those. Each pass may
 * give a waiting match a neighbour. `matches` are heaviest first. Returns each hunk line's position.
 */
function acceptMatches(matches: Match[], weights: readonly number[], doubtful: ReadonlySet<Match>): number[] {
  const heaviest = matches.find((match) => !doubtful.has(match));
  const accepted = new AcceptedMatches(weights);
  let waiting = matches;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const stillWaiting: Match[] = [];
    for (const match of waiting) {
      const part = accepted.freePart(match);
      if (!part) continue;
      const gap = accepted.gapTo(part);
      const isStrong = part.weight >= (gap >= 0 ? ORDERLY_MATCH : STRONG_MATCH) && !doubtful.has(match);
      const adjoins = gap >= 0 && gap <= GAP_LINES + part.weight * GAP_LINES_PER_WEIGHT;
      if (match === heaviest || isStrong || adjoins) accepted.add(part);
      else stillWaiting.push(match);
    }
    if (stillWaiting.length === waiting.length) break;
    waiting = stillWaiting;
  }
  return accepted.positions;
}

/** Finds common lines, which start no match, between two found ones that are about as far apart as in the hunk. */
function fillGaps(hunk: readonly Line[], text: readonly Line[], positions: number[]): void {
  const taken = new Set(positions);
  let previous = NOT_FOUND;
  positions.forEach((end, last) => {
    if (end === NOT_FOUND) return;
    let next = (positions[previous] ?? end) + 1;
    const missing = last - previous - 1;
    const isClose = end - next <= 2 * missing + GAP_LINES && (end - next) * missing <= MOST_COMPARISONS;
    for (let i = previous + 1; isClose && i < last; i++) {
      let at = next;
      while (at < end && (text[at]?.content !== hunk[i]?.content || taken.has(at))) at++;
      if (at >= end) continue;
      positions[i] = at;
      taken.add(at);
      next = at + 1;
    }
    previous = last;
  });
}

export const foundWeight = ({ positions, weights }: Alignment): number =>
  sum(weights.filter((_, i) => positions[i] !== NOT_FOUND));

/** Whether the lines found are evidence enough: as much as a strong match, or nearly all of a lighter hunk. */
function isEnough(alignment: Alignment): boolean {
  const nearlyWhole = Math.max(WHOLE_HUNK, sum(alignment.weights) * NEARLY_WHOLE_SHARE);
  return foundWeight(alignment) >= Math.min(STRONG_MATCH, nearlyWhole);
}

/** What is known of a hunk's place. */
export interface Place {
  /** The index at which the hunk's recorded line number puts it. */
  expectedAt?: number;
  isAppended?: boolean;
  /** How many hunks of its edit, with itself, have these very lines and are still to be found. */
  copies?: number;
}

export function align(hunk: readonly Line[], text: readonly Line[], place: Place = {}): Alignment {
  const { expectedAt, isAppended = false, copies = 1 } = place;
  const occurrences = occurrencesOf(hunk, text);
  const weights = hunk.map(({ content }, i) => weightOf(content) / Math.max(1, occurrences[i]?.length ?? 0));
  const distance = (start: number) => Math.abs(start - (expectedAt ?? start));

  const starts = wholeStarts(hunk, text, occurrences, expectedAt);
  // Hunks are taken back from the last, so of equal ones this is the lowest.
  const start = starts.at(expectedAt === undefined ? -1 : 0);
  if (start !== undefined) {
    const hasEvidence = sum(weights) >= WHOLE_HUNK || (isAppended && start + hunk.length === text.length);
    // Without a line number, nothing chooses between two places, unless the edit made this change in both.
    const isFound =
      expectedAt === undefined
        ? hasEvidence && starts.length <= copies
        : hasEvidence || distance(start) <= SAME_PLACE_LINES;
    return { positions: hunk.map((_, i) => (isFound ? start + i : NOT_FOUND)), weights };
  }

  const matches = findMatches(hunk, text, occurrences, weights);
  matches.sort((a, b) => b.weight - a.weight || distance(a.inText - a.inHunk) - distance(b.inText - b.inHunk));
  const doubtful = new Set(expectedAt === undefined ? repeatedAmong(matches) : []);
  const positions = acceptMatches(matches, weights, doubtful);
  if (!isEnough({ positions, weights })) positions.fill(NOT_FOUND);
  else fillGaps(hunk, text, positions);
  return { positions, weights };
}
