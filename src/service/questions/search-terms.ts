// Where each term of a query is found, and what is searched in place of one that is found nowhere.
import type { SearchRepair } from "../../model/answers";
import { type Matches, NO_MATCHES } from "../../model/search/matches";
import { oneSlipFrom, piecesOf } from "../../model/search/repair";
import { isShort, saysNothing, stemOf, tellingTerms } from "../../model/search/terms";
import type { QueryTerm } from "../../model/search/words";
import type { SearchScope } from "./search-scope";

export interface Sought {
  /** As it was searched. */
  term: QueryTerm;
  /** As it is named to the user. */
  label: string;
  said: Matches;
  /** Tool text is most of the index and says least, so it is asked only for a term that is quoted, or that nobody said. */
  calls: Matches;
  /** It may be the start of a word that was not looked for, so no session lacks it. */
  isOptional?: boolean;
}

export const isFound = ({ said, calls }: Sought): boolean => said.size + calls.size > 0;
export const isIn = ({ said, calls }: Sought, row: number): boolean => said.has(row) || calls.has(row);

function lookUp(scope: SearchScope, term: QueryTerm, label = term.text): Sought {
  const said = scope.said(term);
  return { term, label, said, calls: said.size === 0 || term.isQuoted ? scope.calls(term) : NO_MATCHES };
}

/** Two letters or digits count as a whole word. Typed last, letters may be only the start of one. */
function lookUpShort(scope: SearchScope, term: QueryTerm, isLast: boolean): Sought {
  const sought = lookUp(scope, { ...term, prefix: false });
  if (!isLast || /\d/.test(term.text)) return sought;
  const said = new Map([...scope.titles(term), ...sought.said]);
  return { term, label: term.text, said, calls: NO_MATCHES, isOptional: true };
}

/** The words that it is made of, else the word one slip away that most sessions speak of. */
function replacementsOf(scope: SearchScope, term: QueryTerm): QueryTerm[] {
  if (scope.isInOtherPart(term)) return [];
  const pieces = piecesOf(term);
  if (pieces.length > 0) return tellingTerms(pieces);
  const [best] = scope.words
    .spokenWords(oneSlipFrom(term))
    .map((text) => ({ text, speakers: scope.said({ text, words: [text], prefix: false }).size }))
    .sort((a, b) => b.speakers - a.speakers);
  return best?.speakers ? [{ text: best.text, words: [best.text], prefix: true }] : [];
}

export function seekTerms(
  scope: SearchScope,
  typed: readonly QueryTerm[],
): { sought: Sought[]; repairs: SearchRepair[] } {
  const terms = tellingTerms(typed);
  const repairs: SearchRepair[] = [];
  if (terms.every(saysNothing)) {
    const inTitles = (term: QueryTerm) => ({
      term,
      label: term.text,
      said: scope.titles(term),
      calls: NO_MATCHES,
      isOptional: true,
    });
    return { sought: terms.map(inTitles), repairs };
  }
  const sought = terms.flatMap((term) => {
    if (isShort(term)) return lookUpShort(scope, term, term === typed.at(-1));
    const asTyped = lookUp(scope, stemOf(term, terms), term.text);
    const inPlace = isFound(asTyped) ? [] : replacementsOf(scope, term).map((other) => lookUp(scope, other));
    if (!inPlace.some(isFound)) return asTyped;
    repairs.push({ typed: term.text, searched: inPlace.map(({ label }) => label).join(" ") });
    return inPlace;
  });
  return { sought, repairs };
}
