// What may have been meant by a term that occurs nowhere.
import { isUnspaced, parseQuery, type QueryTerm } from "./words";

/** A shorter word is one slip away from too many others. */
const REPAIRABLE = /^[a-z]{5,24}$/;
const LETTERS = "abcdefghijklmnopqrstuvwxyz".split("");

/** The words that differ by one letter, or by two that are swapped. People seldom get the first wrong. */
export function oneSlipFrom({ words, isQuoted }: QueryTerm): string[] {
  const word = words.join(" ").toLowerCase();
  if (isQuoted || !REPAIRABLE.test(word)) return [];
  const near = new Set<string>();
  for (let at = 1; at < word.length; at++) {
    const before = word.slice(0, at);
    const here = word.charAt(at);
    const after = word.slice(at + 1);
    near.add(before + after).add(before + after.charAt(0) + here + after.slice(1));
    for (const letter of LETTERS) near.add(before + letter + after).add(before + letter + here + after);
  }
  near.delete(word);
  return [...near].sort();
}

const MOST_PIECES = 16;

/** The words of "empty-cart", or of a sentence without spaces. None for a path or an identifier, which means only itself. */
export function piecesOf({ text, isQuoted }: QueryTerm): QueryTerm[] {
  if (isQuoted) return [];
  if (!isUnspaced(text)) return /^\p{L}+-\p{L}+$/u.test(text) ? parseQuery(text.replace("-", " ")) : [];
  const segments = [...new Intl.Segmenter("en", { granularity: "word" }).segment(text.slice(0, 200))];
  // A lone character is mostly a particle, and so are two hiragana.
  const words = segments.map(({ segment }) => segment).filter((word) => !/^(?:.|[\u3041-\u309f]{2})$/su.test(word));
  return words.length > 1 ? parseQuery(words.slice(0, MOST_PIECES).join(" ")) : [];
}
