// How text becomes words, for the index and for queries alike.

/** Scripts written without spaces: Thai, kana, Han and Hangul. */
const UNSPACED =
  /[\u0e00-\u0e7f\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f]+/g;
/** Most emoji are newer than the index's tokenizer, which takes them for letters. */
const EMOJI = /[\ud83c-\ud83e][\udc00-\udfff]/g;
/** Covers both in one quick look. */
const MAY_NEED_SPACES = /[\u0e00-\u0e7f\u3041-\uff9f]/;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/** Overlapping pairs, and the last character alone so that every character begins a word. */
function pairs(run: string): string {
  let text = " ";
  for (let i = 0; i < run.length; i++) text += `${run.slice(i, i + 2)} `;
  return text;
}

/** Text with spaces wherever a word may begin. */
export const spaced = (text: string): string =>
  MAY_NEED_SPACES.test(text) ? text.replace(UNSPACED, pairs).replace(EMOJI, " ") : text;

export const isUnspaced = (text: string): boolean => text.search(UNSPACED) >= 0;

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

/** The text without accents, as the index has it. Its length stays the same. */
export const withoutAccents = (text: string): string =>
  text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (c) => c.normalize("NFD").charAt(0));

/** The rest of an identifier, from a capital inside it. */
const TAIL = /[A-Z](?<=[a-z].|[A-Z\d].(?=[a-z]))[A-Za-z\d]{1,60}/g;
/** Encoded data has capitals everywhere. */
const MOST_INNER_WORDS = 300;

/** " UserName Name" for `getUserName`, so that a prefix finds any part of it. Each comes once, after a space. */
export function innerWords(text: string): string {
  const tails = new Set<string>();
  TAIL.lastIndex = 0;
  for (let match; tails.size < MOST_INNER_WORDS && (match = TAIL.exec(text)); TAIL.lastIndex = match.index + 1) {
    tails.add(match[0]);
  }
  return ["", ...tails].join(" ");
}

/** Whether the index has a word, or a part of an identifier, that begins here. */
export function beginsWord(text: string, at: number): boolean {
  const around = text.slice(Math.max(0, at - 1), at + 2);
  return at === 0 || !/^[a-z\d\u0370-\u052f]{2}/i.test(around) || around.search(TAIL) === 1;
}

export interface QueryTerm {
  /** The term as it was typed, without quotes. */
  text: string;
  /** The term's words, which must stand together and in this order. */
  words: string[];
  /** The last word may go on. */
  prefix: boolean;
  /** A session must hold it. */
  isQuoted?: boolean;
}

/** Why a query without terms finds nothing. */
export const NO_WORDS = "Search needs a letter or digit. Punctuation and emoji are not searched.";

const MOST_TERMS = 32;
const MOST_WORDS = 64;

/** Any text is a query: a quoted part is a phrase, and so is an identifier or a path. */
export function parseQuery(query: string): QueryTerm[] {
  return [...query.matchAll(/"([^"]*)("?)|[^\s"]+/g)].slice(0, MOST_TERMS).flatMap(([whole, quoted, closed]) => {
    const text = quoted ?? whole;
    const words = wordsIn(spaced(text)).slice(0, MOST_WORDS);
    const endsUnspaced = words.at(-1)?.search(UNSPACED) === 0;
    const endsInPair = endsUnspaced && words.at(-2)?.slice(1) === words.at(-1);
    if (endsInPair) words.pop();
    // To the index, a lone accent is no word.
    return /[\p{L}\p{N}]/u.test(words.join(""))
      ? { text, words, prefix: endsUnspaced ? !endsInPair : !closed, isQuoted: quoted !== undefined }
      : [];
  });
}

const folded = (text: string) => withoutAccents(text.normalize()).toLowerCase();

/** A text that is not in the index, made ready for `holdsAll`. */
export const wordLine = (text: string): string => folded(` ${wordsIn(spaced(text) + innerWords(text)).join(" ")} `);

/** What a `wordLine` must contain to hold these terms. */
const partsOf = (terms: readonly QueryTerm[]): string[] =>
  terms.map(({ words, prefix }) => folded(` ${words.join(" ")}${prefix ? "" : " "}`));

/** What the index would answer, for texts that are not in it. */
export function holdsAll(terms: readonly QueryTerm[]): (line: string) => boolean {
  // `includes` is several times slower for a text that begins with a space. Words hold no pattern syntax.
  const patterns = partsOf(terms).map((part) => new RegExp(part));
  return (line) => patterns.every((pattern) => pattern.test(line));
}
