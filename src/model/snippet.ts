import { oneLine } from "./text";
import type { QueryTerm } from "./words";

const SNIPPET_LENGTH = 160;
const LEAD_LENGTH = 40;

/** Without accents, as the index has it, and of the same length. */
const plain = (text: string) => text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (c) => c.normalize("NFD").charAt(0));

function patternOf({ text }: QueryTerm): RegExp {
  const words = plain(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return new RegExp(words.join("[^\\p{L}\\p{N}]+"), "iu");
}

/** One line of `text` around its first match. */
export function snippetOf(text: string, terms: readonly QueryTerm[]): string {
  const searched = plain(text);
  const matches = terms.map((term) => searched.search(patternOf(term))).filter((at) => at >= 0);
  const at = matches.length > 0 ? Math.min(...matches) : 0;
  if (at <= LEAD_LENGTH) return oneLine(text, SNIPPET_LENGTH);
  const lead = text.slice(at - LEAD_LENGTH, at).replace(/^\S{0,20}\s|^[\uDC00-\uDFFF]/, "");
  return `…${oneLine(lead + text.slice(at, at + SNIPPET_LENGTH * 8), SNIPPET_LENGTH)}`;
}
