import type { SearchResult, SessionFile } from "../model/answers";
import { UserError } from "../model/errors";
import { CANCELLED } from "../model/events";
import type { Session } from "../model/session";
import { Highlighter } from "../model/snippet";
import { type EventNode, eventNodes } from "../model/timeline-outline";
import type { ShownEvent } from "../model/timeline-event";
import { NO_WORDS, parseQuery } from "../model/words";
import { formatLines, plural } from "../report/format";
import { dotted, lines } from "../report/joined";
import { answerOf, inQuotes, type Paging, pageOf, quoted, sessionLine } from "./answer-text";
import { type Inquiry, maskedEvents, sessionNamed } from "./inquiry";

const EVENT_LENGTH = { inDigest: 600, nearby: 900, asked: 5000 };
const AROUND = { before: 5, after: 4 };
const MOST_FILES = 25;
const MOST_HITS = 2;

/** What an event says; of a call, its change or else its input, and what came of it. */
function textsOf(event: ShownEvent): string[] {
  if (event.kind !== "tool") return [event.text.text];
  const diff = event.diffs.flatMap(({ hunks }) => hunks.map((hunk) => hunk.lines.join("\n"))).join("\n⋯\n");
  const repeatsDiff = event.toolKind === "edit" && event.outcome === "ok";
  return [event.input?.text ?? diff, repeatsDiff ? "" : (event.output?.text ?? "")].filter(Boolean);
}

function eventHeading(event: ShownEvent): string {
  if (event.kind !== "tool") return dotted(event.kind, `event ${event.id}`);
  const file = event.file && event.target;
  return dotted(`call ${inQuotes(event.name, 60)}`, file && inQuotes(file), event.outcome, `event ${event.id}`);
}

function eventText(event: ShownEvent, most: number): string {
  const texts = textsOf(event);
  return [`### ${eventHeading(event)}`, ...texts.map((text) => quoted(text, most / texts.length))].join("\n\n");
}

async function outlineOf(inquiry: Inquiry, id: string) {
  const session = await sessionNamed(inquiry, id);
  return { session, nodes: eventNodes((await inquiry.service.timelineOutline(session.id))?.nodes ?? []) };
}

function filesText(files: readonly SessionFile[]): string {
  const changed = files.filter(({ edits }) => edits > 0).sort((a, b) => b.added + b.removed - a.added - a.removed);
  return lines(
    `## ${plural(changed.length, "changed file")}`,
    ...changed.slice(0, MOST_FILES).map((file) => `- ${inQuotes(file.label)} ${formatLines(file)}`),
    changed.length > MOST_FILES && "- …",
  );
}

const totals = ({ promptCount, toolCalls }: Session) =>
  `${plural(promptCount, "prompt")}, ${plural(toolCalls, "tool call")}.`;

/** Prompts and failures. A read that failed, or a call that was cancelled along with another, says nothing of the work. */
async function tellingEvents({ service }: Inquiry, sessionId: string, nodes: EventNode[]): Promise<EventNode[]> {
  const failures = nodes.filter(({ marks, tone }) => marks?.includes("error") && tone !== "read" && tone !== "search");
  const events = await service.timelineEvents(
    sessionId,
    failures.map(({ id }) => id),
    "brief",
  );
  const ran = events.filter((event) => event.kind !== "tool" || !CANCELLED.test(event.problem ?? ""));
  const failed = new Set(ran.map(({ id }) => id));
  return nodes.filter(({ id, marks }) => failed.has(id) || marks?.includes("prompt"));
}

/** What was asked, what changed, what failed, and how it ended. */
export async function digest(inquiry: Inquiry, id: string, paging: Paging): Promise<string> {
  const { session, nodes } = await outlineOf(inquiry, id);
  const telling = await tellingEvents(inquiry, session.id, nodes);
  const { items, status } = pageOf(telling, "event", paging);
  const isFirst = (paging.page ?? 1) === 1;
  const closing = nodes.filter(({ tone }) => isFirst && tone === "reply").slice(-1);
  const texts = async (some: EventNode[]) =>
    (
      await maskedEvents(
        inquiry,
        session.id,
        some.map((node) => node.id),
      )
    ).map((event) => eventText(event, EVENT_LENGTH.inDigest));
  return answerOf(
    sessionLine(session),
    totals(session),
    isFirst && filesText(await inquiry.service.sessionFiles(session.id)),
    `## Prompts and failures\n${status}`,
    ...(await texts(items)),
    closing.length > 0 && "## Last reply",
    ...(await texts(closing)),
  );
}

export async function aroundEvent(inquiry: Inquiry, id: string, eventId: string): Promise<string> {
  const { session, nodes: all } = await outlineOf(inquiry, id);
  const nodes = all.filter((node) => node.tone !== "context" || node.id === eventId);
  const at = nodes.findIndex((node) => node.id === eventId);
  if (at < 0)
    throw new UserError(`This session has no event ${inQuotes(eventId, 40)}. Leave out event_id for its digest.`);
  const ids = nodes.slice(Math.max(0, at - AROUND.before), at + AROUND.after + 1).map((node) => node.id);
  const events = await maskedEvents(inquiry, session.id, ids);
  return answerOf(
    sessionLine(session),
    `Around event ${eventId}, which is number ${String(at + 1)} of ${String(nodes.length)}. Ask for the first or last one here to move on.`,
    ...events.map((event) => eventText(event, event.id === eventId ? EVENT_LENGTH.asked : EVENT_LENGTH.nearby)),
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
