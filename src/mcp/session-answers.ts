import { UserError } from "../model/errors";
import type { SearchPart } from "../model/search/parts";
import { NO_WORDS, parseQuery } from "../model/search/words";
import { eventNodes } from "../model/timeline/outline";
import { formatCount } from "../report/format";
import { lines, paragraphs } from "../report/joined";
import { lacksNote, repairsNote } from "../report/search-wording";
import type { MaskedResult } from "../service/secrets/masked-search";
import { answerOf, inQuotes, quoted, sessionLine } from "./answer-text";
import { eventHeading, eventLines, eventText } from "./event-text";
import { type Caller, outlineOf, sessionsInScope } from "./caller";
import { pageOf, pageOfTexts, type Paging } from "./paging";

const EVENT_LENGTH = { nearby: 800, asked: 5000 };
const AROUND = { before: 5, after: 4 };

/** Later pages hold only the rest of that event. */
export async function aroundEvent(caller: Caller, id: string, eventId: string, page = 1): Promise<string> {
  const { session, outline } = await outlineOf(caller, id);
  const nodes = eventNodes(outline).filter((node) => node.tone !== "context" || node.id === eventId);
  const at = nodes.findIndex((node) => node.id === eventId);
  const near = at < 0 ? [] : nodes.slice(Math.max(0, at - AROUND.before), at + AROUND.after + 1);
  const events = await caller.service.maskedEvents(
    session.id,
    near.map((node) => node.id),
  );
  const asked = events.find((event) => event.id === eventId);
  if (!asked)
    throw new UserError(`This session has no event ${inQuotes(eventId, 40)}. Leave out event_id for its digest.`);
  const { items, place } = pageOfTexts(eventLines(asked), { page, room: EVENT_LENGTH.asked });
  const askedText = [`### ${eventHeading(asked)}`, "", ...items].join("\n");
  return answerOf(
    await sessionLine(caller, session),
    page === 1 &&
      `Around event ${eventId}, which is number ${String(at + 1)} of ${String(nodes.length)}. The others are cut short: ask for one to read all of it, or to move on.`,
    place && `The event is long.${place}`,
    ...events.map((event) => (event === asked ? askedText : page === 1 && eventText(event, EVENT_LENGTH.nearby))),
  );
}

async function resultText(caller: Caller, { session, hits, lacks }: MaskedResult): Promise<string> {
  const texts = hits.map(({ event, snippet }) => lines(eventHeading(event), quoted(snippet, 200)));
  return paragraphs(`## ${await sessionLine(caller, session)}`, lacksNote({ lacks }), ...texts);
}

export async function searchResults(caller: Caller, query: string, paging: Paging, part?: SearchPart): Promise<string> {
  if (parseQuery(query).length === 0) throw new UserError(NO_WORDS);
  const { page = 1, size } = paging;
  // A count of all would mean masking them all, or would tell of a match inside a secret.
  const found = await caller.service.maskedSearch(
    query,
    [...(await sessionsInScope(caller)).keys()],
    page * size + 1,
    part,
  );
  const { items, status } = pageOf(found, "session", paging);
  const more = `More than ${formatCount(page * size)} sessions; ask for page ${String(page + 1)} to see more.`;
  const advice = found.length > 0 ? "The best come first." : "Try other words, or only their beginnings.";
  return answerOf(
    `Sessions that mention ${inQuotes(query, 200)}`,
    `${found.length > page * size ? more : status} ${advice}`,
    repairsNote(found),
    ...(await Promise.all(items.map((result) => resultText(caller, result)))),
  );
}
