// How well a session fits a query: BM25 with the whole conversation as one document, and more for words that stand together.
import { entryOf } from "../collections";
import type { Match, Matches } from "./matches";

/** Any other kind counts 1. What an agent did tells more than what it looked at or thought. */
const WEIGHTS: Partial<Record<Match["kind"], number>> = {
  name: 8,
  title: 4,
  prompt: 2,
  command: 2,
  feedback: 2,
  edit: 2,
  thinking: 0.5,
  read: 0.2,
  search: 0.2,
};
/** A text of this length counts half: a word in a pasted log says little of what a session was about. */
const HALF_WEIGHT_LENGTH = 1000;
/** BM25's k1: so many mentions give half of what a word can give. */
const HALF_STRENGTH = 4;
/** BM25's b, and higher than is usual: a long session mentions nearly everything. */
const LENGTH_SHARE = 0.9;
const BEST_PASSAGE_SHARE = 0.2;

/** Where something of the query stands, and how much that tells. */
export interface Clue {
  matches: Matches;
  worth: number;
}

/** A text, with the clues that it holds. */
export interface Passage extends Match {
  clues: Clue[];
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((all, one) => all + one, 0);

/** Of a word that so many of the sessions speak of. */
export const rarityOf = (speakers: number, sessions: number): number =>
  Math.log(1 + (sessions - speakers + 0.5) / (speakers + 0.5));

/** Rounded, so that sums are exact and do not depend on the order in which files were read. */
export const weightOf = ({ kind, length }: Match): number =>
  Math.fround((WEIGHTS[kind] ?? 1) / (1 + length / HALF_WEIGHT_LENGTH));

/** From 0 to 1: each further mention adds less, and a conversation that is longer than usual needs more of them. */
function strengthOf(matches: readonly Match[], relativeLength: number): number {
  let mentions = 0;
  for (const match of matches) mentions += weightOf(match);
  return mentions / (mentions + HALF_STRENGTH * (1 - LENGTH_SHARE + LENGTH_SHARE * relativeLength));
}

export function scoreOf(clues: readonly Clue[], row: number, relativeLength: number): number {
  let score = 0;
  for (const { matches, worth } of clues) {
    const held = matches.get(row);
    if (held) score += worth * strengthOf(held, relativeLength);
  }
  return score;
}

/** The texts of one session that hold any of the clues. */
export function passagesOf(clues: readonly Clue[], row: number): Passage[] {
  const passages = new Map<number, Passage>();
  for (const clue of clues) {
    for (const match of clue.matches.get(row) ?? []) {
      const passage = entryOf(passages, match.event, () => ({ ...match, clues: [] }));
      if (passage.clues.at(-1) !== clue) passage.clues.push(clue);
    }
  }
  return [...passages.values()];
}

/** Words that stand together in one short message were probably remembered from it. */
export const fitOf = (passage: Passage): number =>
  sum(passage.clues.map(({ worth }) => worth)) * Math.sqrt(Math.min(1, weightOf(passage)));

/** What a session gets for its best text, and for the texts that hold two neighbours of the query. */
export function closenessOf(clues: readonly Clue[], row: number, relativeLength: number): number {
  const passages = passagesOf(clues, row);
  const ofPairs = clues.map((clue, i) => {
    const next = clues.at(i + 1);
    if (!next) return 0;
    const both = passages.filter((passage) => passage.clues.includes(clue) && passage.clues.includes(next));
    return Math.min(clue.worth, next.worth) * strengthOf(both, relativeLength);
  });
  return sum(ofPairs) + BEST_PASSAGE_SHARE * passages.reduce((best, passage) => Math.max(best, fitOf(passage)), 0);
}
