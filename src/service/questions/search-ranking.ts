// Which sessions a query finds, and in what order.
import { entryOf, groupBy } from "../../model/collections";
import type { SearchFilter } from "../../model/search/parts";
import { holdsAll, partsOf, type QueryTerm, wordLine } from "../../model/search/words";
import { type FullText, type Match, WORD_TABLES, type WordTable } from "../../store/full-text";
import type { StoredSession } from "../../store/sessions";
import type { Choice } from "../catalog";
import type { Context } from "../context";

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
const KINDS = { prompts: ["prompt", "command", "feedback"], replies: ["reply"], edits: ["edit"], commands: ["shell"] };
const AS_TYPED_WEIGHT = 4;
const TITLE_SCORE = 1.5;
/** A text of this length counts half: a word in a pasted log says little of what a session was about. */
const HALF_WEIGHT_LENGTH = 500;

/** How one session matches so far. A lower tier comes first. */
interface Candidate extends Omit<Found, "entry"> {
  row: number;
  tier: number;
  score: number;
}

/** The index narrows them down by their own titles. The names that the user gave are few, and not in the index. */
function foundByTitle({ catalog }: Context, choice: Choice, terms: readonly QueryTerm[]): Candidate[] {
  const holds = holdsAll(terms);
  const renamed = catalog.renamedIds.filter((id) => choice.ids?.includes(id) ?? true);
  const entries = [
    ...catalog.select({ ...choice, titleParts: partsOf(terms) }),
    ...(renamed.length > 0 ? catalog.select({ ...choice, ids: renamed }) : []),
  ];
  return entries.flatMap(({ row, session: { name, summary, title: own } }) => {
    const title = [name, summary, own].find((text) => text !== undefined && holds(wordLine(text)));
    if (title === undefined) return [];
    // A title that is only the opening of a prompt competes with the prompts.
    const isGiven = title === name || title === summary;
    return { row, title, matches: [], tier: isGiven ? -1 : 0, score: TITLE_SCORE };
  });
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
function scattered(
  words: FullText,
  rows: readonly number[],
  terms: readonly QueryTerm[],
): Pick<Candidate, "row" | "matches">[] {
  let found = rows.map((row) => ({ row, best: [] as Scored[] }));
  // Longer words are rarer, and end a hopeless search sooner.
  for (const term of terms.toSorted((a, b) => b.text.length - a.text.length)) {
    if (found.length === 0) break;
    const tables = WORD_TABLES.slice(0, 2).map((table) => scoredBySession(words, table, [term]));
    found = found.flatMap(({ row, best }) => {
      const match = bestFirst(tables.find((table) => table.has(row))?.get(row)).at(0);
      return match ? { row, best: [...best, match] } : [];
    });
  }
  return found.sort((a, b) => scoreOf(b.best) - scoreOf(a.best)).map(({ row, best }) => ({ row, matches: best }));
}

/**
 * Those found by a title come first, then by a prompt, a reply, and a tool call; within each, by score and then the newest
 * first. A table is not asked once the ones before it have filled the limit.
 */
export function rankSessions(
  context: Context,
  { in: part, ...choice }: Choice & SearchFilter,
  terms: readonly QueryTerm[],
  limit = Infinity,
): Found[] {
  const { catalog, index } = context;
  const rows = catalog.rows(choice);
  const words = index.words(rows);
  const candidates = new Map((part ? [] : foundByTitle(context, choice, terms)).map((one) => [one.row, one]));
  for (const [tier, table] of WORD_TABLES.entries()) {
    for (const [row, scored] of scoredBySession(words, table, terms)) {
      if (part && !scored.some(({ kind }) => KINDS[part].includes(kind))) continue;
      const one = entryOf(candidates, row, () => ({ row, matches: [], tier: Infinity, score: 0 }));
      const matches = bestFirst(scored);
      one.matches = one.matches.concat(matches);
      if (tier === 0 || one.tier > tier) one.score += scoreOf(matches);
      one.tier = Math.min(one.tier, tier);
    }
    if (candidates.size >= limit) break;
  }
  const ranked = rows.flatMap((row) => candidates.get(row) ?? []);
  ranked.sort((a, b) => a.tier - b.tier || b.score - a.score);
  const best = (ranked.length === 0 && terms.length > 1 ? scattered(words, rows, terms) : ranked).slice(0, limit);
  catalog.load(best.map(({ row }) => row));
  return best.flatMap(({ row, ...found }) => {
    const entry = catalog.at(row);
    return entry ? { ...found, entry } : [];
  });
}
