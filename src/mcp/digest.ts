// A session in short: what was asked, what changed, what was tried in vain, and how it ended.
import type { SessionFile } from "../model/answers";
import { CANCELLED } from "../model/events";
import { eventIdOf, keyOf } from "../model/indexed";
import { approvedPart, isContinuation, isMereApproval } from "../model/prompts";
import type { ShownEvent } from "../model/timeline-event";
import { type EventNode, eventNodes, type OutlineNode, type Tone } from "../model/timeline-outline";
import { plural } from "../report/format";
import { dotted, joined, lines, paragraphs } from "../report/joined";
import { maskSecrets } from "../report/secrets/mask-secrets";
import { answerOf, inAnswerTo, inQuotes, linesChanged, quoted, sessionLine } from "./answer-text";
import { eventText, textsOf } from "./event-text";
import { type Inquiry, maskedEvents, outlineOf } from "./inquiry";
import { pageOfTexts, type TextPaging } from "./paging";

const LENGTH = { event: 600, lastReply: 1500 };
const MOST_FILES = 25;
/** Not even a failure of these says anything of the work. */
const UNTELLING = new Set<Tone>(["read", "search", "reply", "thinking", "context"]);

const idsOf = (nodes: readonly { id: string }[]) => nodes.map(({ id }) => id);

function filesText(files: readonly SessionFile[]): string {
  const changed = files.filter(({ edits }) => edits > 0).sort((a, b) => b.added + b.removed - a.added - a.removed);
  return lines(
    `## ${plural(changed.length, "changed file")}`,
    ...changed.slice(0, MOST_FILES).map((file) => joined(" ", ["-", inQuotes(file.label), linesChanged(file)])),
    changed.length > MOST_FILES && "- …",
  );
}

/** A call that was cancelled along with another was never tried. */
function wentWrong(event: ShownEvent): boolean {
  if (event.kind !== "tool") return event.kind === "error";
  return event.outcome === "rejected" || (event.outcome === "failed" && !CANCELLED.test(event.problem ?? ""));
}

/** What the user said, and what was rejected or failed. */
async function tellingEvents(inquiry: Inquiry, sessionId: string, nodes: EventNode[]): Promise<ShownEvent[]> {
  const calls = nodes.filter(({ tone, marks }) => !UNTELLING.has(tone) && !marks?.includes("prompt"));
  const events = await inquiry.service.timelineEvents(sessionId, idsOf(calls), "brief");
  const wrong = new Set(idsOf(events.filter(wentWrong)));
  const telling = nodes.filter(({ id, marks }) => wrong.has(id) || marks?.includes("prompt"));
  return maskedEvents(inquiry, sessionId, idsOf(telling));
}

/** Without folded reads and subagents' work, which the user does not answer. */
const conversationOf = (outline: OutlineNode[]) => outline.filter((node) => "tone" in node);

/** What each mere "yes" among these prompts agreed to in the reply before it, by the prompt's id. */
async function approvedProposals(inquiry: Inquiry, sessionId: string, conversation: EventNode[], events: ShownEvent[]) {
  const replyBefore = new Map<string, string | undefined>();
  let reply: string | undefined;
  for (const { id, tone } of conversation) {
    if (tone === "reply") reply = id;
    else replyBefore.set(id, reply);
  }
  const approvals = events.flatMap((event) => {
    const [said, to] = [event.kind === "prompt" ? event.text.text : "", replyBefore.get(event.id)];
    return to && isMereApproval(said) && !isContinuation(said) ? { id: event.id, said, to } : [];
  });
  const replies = await maskedEvents(inquiry, sessionId, [...new Set(approvals.map(({ to }) => to))]);
  const texts = new Map(replies.map((event) => [event.id, textsOf(event).join("")]));
  return new Map(approvals.map(({ id, said, to }) => [id, approvedPart(texts.get(to) ?? "", said)]));
}

/** The opening of each plan that the user approved when asked, by the id of that feedback. */
async function approvedPlans({ service }: Inquiry, sessionId: string, events: ShownEvent[]) {
  const hasAny = events.some((event) => event.kind === "feedback" && isMereApproval(event.text.text));
  const all = hasAny ? (await service.transcript(sessionId)).events : [];
  const feedback = maskSecrets(all.flatMap((event) => (event.kind === "feedback" ? event : []))).value;
  return new Map(feedback.map(({ id, approves }) => [eventIdOf(keyOf(id)), approves]));
}

async function lastReplyText(inquiry: Inquiry, sessionId: string, conversation: EventNode[]) {
  const replies = conversation.filter(({ tone }) => tone === "reply");
  const [last] = await maskedEvents(inquiry, sessionId, idsOf(replies.slice(-1)));
  if (last?.kind !== "reply") return undefined;
  return paragraphs(dotted("## Last reply", `event ${last.id}`), quoted(last.text.text, LENGTH.lastReply));
}

export async function digest(inquiry: Inquiry, id: string, paging: TextPaging): Promise<string> {
  const { session, outline } = await outlineOf(inquiry, id);
  const conversation = conversationOf(outline);
  const events = await tellingEvents(inquiry, session.id, eventNodes(outline));
  const proposals = await approvedProposals(inquiry, session.id, conversation, events);
  const plans = await approvedPlans(inquiry, session.id, events);
  const texts = events.map((event) => {
    const approved = proposals.get(event.id) ?? plans.get(event.id);
    return paragraphs(eventText(event, LENGTH.event), approved && inAnswerTo(approved));
  });
  const { items, place } = pageOfTexts(texts, paging);
  const isFirst = (paging.page ?? 1) === 1;
  return answerOf(
    sessionLine(session),
    `${plural(session.promptCount, "prompt")}, ${plural(session.toolCalls, "tool call")}.`,
    isFirst && filesText(await inquiry.service.sessionFiles(session.id)),
    `## Prompts, and what was rejected or failed\n${plural(texts.length, "event")}.${place}`,
    ...items,
    isFirst && (await lastReplyText(inquiry, session.id, conversation)),
  );
}
