import type { SearchResult } from "../model/answers";
import { UserError } from "../model/errors";
import { Highlighter } from "../model/search/snippet";
import { NO_WORDS, parseQuery } from "../model/search/words";
import { eventNodes } from "../model/timeline/outline";
import type { ShownEvent } from "../model/timeline/shown-event";
import { lines } from "../report/joined";
import { answerOf, inQuotes, quoted, sessionLine } from "./answer-text";
import { eventHeading, eventLines, eventText, textsOf } from "./event-text";
import { type Inquiry, maskedEvents, outlineOf } from "./inquiry";
import { pageOf, pageOfTexts, type Paging } from "./paging";

const EVENT_LENGTH = { nearby: 800, asked: 5000 };
const AROUND = { before: 5, after: 4 };
const MOST_HITS = 2;

/** Later pages hold only the rest of that event. */
export async function aroundEvent(inquiry: Inquiry, id: string, eventId: string, page = 1): Promise<string> {
  const { session, outline } = await outlineOf(inquiry, id);
  const nodes = eventNodes(outline).filter((node) => node.tone !== "context" || node.id === eventId);
  const at = nodes.findIndex((node) => node.id === eventId);
  const near = at < 0 ? [] : nodes.slice(Math.max(0, at - AROUND.before), at + AROUND.after + 1);
  const events = await maskedEvents(
    inquiry,
    session.id,
    near.map((node) => node.id),
  );
  const asked = events.find((event) => event.id === eventId);
  if (!asked)
    throw new UserError(`This session has no event ${inQuotes(eventId, 40)}. Leave out event_id for its digest.`);
  const { items, place } = pageOfTexts(eventLines(asked), { page, room: EVENT_LENGTH.asked });
  const askedText = [`### ${eventHeading(asked)}`, "", ...items].join("\n");
  return answerOf(
    sessionLine(session),
    page === 1 &&
      `Around event ${eventId}, which is number ${String(at + 1)} of ${String(nodes.length)}. The others are cut short: ask for one to read all of it, or to move on.`,
    place && `The event is long.${place}`,
    ...events.map((event) => (event === asked ? askedText : page === 1 && eventText(event, EVENT_LENGTH.nearby))),
  );
}

/** Snippets are cut anew from the masked text. */
async function resultText(
  inquiry: Inquiry,
  { session, hits }: SearchResult,
  highlighter: Highlighter,
): Promise<string> {
  const ids = hits.flatMap(({ eventId }) => eventId ?? []).slice(0, MOST_HITS);
  const events = await maskedEvents(inquiry, session.id, ids);
  const snippet = (event: ShownEvent) => quoted(highlighter.snippet(textsOf(event).join("\n")), 200);
  return [`## ${sessionLine(session)}`, ...events.map((event) => lines(eventHeading(event), snippet(event)))].join(
    "\n\n",
  );
}

export async function searchResults(inquiry: Inquiry, query: string, paging: Paging): Promise<string> {
  const terms = parseQuery(query);
  if (terms.length === 0) throw new UserError(NO_WORDS);
  const { service, scope } = inquiry;
  // Without a limit only the best sessions come with hits.
  const all = await service.search(query, scope);
  const { items, status } = pageOf(all, "session", paging);
  const limit = (paging.page ?? 1) * paging.size;
  const shown = items.every(({ hits }) => hits.length > 0)
    ? items
    : (await service.search(query, { ...scope, limit })).slice(limit - paging.size);
  const highlighter = new Highlighter(terms);
  const results = await Promise.all(shown.map((result) => resultText(inquiry, result, highlighter)));
  const advice = all.length > 0 ? "The best come first." : "Try fewer words, or only their beginnings.";
  return answerOf(`Sessions that mention ${inQuotes(query, 200)}`, `${status} ${advice}`, ...results);
}
