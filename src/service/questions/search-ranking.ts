// Which sessions a query finds, and in what order.
import { groupBy } from "../../model/collections";
import { holdsAll, type QueryTerm, wordLine } from "../../model/search/words";
import { type FullText, type Match, WORD_TABLES, type WordTable } from "../../store/full-text";
import type { StoredSession } from "../../store/sessions";

export interface Found {
  entry: StoredSession;
  /** The session's name, summary or title, if that holds the query. */
  title?: string;
  /** The events that do, the best first. */
  matches: Match[];
}

interface Scored extends Match {
  score: number;
}

/** Within one table: what an agent did tells more than what it looked at or thought. */
const WEIGHTS: Partial<Record<Match["kind"], number>> = { thinking: 0.3, read: 0.2, search: 0.2, edit: 2 };
const AS_TYPED_WEIGHT = 4;
const TITLE_SCORE = 1.5;
/** A text of this length counts half: a word in a pasted log says little of what a session was about. */
const HALF_WEIGHT_LENGTH = 500;

const titles = new WeakMap<StoredSession, { text: string; line: string }[]>();

/** They are few and the user changes them, so they are searched outside the index. */
function titlesOf(entry: StoredSession) {
  const { name, summary, title } = entry.session;
  const known =
    titles.get(entry) ??
    [...new Set([name ?? [], summary ?? [], title].flat())].map((text) => ({ text, line: wordLine(text) }));
  titles.set(entry, known);
  return known;
}

function scoredBySession(words: FullText, table: WordTable, terms: readonly QueryTerm[]): Map<number, Scored[]> {
  const matches = words.matches(table, terms);
  const phrase = { text: "", words: terms.flatMap((term) => term.words), prefix: false };
  const asTyped = matches.length > 1 ? words.events(table, [phrase]) : undefined;
  const scored = matches.map((match) => {
    const weight = (WEIGHTS[match.kind] ?? 1) * (asTyped?.has(match.event) ? AS_TYPED_WEIGHT : 1);
    return Object.assign(match, { score: weight / (1 + match.length / HALF_WEIGHT_LENGTH) });
  });
  return groupBy(scored, ({ session }) => session);
}

/** Rows would break a tie by the order in which files were read. */
const bestFirst = (matches: Scored[] = []) =>
  matches.sort((a, b) => b.score - a.score || a.time - b.time || a.key - b.key);

/** Each further match adds less, so that a long session does not win by its length. */
const scoreOf = (sorted: readonly Scored[]) => sorted.reduce((sum, { score }, i) => sum + score / (i + 1), 0);

/** Sessions in whose prompts and replies each term stands somewhere, with the best event for each. */
function scattered(words: FullText, entries: readonly StoredSession[], terms: readonly QueryTerm[]): Found[] {
  let found = entries.map((entry) => ({ entry, best: [] as Scored[] }));
  // Longer words are rarer, and end a hopeless search sooner.
  for (const term of terms.toSorted((a, b) => b.text.length - a.text.length)) {
    if (found.length === 0) break;
    const tables = WORD_TABLES.slice(0, 2).map((table) => scoredBySession(words, table, [term]));
    found = found.flatMap(({ entry, best }) => {
      const match = bestFirst(tables.find((table) => table.has(entry.row))?.get(entry.row)).at(0);
      return match ? { entry, best: [...best, match] } : [];
    });
  }
  return found.sort((a, b) => scoreOf(b.best) - scoreOf(a.best)).map(({ entry, best }) => ({ entry, matches: best }));
}

/**
 * Those found by a title come first, then by a prompt, a reply, and a tool call; within each, by score and then in the
 * order given. A table is not asked once the ones before it have filled the limit.
 */
export function rankSessions(
  words: FullText,
  entries: readonly StoredSession[],
  terms: readonly QueryTerm[],
  limit = Infinity,
): Found[] {
  const holds = holdsAll(terms);
  const all = entries.map((entry) => {
    const title = titlesOf(entry).find(({ line }) => holds(line))?.text;
    const one = { entry, title, matches: [] as Match[], tier: Infinity, score: 0 };
    if (title === undefined) return one;
    // A title that is only the opening of a prompt competes with the prompts.
    const isGiven = title === entry.session.name || title === entry.session.summary;
    return { ...one, tier: isGiven ? -1 : 0, score: TITLE_SCORE };
  });
  const found = () => all.filter(({ tier }) => tier < Infinity);
  for (const [tier, table] of WORD_TABLES.entries()) {
    const bySession = scoredBySession(words, table, terms);
    for (const one of all) {
      const matches = bestFirst(bySession.get(one.entry.row));
      if (matches.length === 0) continue;
      one.matches = one.matches.concat(matches);
      if (tier === 0 || one.tier > tier) one.score += scoreOf(matches);
      one.tier = Math.min(one.tier, tier);
    }
    if (found().length >= limit) break;
  }
  const ranked = found().sort((a, b) => a.tier - b.tier || b.score - a.score);
  return (ranked.length === 0 && terms.length > 1 ? scattered(words, entries, terms) : ranked).slice(0, limit);
}
