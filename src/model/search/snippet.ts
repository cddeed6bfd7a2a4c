import { oneLine } from "../text";
import { beginsWord, type QueryTerm, withoutAccents, wordsIn } from "./words";

/** From its first character to the one after its last. */
export type Highlight = [start: number, end: number];

const SNIPPET_LENGTH = 160;
/** Short, so that a narrow list still shows the match. */
const LEAD_LENGTH = 30;
/** Terms this close to each other are seen together. */
const NEAR = 60;
const MOST_PLACES = 50;

function patternOf({ text, prefix }: QueryTerm): RegExp {
  const mustEnd = !prefix && /[a-z\d]$/i.test(text);
  return new RegExp(wordsIn(withoutAccents(text)).join("[\\W_]{1,80}?") + (mustEnd ? "(?![a-z\\d])" : ""), "gi");
}

/** Finds in a text what the index found there. */
export class Highlighter {
  private readonly patterns: RegExp[];

  constructor(terms: readonly QueryTerm[]) {
    this.patterns = terms.map(patternOf);
  }

  /** One line of `text`, around the first place where most terms stand together. */
  snippet(text: string): string {
    const places = this.places(text).map((highlights) => highlights.map(([start]) => start));
    const termsAt = (at: number) => places.filter((starts) => starts.some((x) => x >= at && x < at + NEAR)).length;
    const candidates = places.flat().map((start) => ({ start, terms: termsAt(start) }));
    const at = candidates.sort((a, b) => b.terms - a.terms || a.start - b.start).at(0)?.start ?? 0;
    if (at <= LEAD_LENGTH) return oneLine(text, SNIPPET_LENGTH);
    const lead = text.slice(at - LEAD_LENGTH, at).replace(/^\S{0,20}\s|^[\uDC00-\uDFFF]/, "");
    return `…${oneLine(lead + text.slice(at, at + SNIPPET_LENGTH * 8), SNIPPET_LENGTH)}`;
  }

  /** In order, each to the end of its word. Neighbours are joined. */
  highlights(line: string): Highlight[] {
    const highlights: Highlight[] = [];
    const places = this.places(line).flat();
    for (const [start, matchEnd] of places.sort((a, b) => a[0] - b[0])) {
      const end = matchEnd + line.slice(matchEnd).search(/[^a-z\u00df-\u00f6\u00f8-\u024f]|$/);
      const last = highlights.at(-1);
      if (last && line.slice(last[1], start).trim() === "") last[1] = Math.max(last[1], end);
      else highlights.push([start, end]);
    }
    return highlights;
  }

  /** For each term. */
  private places(text: string): Highlight[][] {
    const plain = withoutAccents(text);
    return this.patterns.map((pattern) => {
      const found: Highlight[] = [];
      pattern.lastIndex = 0;
      for (let match; found.length < MOST_PLACES && (match = pattern.exec(plain));) {
        if (beginsWord(plain, match.index)) found.push([match.index, pattern.lastIndex]);
        else pattern.lastIndex = match.index + 1;
      }
      return found;
    });
  }
}

/** `line` with each marked part as `show` gives it. */
export const withHighlights = (
  line: string,
  highlights: readonly Highlight[],
  show: (part: string) => string,
): string =>
  highlights.reduceRight(
    (text, [start, end]) => text.slice(0, start) + show(text.slice(start, end)) + text.slice(end),
    line,
  );
