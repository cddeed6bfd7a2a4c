// The index holds secrets as words, so its plain answer would let a caller guess one letter by letter.
import type { SearchPart } from "../../model/search/parts";
import { searchableText } from "../../model/search/searchable";
import { Highlighter } from "../../model/search/snippet";
import { holdsAll, parseQuery, type QueryTerm, wordLine } from "../../model/search/words";
import type { Session } from "../../model/session";
import { type ShownEvent, shownEvent } from "../../model/timeline/shown-event";
import type { Context } from "../context";
import { readEvents } from "../read-back";
import { type Mask, maskedEvent, maskFor } from "./masking";
import { type Found, rankSessions } from "../questions/search-ranking";

export interface MaskedResult {
  session: Session;
  hits: { event: ShownEvent; snippet: string }[];
}

const MOST_HITS = 2;

/** Undefined if some term stands only inside secrets. */
function hitsOf(context: Context, { entry, title = "", matches }: Found, terms: QueryTerm[], mask: Mask) {
  const unseen = new Set(terms);
  const shows = (text: string, masked: string) => {
    const lines = [text, masked].map(wordLine);
    const seen = terms.filter((term) => lines.every(holdsAll([term])));
    for (const term of seen) unseen.delete(term);
    return seen.length > 0;
  };
  shows(title, mask(title));
  const hits: MaskedResult["hits"] = [];
  for (const { event: row } of matches) {
    if (unseen.size === 0 && hits.length >= MOST_HITS) break;
    const whole = readEvents(context, [row]).get(row);
    if (!whole) continue;
    const event = maskedEvent(whole, mask);
    const text = searchableText(event);
    if (!shows(searchableText(whole), text)) continue;
    hits.push({ event: shownEvent(event, "brief", entry.session.cwd), snippet: new Highlighter(terms).snippet(text) });
  }
  return unseen.size === 0 ? hits.slice(0, MOST_HITS) : undefined;
}

export async function maskedSearch(
  context: Context,
  { text, ids, limit, part }: { text: string; ids: string[]; limit: number; part?: SearchPart },
): Promise<MaskedResult[]> {
  const terms = parseQuery(text);
  const results: MaskedResult[] = [];
  for (const found of rankSessions(context, { ids, in: part }, terms)) {
    if (results.length === limit) break;
    const hits = hitsOf(context, found, terms, await maskFor(context, [found.entry]));
    if (hits) results.push({ session: found.entry.session, hits });
  }
  return results;
}
