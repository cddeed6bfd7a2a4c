import { groupBy } from "./collections";
import { saysLess } from "./events";

/** Whether an occurrence of an event counts for the session that holds it. */
export const Ownership = {
  own: 0,
  /** Copied from another session: shown, not counted. */
  inherited: 1,
  /** The same session holds a fuller occurrence: neither shown nor counted. */
  duplicate: 2,
} as const;
export type Ownership = (typeof Ownership)[keyof typeof Ownership];

export interface Occurrence {
  /** The same for all occurrences of one event. */
  key: number;
  sessionId: string;
  kind: string;
  time?: number;
  unanswered?: string;
  output?: number;
  subagent?: string;
  /** Between occurrences in one session that are otherwise alike, the lowest wins. */
  rank: number;
  /** Its session came through git, where anyone can claim any event. */
  isFromGit?: boolean;
}

/** A subagent's file can repeat the main conversation, as that of a side question does. */
const goesBefore = (a: Occurrence, b: Occurrence) =>
  (a.subagent === undefined) === (b.subagent === undefined) ? a.rank < b.rank : a.subagent === undefined;

const fullest = <T extends Occurrence>(copies: T[]) =>
  copies.reduce((best, next) =>
    saysLess(best, next) || (!saysLess(next, best) && goesBefore(next, best)) ? next : best,
  );

/** Events that exactly these sessions hold. */
interface Share<T> {
  holders: string[];
  occurrences: T[];
}

function isDescendant(id: string, holders: string[], parents: ReadonlyMap<string, string | undefined>): boolean {
  const seen = new Set([id]);
  for (let parent = parents.get(id); parent !== undefined && !seen.has(parent); parent = parents.get(parent)) {
    if (holders.includes(parent)) return true;
    seen.add(parent);
  }
  return false;
}

/**
 * Decides who owns history that several sessions hold, whatever order they were read in: the recorded parent, else the
 * holder that has nothing of its own or whose own records start first, else the lowest id. A session from git owns
 * nothing that one of the user's machines holds.
 */
export function decideOwnership<T extends Occurrence>(
  occurrences: readonly T[],
  parents: ReadonlyMap<string, string | undefined>,
): Map<T, Ownership> {
  const ownerships = new Map<T, Ownership>(occurrences.map((occurrence) => [occurrence, Ownership.duplicate]));
  const shares = new Map<string, Share<T>>();
  for (const copies of groupBy(occurrences, ({ key }) => key).values()) {
    const kept = copies.length === 1 ? copies : [...groupBy(copies, (copy) => copy.sessionId).values()].map(fullest);
    const holders = kept.map(({ sessionId }) => sessionId).sort();
    const share = shares.get(holders.join("\n")) ?? { holders, occurrences: [] };
    share.occurrences.push(...kept);
    shares.set(holders.join("\n"), share);
  }

  const fromGit = new Set(occurrences.filter(({ isFromGit }) => isFromGit).map(({ sessionId }) => sessionId));
  const starts = [...shares.values()].map(({ holders, occurrences: shared }) => ({
    holders,
    time: shared.reduce((first, { time }) => Math.min(first, time ?? Number.MAX_SAFE_INTEGER), Number.MAX_SAFE_INTEGER),
  }));
  for (const { holders, occurrences: shared } of shares.values()) {
    const beyond = starts.filter((other) => !holders.every((id) => other.holders.includes(id)));
    const ownStart = (id: string) => {
      const times = beyond.filter((other) => other.holders.includes(id)).map(({ time }) => time);
      return times.length > 0 ? Math.min(...times) : 0;
    };
    const trusted = holders.filter((id) => !fromGit.has(id));
    const candidates = trusted.length > 0 ? trusted : holders;
    const roots = candidates.filter((id) => !isDescendant(id, candidates, parents));
    const owner = (roots.length > 0 ? roots : candidates).reduce((best, id) =>
      ownStart(id) < ownStart(best) ? id : best,
    );
    for (const one of shared) ownerships.set(one, one.sessionId === owner ? Ownership.own : Ownership.inherited);
  }
  return ownerships;
}
