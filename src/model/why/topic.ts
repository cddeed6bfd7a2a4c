// What an edit is about, as the words of its changed lines, and how far a passage is about the same.
import { sumOf } from "../collections";
import { baseName } from "../paths";
import { wordSet } from "../prompts";

/** Words of everyday speech and of every programming language. Sharing one says nothing. */
const COMMON = wordSet(
  "the and for with that this from not are was were has have had will would should can could but its all any also now then than " +
    "when what which where who how why there their they them you your our let need use using used add added new get set make " +
    "into only just one two more some each other same here does don doesn did out see first next after before about like " +
    "func function def var const return nil null none true false err error else elif import package type string int bool " +
    "self class public private void file line code test update change check fix",
);
const IDENTIFIER = /[\p{L}_][\p{L}\p{N}_]*|\d{2,}/gu;
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}{1,2}/gu;
/** A name such as `gracePeriod` is seldom shared by chance, unlike either of its words. */
const WEIGHT = { word: 1, name: 2.5 };
/** A limit on work: further on, a text adds little to what it is about. */
const LONGEST_TEXT = 20_000;

const stemOf = (word: string) => (word.length > 4 ? word.replace(/(?:ations?|ate[sd]?|ing|ed|es|e|s)$/, "") : word);
const isTelling = (word: string) => (word.length > 2 || /\p{Lo}/u.test(word)) && !COMMON.has(word);

/** Each name and each word's stem, with its weight. */
export type Terms = ReadonlyMap<string, number>;

export function termsOf(text: string): Terms {
  const terms = new Map<string, number>();
  for (const name of new Set(text.slice(0, LONGEST_TEXT).match(IDENTIFIER))) {
    const words = (name.match(PART) ?? []).map((word) => word.toLowerCase());
    if (words.length === 0) terms.set(name, WEIGHT.word);
    if (words.length > 1) terms.set(words.join(""), WEIGHT.name);
    for (const word of words.filter(isTelling)) if (!terms.has(stemOf(word))) terms.set(stemOf(word), WEIGHT.word);
  }
  return terms;
}

/** What one call did to one file. */
export interface TurnEdit {
  path: string;
  /** Of its added and removed lines. */
  terms: Terms;
}

export const namesFile = (text: string, path: string): boolean => {
  const name = baseName(path).replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  // "README" is README.md, but "setup" need not be setup.go.
  const bare = /^[A-Z]{4,}(?=\\\.)/.exec(name)?.[0];
  return new RegExp(`(?<![\\w-])(?:${bare ?? name})(?![\\w-])`).test(text);
};

/** One edit among those of its turn. */
export class Topic {
  private readonly editsWith = new Map<string, number>();

  constructor(
    readonly edit: TurnEdit,
    readonly others: readonly TurnEdit[],
  ) {
    for (const { terms } of [edit, ...others]) {
      for (const term of terms.keys()) this.editsWith.set(term, (this.editsWith.get(term) ?? 0) + 1);
    }
  }

  /** The weight of the terms that a text shares with an edit. A term that many edits have says less of any one. */
  relevance(terms: Terms, edit = this.edit): number {
    return sumOf([...terms], ([term, weight]) =>
      edit.terms.has(term) ? weight / Math.cbrt(this.editsWith.get(term) ?? 1) : 0,
    );
  }

  /** As `relevance`, but a long text gains nothing by its length alone. */
  closeness(text: string): number {
    const terms = termsOf(text);
    return (this.relevance(terms) + (namesFile(text, this.edit.path) ? WEIGHT.word : 0)) / (1 + terms.size / 40);
  }

  /** Whether the text names another file that the turn edits, and not this one. */
  namesOnlyOtherFiles(text: string): boolean {
    return !namesFile(text, this.edit.path) && this.others.some(({ path }) => namesFile(text, path));
  }

  /** Whether another edit of the turn fits the text clearly better. */
  fitsAnotherEdit(text: string): boolean {
    const terms = termsOf(text);
    const own = this.relevance(terms);
    return this.others.some((other) => this.relevance(terms, other) > own * 1.5);
  }
}
