// How text becomes words, for the index and for queries alike.

/** Scripts written without spaces: Thai, kana, Han and Hangul. */
const UNSPACED =
  /[\u0e00-\u0e7f\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f]+/g;
/** Most emoji are newer than the index's tokenizer, which takes them for letters. */
const EMOJI = /[\ud83c-\ud83e][\udc00-\udfff]/g;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/** Overlapping pairs, and the last character alone so that every character begins a word. */
function pairs(run: string): string {
  let text = " ";
  for (let i = 0; i < run.length; i++) text += `${run.slice(i, i + 2)} `;
  return text;
}

/** Text with spaces wherever a word may begin. */
export const spaced = (text: string): string => text.replace(UNSPACED, pairs).replace(EMOJI, " ");

export interface QueryTerm {
  /** As typed, without quotes. */
  text: string;
  /** They must stand together, in this order. */
  words: string[];
  /** The last word may go on. */
  prefix: boolean;
}

const MOST_TERMS = 32;
const MOST_WORDS = 64;

/** Any text is a query: a quoted part is a phrase, and so is an identifier or a path. */
export function parseQuery(query: string): QueryTerm[] {
  return [...query.matchAll(/"([^"]*)("?)|[^\s"]+/g)].slice(0, MOST_TERMS).flatMap(([whole, quoted, closed]) => {
    const text = quoted ?? whole;
    const words = (spaced(text).match(WORD) ?? []).slice(0, MOST_WORDS);
    const endsUnspaced = words.at(-1)?.search(UNSPACED) === 0;
    const endsInPair = endsUnspaced && words.at(-2)?.slice(1) === words.at(-1);
    if (endsInPair) words.pop();
    return words.length > 0 ? { text, words, prefix: endsUnspaced ? !endsInPair : !closed } : [];
  });
}
