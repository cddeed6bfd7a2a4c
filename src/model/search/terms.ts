// Which terms of a query count, and in what form.
import type { SearchRepair } from "../answers";
import { innerWords, parseQuery, type QueryTerm } from "./words";

/** English words that hold a sentence together, and say nothing of its subject. */
const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do does
  doing for from had has have he her here him his how i if in instead into is it its just me my no nor not of on one onto
  or our out over she should so some than that the their them then there these they this those through to too up us very
  was we were what when where whether which while who why will with without would yet you your
  aren't can't couldn't didn't doesn't don't i'd i'm i've isn't it's let's shouldn't that's wasn't we're we've weren't
  what's won't wouldn't`.split(/\s+/),
);

/** How people point at a conversation before they say what it was about. */
const OPENING =
  /^(?:(?:which|what|that|the) (?:session|chat|conversation|time) (?:where|when|that|did|was|we|i)|which (?:session|chat|conversation)|that time) /;

/** What is left of a word must still mean it: "string" is not "str". */
const ENDING = /(?<=^[a-z]{4,})(?:ing|ed|(?<=x|ch|sh|ss)es|(?<!s)s)$/;

/** A stop word or a lone letter. In quotes, any word counts. */
export function saysNothing({ words, isQuoted }: QueryTerm): boolean {
  const word = words.join("'").toLowerCase();
  return !isQuoted && (STOP_WORDS.has(word) || /^[a-z]$/.test(word));
}

/** One or two letters begin too many words to look for them all. */
export const isShort = ({ words, isQuoted }: QueryTerm): boolean =>
  !isQuoted && /^[a-z\d]{1,2}$/i.test(words.join(" "));

/** Nobody types `src/cart.ts`, `round_total`, `roundTotal`, `ENOENT` or `E0502` by chance. */
export const isIdentifier = ({ text }: QueryTerm): boolean =>
  text.length > 4 && (/\w[_./:]+\w|[a-zA-Z]\d|\d{4}|[A-Z]{5}/.test(text) || innerWords(text) !== "");

/** Each once. What says nothing is left out, unless there is nothing else. */
export function tellingTerms(typed: readonly QueryTerm[]): QueryTerm[] {
  const line = typed.map(({ text, isQuoted }) => (isQuoted ? '"' : text.toLowerCase())).join(" ");
  const opening = OPENING.exec(line)?.[0].trim().split(" ").length ?? 0;
  const telling = typed.slice(opening).filter((term) => !saysNothing(term));
  const nameOf = ({ words, isQuoted }: QueryTerm) => `${words.join(" ").toLowerCase()}${isQuoted ? '"' : ""}`;
  const beyondLetters = typed.filter(({ text }) => text.length > 1);
  const kept = [telling, beyondLetters].find(({ length }) => length > 0) ?? typed;
  return [...new Map(kept.map((term) => [nameOf(term), term])).values()];
}

/** "pars" for "parsing", which also begins "parse" and "parser". A word that is searched alone is meant as it is. */
export function stemOf(term: QueryTerm, among: readonly QueryTerm[]): QueryTerm {
  const word = term.words.join(" ").toLowerCase();
  const stem = word.replace(ENDING, "");
  const stays = among.length === 1 || term.isQuoted === true || isIdentifier(term) || stem === word;
  return stays ? term : { ...term, text: stem, words: [stem] };
}

/** All that was typed as one phrase, if it is several terms. */
export function phraseOf(typed: readonly QueryTerm[]): QueryTerm | undefined {
  const last = typed.at(-1);
  if (!last || typed.length < 2) return undefined;
  const text = typed.map((term) => term.text).join(" ");
  return {
    text,
    words: typed.flatMap(({ words }) => words),
    prefix: last.prefix && !isShort(last) && !saysNothing(last),
  };
}

/** What to highlight in the results of a query. */
export function termsToMark(query: string, repairs: readonly SearchRepair[] = []): QueryTerm[] {
  const typed = parseQuery(query);
  const telling = tellingTerms(typed);
  const inPlace = repairs.flatMap(({ searched }) => parseQuery(searched));
  return [...telling.map((term) => stemOf(term, telling)), ...inPlace].concat(phraseOf(typed) ?? []);
}
