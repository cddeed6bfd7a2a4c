// The course of a session: what the user said, chose and answered, and what was rejected or failed.
import { type NamedOption, namedOptions } from "../model/choices/choices";
import type { QuestionAnswer } from "../model/events";
import { eventNodes, type OutlineNode, type Tone } from "../model/timeline/outline";
import type { ShownEvent, ShownMessage } from "../model/timeline/shown-event";
import { dotted, lines, paragraphs } from "../report/joined";
import { inAnswerTo, quoted } from "./answer-text";
import type { Caller } from "./caller";
import { eventText } from "./event-text";

export interface Entry {
  text: string;
  /** The user's words, as against a call that went wrong. */
  isSaid: boolean;
}

const SETBACK_LENGTH = 600;
/** However many share the room, each keeps enough to be told from the others. */
const SHORTEST_SHARE = 150;
/** A digest leaves out these kinds of event: not even their failures say anything about the work. */
const ROUTINE_TONES = new Set<Tone>(["read", "search", "reply", "thinking", "context"]);

const idsOf = (nodes: readonly { id: string }[]) => nodes.map(({ id }) => id);

/** A call that was cancelled along with another was never tried. */
function wentWrong(event: ShownEvent): boolean {
  if (event.kind !== "tool") return event.kind === "error";
  return event.outcome === "rejected" || (event.outcome === "failed" && !event.isCancelled);
}

const answersIn = (event: ShownEvent) => (event.kind === "tool" ? event.answers : undefined);

/** By a prompt's id, the id of the last reply before it. A subagent's replies lie deeper. */
function repliesBefore(outline: readonly OutlineNode[]): Map<string, string> {
  const replies = new Map<string, string>();
  let reply: string | undefined;
  for (const node of outline) {
    if (!("tone" in node)) continue;
    if (node.tone === "reply") reply = node.id;
    else if (node.tone === "rewind") reply = undefined;
    else if (node.tone === "prompt" && reply) replies.set(node.id, reply);
  }
  return replies;
}

function optionsText(options: readonly NamedOption[], most: number): string {
  const share = Math.max(SHORTEST_SHARE, (most * 2) / options.length);
  const block = (heading: string, some: readonly NamedOption[]) =>
    some.length > 0 && lines(heading, ...some.map(({ text }) => quoted(text, share)));
  const chosen = options.filter(({ isChosen }) => isChosen);
  const others = options.filter(({ isChosen }) => !isChosen);
  return paragraphs(block("Chosen from the reply before:", chosen), block("Refers to, in the reply before:", others));
}

function saidText(event: ShownMessage, reply: string, most: number): string {
  const options = optionsText(namedOptions(reply, event.text.text), most);
  return paragraphs(eventText(event, most), options || (event.approves && inAnswerTo(event.approves, most)));
}

function answersText(eventId: string, answers: readonly QuestionAnswer[], most: number): string {
  const share = Math.max(SHORTEST_SHARE, most / answers.length);
  const pairs = answers.map(({ question, answer, meaning }) =>
    paragraphs(
      lines("The agent asked:", quoted(question, share)),
      lines("The user answered:", quoted(answer, share), meaning && quoted(`(${meaning})`, share)),
    ),
  );
  return paragraphs(dotted("### answers", `event ${eventId}`), ...pairs);
}

/** In time order. `most` is the length at which the user's words are cut. */
export async function digestEntries(
  { service }: Caller,
  sessionId: string,
  outline: OutlineNode[],
  most: number,
): Promise<Entry[]> {
  const nodes = eventNodes(outline);
  const calls = nodes.filter(({ tone, marks }) => !ROUTINE_TONES.has(tone) && !marks?.includes("prompt"));
  const briefs = await service.timelineEvents(sessionId, idsOf(calls), "brief");
  const telling = new Set(idsOf(briefs.filter((event) => wentWrong(event) || answersIn(event))));
  const chosen = nodes.filter(({ id, marks }) => telling.has(id) || marks?.includes("prompt"));

  const replyIds = repliesBefore(outline);
  const replies = new Map(
    (await service.maskedEvents(sessionId, [...new Set(replyIds.values())])).map((one) => [one.id, one]),
  );
  return (await service.maskedEvents(sessionId, idsOf(chosen))).map((event): Entry => {
    const answers = answersIn(event);
    if (answers) return { text: answersText(event.id, answers, most), isSaid: true };
    if (event.kind === "tool" || event.kind === "error")
      return { text: eventText(event, SETBACK_LENGTH), isSaid: false };
    const reply = replies.get(replyIds.get(event.id) ?? "");
    return { text: saidText(event, reply?.kind === "reply" ? reply.text.text : "", most), isSaid: true };
  });
}
