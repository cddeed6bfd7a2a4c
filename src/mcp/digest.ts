// A session in short, for the agent that carries on: what it left behind, what was asked, and how it ended.
import type { OutlineNode } from "../model/timeline/outline";
import { plural } from "../report/format";
import { dotted, joined, lines, paragraphs } from "../report/joined";
import { answerOf, sessionLine } from "./answer-text";
import { type Caller, outlineOf } from "./caller";
import { digestEntries, type Entry } from "./digest-entries";
import { filesText, gitText } from "./digest-results";
import { bothEnds } from "./event-text";
import { pageOfTexts } from "./paging";

export interface DigestSize {
  /** In characters, as are `prompt` and `lastReply`. */
  room: number;
  prompt: number;
  lastReply: number;
  files: number;
  commits: number;
}

/** For the title, the headings and the notes on what is left out. */
const FRAME_LENGTH = 1000;

async function lastReplyText({ service }: Caller, sessionId: string, outline: OutlineNode[], most: number) {
  // A subagent's replies lie deeper.
  const lastAt = (tone: string) => outline.findLastIndex((node) => "tone" in node && node.tone === tone);
  const node = outline[lastAt("reply")];
  const [last] = node ? await service.maskedEvents(sessionId, [node.id]) : [];
  if (last?.kind !== "reply") return "";
  return paragraphs(
    dotted("## Last reply", `event ${last.id}`),
    lastAt("prompt") > lastAt("reply") && "It came before the last prompt, which has no reply.",
    bothEnds(last.text.text, most),
  );
}

/** The user's first and newest words, then as many before the newest as fit, then the newest setbacks that fit. */
function mostNeeded(entries: readonly Entry[], room: number): Set<Entry> {
  const said = entries.filter(({ isSaid }) => isSaid);
  const kept = new Set([...said.slice(0, 1), ...said.slice(-1)]);
  const sizeOf = ({ text }: Entry) => text.length + "\n\n".length;
  let left = [...kept].reduce((rest, entry) => rest - sizeOf(entry), room);
  for (const candidates of [said.slice(1, -1), entries.filter(({ isSaid }) => !isSaid)]) {
    for (const entry of candidates.reverse()) {
      if (sizeOf(entry) > left) break;
      left -= sizeOf(entry);
      kept.add(entry);
    }
  }
  return kept;
}

/** The kept entries in time order, with a note at the one place where the user's words are missing. */
function keptTexts(entries: readonly Entry[], kept: ReadonlySet<Entry>): string[] {
  const missing = entries.filter((entry) => entry.isSaid && !kept.has(entry));
  const note = `(Left out here: ${plural(missing.length, "prompt")}.)`;
  return entries.flatMap((entry) => (kept.has(entry) ? entry.text : entry === missing[0] ? note : []));
}

/** Later pages hold what the first had no room for. Without a `page`, the reader cannot ask for them. */
export async function digest(caller: Caller, id: string, size: DigestSize, page?: number): Promise<string> {
  const { session, outline } = await outlineOf(caller, id);
  const results = paragraphs(
    await gitText(caller, session, size.commits),
    await filesText(caller, session.id, size.files),
  );
  const lastReply = await lastReplyText(caller, session.id, outline, size.lastReply);
  const entries = await digestEntries(caller, session.id, outline, size.prompt);

  const room = size.room - FRAME_LENGTH;
  const kept = mostNeeded(entries, room - results.length - lastReply.length);
  const rest = entries.filter((entry) => !kept.has(entry)).map(({ text }) => text);
  const { items, place } = pageOfTexts(rest, { page, room, firstPage: keptTexts(entries, kept) });
  const isFirst = (page ?? 1) === 1;
  const omission = isFirst
    ? `For lack of room, this has the first prompt and the newest, and leaves out ${plural(rest.length, "event")}.`
    : "These are the ones that page 1 left out, oldest first.";
  const status = joined(" ", [`${plural(entries.length, "event")}.`, rest.length > 0 && omission]);
  return answerOf(
    await sessionLine(caller, session),
    `${plural(session.promptCount, "prompt")}, ${plural(session.toolCalls, "tool call")}.`,
    isFirst && results,
    lines("## Prompts, answers, and what was rejected or failed", page === undefined ? status : status + place),
    ...items,
    isFirst && lastReply,
  );
}
