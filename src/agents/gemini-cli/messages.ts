import { messageOf } from "../../model/errors";
import type { Note } from "../../model/events";
import { count, elapsedMs, filled, type Json, object, objects, string } from "../json";
import { identity, type Recorder } from "../recorder";
import { isFinished, readCall } from "./calls";
import { imagesOf, partsOf, textsOf } from "./parts";

/** What all the messages of a file share. */
export interface Chat {
  root?: string;
  subagent?: string;
}

interface Base {
  id: string;
  timestamp: string | undefined;
  subagent: string | undefined;
}

const INJECTED =
  /^\s*(?:<(?:session_context|hook_context)>|System: |I ran the following shell command:|Here is (?:a summary of changes in )?the user's editor context|\?)/;
/** What follows a prompt: the files that it mentions with "@", and the words of hooks. */
export const APPENDED = /\n--- Content from referenced files ---|<hook_context>/;
export const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;

function readUser(message: Json, base: Base, out: Recorder): void {
  const parts = partsOf(message.content);
  // Results are read from the calls that they repeat.
  if (parts.some(({ functionResponse }) => functionResponse !== undefined)) return;
  const texts = textsOf(parts);
  const sent = texts.join("\n").trim();
  if (/^(?:<scratchpad>[^]*)?<state_snapshot>/.test(sent)) {
    out.add({ ...base, kind: "compaction", text: sent });
    return;
  }
  const own = base.subagent === undefined ? texts.filter((text) => !INJECTED.test(text)) : [];
  const shown = filled(textsOf(partsOf(message.displayContent)).join("\n"));
  const text = own.length > 0 ? (shown ?? own.join("\n").split(APPENDED, 1)[0] ?? "").trim() : "";
  const images = own.length > 0 || texts.length === 0 ? imagesOf(parts) : undefined;
  if (SLASH_COMMAND.test(text)) out.add({ ...base, kind: "command", text });
  else if (text || images) out.add({ ...base, kind: "prompt", text, images });
  const added = (sent.startsWith(text) ? sent.slice(text.length) : sent).trim();
  // The opening context has one id in all sessions.
  if (added) out.add({ ...base, id: `${base.id}#context@${base.timestamp ?? ""}`, kind: "context", text: added });
}

function readCalls(message: Json, base: Base, chat: Chat, model: string | undefined, out: Recorder): void {
  let firstEnd: string | undefined;
  for (const [index, call] of objects(message.toolCalls).entries()) {
    const recorded = out.time(call.timestamp);
    const end = isFinished(call) ? recorded : undefined;
    firstEnd ??= end;
    // Older versions put several rounds in one message, and only the first began at its time.
    const start = end === undefined || end === firstEnd ? base.timestamp : undefined;
    const callId = filled(call.id) ?? String(index);
    try {
      out.add({
        ...readCall(call, chat.root),
        ...base,
        id: `${base.id}#${callId}`,
        timestamp: start ?? recorded,
        durationMs: start && end ? elapsedMs(start, end) : undefined,
        unanswered: isFinished(call) ? undefined : callId,
        model,
      });
    } catch (error) {
      out.warn(`call ${callId}: ${messageOf(error)}`);
    }
  }
}

function readUsage(tokens: Json, base: Base, model: string | undefined, out: Recorder): void {
  const input = count(tokens.input);
  const cacheRead = count(tokens.cached);
  const output = count(tokens.output);
  if (!input && !output) return;
  out.add({
    ...base,
    kind: "usage",
    id: `${base.id}#usage`,
    model,
    input: input === undefined ? undefined : Math.max(0, input - (cacheRead ?? 0)) + (count(tokens.tool) ?? 0),
    cacheRead,
    output: output === undefined ? undefined : output + (count(tokens.thoughts) ?? 0),
  });
}

function readAnswer(message: Json, base: Base, chat: Chat, out: Recorder): void {
  const model = filled(message.model);
  const thinking = objects(message.thoughts)
    .map(({ subject, description }) =>
      [filled(subject) && `**${string(subject) ?? ""}**`, filled(description)].filter(Boolean).join("\n"),
    )
    .join("\n\n");
  if (filled(thinking)) out.add({ ...base, id: `${base.id}#thinking`, kind: "thinking", text: thinking, model });
  const text = filled(textsOf(partsOf(message.content)).join(""));
  if (text) out.add({ ...base, kind: "reply", text, model });
  readCalls(message, base, chat, model, out);
  readUsage(object(message.tokens), base, model, out);
}

function noticeKind(type: string, text: string): Note["kind"] {
  if (type === "error") return "error";
  return /^(?:Request cancelled|User cancelled)/.test(text) ? "interruption" : "context";
}

/** A message is written again whenever it changes. Its events keep their ids, so the last copy stands. */
export function readMessage(message: Json, chat: Chat, out: Recorder): void {
  const timestamp = out.time(message.timestamp);
  const id = identity(filled(message.id) ?? string(message.type) ?? "", timestamp);
  const base = { id, timestamp, subagent: chat.subagent };
  const { type } = message;
  if (type === "user") readUser(message, base, out);
  else if (type === "gemini") readAnswer(message, base, chat, out);
  else if (type === "info" || type === "warning" || type === "error") {
    const text = filled(textsOf(partsOf(message.content)).join("\n"));
    if (text) out.add({ ...base, kind: noticeKind(type, text), text });
  } else out.unknownType(type);
}
