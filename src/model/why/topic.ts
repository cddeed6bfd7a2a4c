// What an edit is about, as the words of its changed lines, and how far a passage is about the same.
import { baseName } from "../paths";
import { wordSet } from "../prompts";
import type { Focus } from "./sections";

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
  /** The names that it declares at the file's top level. */
  declared: readonly string[];
}

/** `func (s *Store) LoadState(id string)` declares LoadState: the last name before the parameters or the body. */
function declaredBy(line: string): string[] {
  const opening = /^(?:[\w*&<>]+ +|\([^()]{0,80}\) +){1,5}(\w+) *(?:[({=:<]|struct\b|interface\b)/.exec(
    line.slice(0, 200),
  );
  return [...termsOf(opening?.[1] ?? "")].flatMap(([term, weight]) => (weight === WEIGHT.name ? term : []));
}

/** `changed` lines begin with "+" or "-". */
export const turnEditOf = (path: string, changed: readonly string[]): TurnEdit => ({
  path,
  terms: termsOf(changed.join("\n")),
  declared: changed.flatMap((line) => declaredBy(line.slice(1))),
});

/** "README" is README.md, but "setup" need not be setup.go. */
function spokenName(path: string): string {
  const name = baseName(path);
  return /^[A-Z]{4,}(?=\.)/.exec(name)?.[0] ?? name;
}

function hasName(text: string, name: string): boolean {
  const parts = text.includes(name) ? text.split(name) : [];
  return parts.some((after, at) => at > 0 && !/^[\w-]/.test(after) && !/[\w-]/.test(parts[at - 1]?.at(-1) ?? ""));
}

/** People drop the start that a file's tests share: `TestCart_RoundsTheTotalOnce` is "RoundsTheTotalOnce" in a plan. */
const SHORTEST_ENDING = 16;

const namesOneOf = (terms: Terms, names: readonly string[]) =>
  names.some((name) => {
    for (let at = 0; at <= Math.max(0, name.length - SHORTEST_ENDING); at++) if (terms.has(name.slice(at))) return true;
    return false;
  });

/** One edit can do two things. What only its other lines share with a text counts for this much. */
const OTHER_LINES_SHARE = 0.35;
const FEWEST_FOCUS_TERMS = 3;

/** Some lines of one edit, among the other edits of its turn. */
export class Topic {
  private readonly editsWith = new Map<string, number>();
  private readonly focus: Terms;
  private readonly ownNames: readonly string[];
  /** What the edit declares in its other sections. */
  private readonly otherNames: readonly string[];
  private readonly fileName: string;
  private readonly otherFileNames: string[];

  constructor(
    private readonly edit: TurnEdit,
    { lines, heading = "" }: Focus,
    private readonly others: readonly TurnEdit[],
    /** `termsOf`, with a memory: the edits of one session are weighed against the same passages. */
    readonly termsIn = termsOf,
  ) {
    this.focus = termsOf([heading, ...lines].join("\n"));
    this.ownNames = declaredBy(heading);
    this.otherNames = lines.length > 0 ? edit.declared.filter((name) => !this.focus.has(name)) : [];
    this.fileName = spokenName(edit.path);
    this.otherFileNames = [...new Set(others.map(({ path }) => spokenName(path)))];
    for (const { terms } of [edit, ...others]) {
      for (const term of terms.keys()) this.editsWith.set(term, (this.editsWith.get(term) ?? 0) + 1);
    }
  }

  /** The weight of the terms that a text shares with the lines. */
  relevance(terms: Terms): number {
    const ofEdit = this.shared(terms, this.edit.terms);
    // A few short lines, such as a closing bracket, say nothing by themselves.
    if (this.focus.size < FEWEST_FOCUS_TERMS) return ofEdit;
    return OTHER_LINES_SHARE * ofEdit + (1 - OTHER_LINES_SHARE) * this.shared(terms, this.focus);
  }

  /** As `relevance`, but a long text gains nothing by its length alone. */
  closeness(text: string): number {
    const terms = this.termsIn(text);
    const namesFile = hasName(text, this.fileName) ? WEIGHT.word : 0;
    const namesSection = this.namesSection(text) ? WEIGHT.name : 0;
    return (this.relevance(terms) + namesFile + namesSection) / (1 + terms.size / 40);
  }

  /** Whether the text has the name of the lines' function or class. */
  namesSection(text: string): boolean {
    return namesOneOf(this.termsIn(text), this.ownNames);
  }

  /** Whether the text names another file of the turn, or another section of the edit, and not this one. */
  namesOnlyOthers(text: string): boolean {
    const terms = this.termsIn(text);
    if (namesOneOf(terms, this.otherNames)) return !this.namesSection(text);
    return !hasName(text, this.fileName) && this.otherFileNames.some((name) => hasName(text, name));
  }

  /** Whether another edit of the turn fits the text better, by this factor. */
  fitsAnotherEdit(text: string, factor: number): boolean {
    const terms = this.termsIn(text);
    const own = this.shared(terms, this.edit.terms);
    return this.others.some((other) => this.shared(terms, other.terms) > own * factor);
  }

  /** A term that many of the turn's edits have says less of any one. */
  private shared(terms: Terms, withThese: Terms): number {
    let sum = 0;
    for (const [term, weight] of terms)
      if (withThese.has(term)) sum += weight / Math.cbrt(this.editsWith.get(term) ?? 1);
    return sum;
  }
}
