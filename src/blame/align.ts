// Finds the lines of a hunk in a text that may have changed since.
import { groupBy } from "../model/collections";
import type { Line } from "./draft";
import { evidenceOf } from "./vocabulary";

/** Lines that follow one another both in the hunk (`from`) and in the text (`at`). */
interface Run {
  from: number;
  at: number;
  length: number;
  weight: number;
}

export interface Alignment {
  /** For each line of the hunk, where it is in the text, or -1. */
  positions: number[];
  /** For each, what finding it proves: less for a short line, and for one that the text repeats. */
  weights: number[];
}

/** A run of this weight, as of one long line that occurs once, is believed wherever it is. */
const STRONG = 1;
/** Less is enough for a hunk that is there whole, or nearly so. */
const ENOUGH_IF_WHOLE = 0.3;
const NEARLY_ALL = 0.8;
/** A hunk that is this near its recorded place needs no weight. */
const SAME_PLACE = 3;
/** How many strange lines may lie between a weak run and a believed one. */
const REACH = { lines: 2, perWeight: 10 };
const MOST_PASSES = 6;
/** A line that the text has more often starts no run. This and the next keep equal lines from costing their square. */
const MOST_PLACES = 16;
const MOST_COMPARISONS = 200_000;

/** For each line of the hunk, everywhere that the text has it. */
function placesOf(hunk: readonly Line[], text: readonly Line[]): number[][] {
  for (const { word } of hunk) word.places = [];
  for (let at = 0; at < text.length; at++) text[at]?.word.places?.push(at);
  const places = hunk.map(({ word }) => word.places ?? []);
  for (const { word } of hunk) word.places = undefined;
  return places;
}

/** Where the hunk stands whole, the nearest to its expected place first. */
function wholePlaces(hunk: readonly Line[], text: readonly Line[], places: number[][], expectedAt = 0): number[] {
  const rarest = places.reduce((best, found, i) => (found.length < (places[best]?.length ?? 0) ? i : best), 0);
  return (places[rarest] ?? [])
    .map((at) => at - rarest)
    .sort((a, b) => Math.abs(a - expectedAt) - Math.abs(b - expectedAt))
    .slice(0, Math.max(2, MOST_COMPARISONS / hunk.length))
    .filter((start) => hunk.every(({ word }, i) => word === text[start + i]?.word));
}

function findRuns(hunk: readonly Line[], text: readonly Line[], places: number[][], weights: number[]): Run[] {
  const runs: Run[] = [];
  const endOnDiagonal = new Int32Array(hunk.length + text.length);
  const grow = (seed: number, shift: number) => {
    if ((endOnDiagonal[shift + hunk.length] ?? 0) > seed) return;
    const fits = (i: number) => i >= 0 && i < hunk.length && hunk[i]?.word === text[i + shift]?.word;
    let [from, end, weight] = [seed, seed, 0];
    for (; fits(end); end++) weight += weights[end] ?? 0;
    while (fits(from - 1)) weight += weights[--from] ?? 0;
    endOnDiagonal[shift + hunk.length] = end;
    runs.push({ from, at: from + shift, length: end - from, weight });
  };
  places.forEach((found, i) => {
    if (found.length <= MOST_PLACES) for (const at of found) grow(i, at - i);
  });
  return runs;
}

/** The runs that are believed, which share no line. */
class Believed {
  readonly positions: number[];
  private readonly taken = new Set<number>();
  /** By `from`. */
  private readonly runs: Run[] = [];

  constructor(private readonly weights: readonly number[]) {
    this.positions = weights.map(() => -1);
  }

  add(run: Run): void {
    this.runs.splice(this.indexAfter(run), 0, run);
    for (let k = 0; k < run.length; k++) this.taken.add((this.positions[run.from + k] = run.at + k));
  }

  /** The run without the lines at its ends that are spoken for; nothing if one in its middle is. */
  freePart({ from, at, length }: Run): Run | undefined {
    const isUsed = (k: number) => this.positions[from + k] !== -1 || this.taken.has(at + k);
    let [start, end, weight] = [0, length, 0];
    while (start < end && isUsed(start)) start++;
    while (start < end && isUsed(end - 1)) end--;
    for (let k = start; k < end; k++) {
      if (isUsed(k)) return undefined;
      weight += this.weights[from + k] ?? 0;
    }
    return start < end ? { from: from + start, at: at + start, length: end - start, weight } : undefined;
  }

  /** Whether it lies in order between its neighbours, and near one of them. */
  adjoins(run: Run): boolean {
    const index = this.indexAfter(run);
    const [before, after] = [this.runs[index - 1], this.runs[index]];
    const gap = Math.min(
      before ? run.at - before.at - before.length : Infinity,
      after ? after.at - run.at - run.length : Infinity,
    );
    return gap >= 0 && gap <= REACH.lines + run.weight * REACH.perWeight;
  }

  private indexAfter({ from }: Run): number {
    let [low, high] = [0, this.runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.runs[middle]?.from ?? 0) < from) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Runs that the text has twice, as when someone copied a block. Their weight does not say which is the original. */
function twinsAmong(runs: readonly Run[]): Run[] {
  const alike = groupBy(runs, ({ from, length }) => `${String(from)}+${String(length)}`);
  return [...alike.values()].filter(({ length }) => length > 1).flat();
}

/** The heaviest run, other strong ones, and the weak or `doubtful` ones that adjoin those. `runs` are heaviest first. */
function believe(runs: Run[], weights: readonly number[], doubtful: ReadonlySet<Run>): number[] {
  const first = runs.find((run) => !doubtful.has(run));
  const believed = new Believed(weights);
  let waiting = runs;
  for (let pass = 0, before = Infinity; pass < MOST_PASSES && waiting.length < before; pass++) {
    before = waiting.length;
    waiting = waiting.filter((whole) => {
      const run = believed.freePart(whole);
      if (!run) return false;
      const isWeak = run.weight < STRONG || doubtful.has(whole);
      if (whole !== first && isWeak && !believed.adjoins(run)) return true;
      believed.add(run);
      return false;
    });
  }
  return believed.positions;
}

const sum = (weights: readonly number[]) => weights.reduce((total, weight) => total + weight, 0);

/** `expectedAt` is where the hunk's recorded line number puts it. */
export function align(
  hunk: readonly Line[],
  text: readonly Line[],
  expectedAt?: number,
  isAppended = false,
): Alignment {
  const places = placesOf(hunk, text);
  const weights = hunk.map(({ word }, i) => evidenceOf(word) / Math.max(1, places[i]?.length ?? 0));
  const distance = (start: number) => Math.abs(start - (expectedAt ?? start));
  const [start, rival] = wholePlaces(hunk, text, places, expectedAt);
  if (start !== undefined) {
    const isTelling = sum(weights) >= ENOUGH_IF_WHOLE || (isAppended && start + hunk.length === text.length);
    const isIt =
      expectedAt === undefined ? isTelling && rival === undefined : isTelling || distance(start) <= SAME_PLACE;
    return { positions: hunk.map((_, i) => (isIt ? start + i : -1)), weights };
  }

  const runs = findRuns(hunk, text, places, weights);
  runs.sort((a, b) => b.weight - a.weight || distance(a.at - a.from) - distance(b.at - b.from));
  const positions = believe(runs, weights, new Set(expectedAt === undefined ? twinsAmong(runs) : []));
  const found = sum(weights.filter((_, i) => positions[i] !== -1));
  const isEnough = found >= Math.min(STRONG, Math.max(ENOUGH_IF_WHOLE, sum(weights) * NEARLY_ALL));
  return { positions: isEnough ? positions : positions.fill(-1), weights };
}
