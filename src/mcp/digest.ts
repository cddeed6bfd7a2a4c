// A session in short: what was asked, what changed, what was tried in vain, and how it ended.
import { CANCELLED } from "../model/events";
import { type EventNode, eventNodes, type OutlineNode, type Tone } from "../model/timeline/outline";
import type { ShownEvent } from "../model/timeline/shown-event";
import { plural } from "../report/format";
import { dotted, joined, lines, paragraphs } from "../report/joined";
import { linesOf } from "../report/wording";
import { answerOf, inAnswerTo, inQuotes, quoted, sessionLine } from "./answer-text";
import { eventText } from "./event-text";
import { type Caller, outlineOf } from "./caller";
import { pageOfTexts, type TextPaging } from "./paging";

const LENGTH = { event: 600, lastReply: 1500 };
const MOST_FILES = 25;
/** A digest leaves out these kinds of event: not even their failures say anything about the work. */
const ROUTINE_TONES = new Set<Tone>(["read", "search", "reply", "thinking", "context"]);

const idsOf = (nodes: readonly { id: string }[]) => nodes.map(({ id }) => id);

async function filesText({ service }: Caller, sessionId: string): Promise<string> {
  const files = await service.sessionFiles(sessionId);
  const changed = files.filter(({ edits }) => edits > 0).sort((a, b) => b.added + b.removed - a.added - a.removed);
  const shown = await Promise.all(
    changed
      .slice(0, MOST_FILES)
      .map(async (file) => joined(" ", ["-", inQuotes(await service.masked(sessionId, file.label)), linesOf(file)])),
  );
  return lines(`## ${plural(changed.length, "changed file")}`, ...shown, changed.length > MOST_FILES && "- …");
}

/** A call that was cancelled along with another was never tried. */
function wentWrong(event: ShownEvent): boolean {
  if (event.kind !== "tool") return event.kind === "error";
  return event.outcome === "rejected" || (event.outcome === "failed" && !CANCELLED.test(event.problem ?? ""));
}

/** What the user said, and what was rejected or failed. */
async function promptsAndSetbacks(caller: Caller, sessionId: string, nodes: EventNode[]): Promise<ShownEvent[]> {
  const calls = nodes.filter(({ tone, marks }) => !ROUTINE_TONES.has(tone) && !marks?.includes("prompt"));
  const events = await caller.service.timelineEvents(sessionId, idsOf(calls), "brief");
  const wrong = new Set(idsOf(events.filter(wentWrong)));
  const chosen = nodes.filter(({ id, marks }) => wrong.has(id) || marks?.includes("prompt"));
  return caller.service.maskedEvents(sessionId, idsOf(chosen));
}

async function lastReplyText(caller: Caller, sessionId: string, outline: OutlineNode[]) {
  // A subagent's replies lie deeper.
  const replies = outline.filter((node) => "tone" in node && node.tone === "reply");
  const [last] = await caller.service.maskedEvents(sessionId, idsOf(replies.slice(-1)));
  if (last?.kind !== "reply") return undefined;
  return paragraphs(dotted("## Last reply", `event ${last.id}`), quoted(last.text.text, LENGTH.lastReply));
}

/** `longestPrompt` is for a reader who cannot ask for the rest of a prompt. */
export async function digest(caller: Caller, id: string, paging: TextPaging, longestPrompt?: number): Promise<string> {
  const { session, outline } = await outlineOf(caller, id);

  const events = await promptsAndSetbacks(caller, session.id, eventNodes(outline));
  const texts = events.map((event) => {
    const approved = event.kind !== "tool" && event.approves;
    const most = event.kind === "prompt" || event.kind === "feedback" ? longestPrompt : undefined;
    return paragraphs(eventText(event, most ?? LENGTH.event), approved && inAnswerTo(approved, most));
  });
  const { items, place } = pageOfTexts(texts, paging);
  const isFirst = (paging.page ?? 1) === 1;
  return answerOf(
    await sessionLine(caller, session),
    `${plural(session.promptCount, "prompt")}, ${plural(session.toolCalls, "tool call")}.`,
    isFirst && (await filesText(caller, session.id)),
    `## Prompts, and what was rejected or failed\n${plural(texts.length, "event")}.${place}`,
    ...items,
    isFirst && (await lastReplyText(caller, session.id, outline)),
  );
}
