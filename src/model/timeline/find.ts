// What counts as a match of Find. The service counts them and the page colours them, both by these rules.

/** No more are counted, shown or coloured in one event. */
export const MOST_MATCHES = 1000;

export interface FoundEvent {
  eventId: string;
  matches: number;
}

export type Span = [start: number, end: number];

/** The exact text in any letter case. A space stands for any white space, since a page wraps and joins lines. */
export function findPattern(text: string): RegExp | undefined {
  if (text.trim() === "") return undefined;
  const escaped = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // A run at the start would be tried anew from each of its characters.
  return new RegExp(
    escaped.replace(/\s+/g, (_, at: number) => (at === 0 ? "\\s" : "\\s+")),
    "gi",
  );
}

export function matchesIn(text: string, pattern: RegExp | undefined): Span[] {
  const spans: Span[] = [];
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (spans.push([match.index, match.index + match[0].length]) === MOST_MATCHES) break;
  }
  return spans;
}

export const hasMatch = (text: string, pattern: RegExp | undefined): boolean =>
  pattern !== undefined && text.search(pattern) >= 0;
