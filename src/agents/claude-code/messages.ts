import type { Image } from "../../model/events";
import { planExcerpt } from "../../model/prompts";
import { ifAny } from "../calls/images";
import { filled, type Json, object, objects, string } from "../json";
import { identity, type Recorder } from "../recorder";
import { addResult, describeCall, outcomeOf } from "./calls";
import { readUsage } from "./usage";
import { splitUserText } from "./user-text";

/** The fields around a record's message, which all its events share. */
export interface Envelope {
  uuid: string | undefined;
  timestamp: string | undefined;
  subagent: string | undefined;
  cwd: string | undefined;
}

export const idOf = ({ uuid, timestamp, subagent }: Envelope, out: Recorder): string =>
  uuid ? identity(uuid, timestamp) : `${out.meta.sessionId ?? ""}/${subagent ?? ""}@${String(out.offset)}`;

const NO_IMAGES: Image[] = [];

function contentOf(content: unknown): { texts: string[]; images: Image[] } {
  if (typeof content === "string") return { texts: [content], images: NO_IMAGES };
  const texts: string[] = [];
  const images: Image[] = [];
  for (const block of objects(content)) {
    if (typeof block.text === "string") texts.push(block.text);
    const mediaType = filled(object(block.source).media_type);
    const base64 = string(object(block.source).data);
    if (block.type === "image" && mediaType && base64 !== undefined) images.push({ mediaType, base64 });
  }
  return { texts, images };
}

/** A subagent is told in other words. */
const USER_REFUSED = /^(?:The user doesn't want|Permission for this tool use was denied)/;
const SAID_ON_REFUSING = /[Tt]he user said:\s*(\S[^]*)/;

/** Claude Code's own words in a refusal: a note after the person's, and what its "Chat about this" button sends. */
const NOT_SAID =
  /\nNote: The user's next message may [^]*|(?<=[Tt]he user said:\n)The user wants to clarify these questions[^]*/;

/** What the person answered to a call steers the work after it as a prompt does. */
function readFeedback(record: Json, result: Json, output: string, envelope: Envelope, out: Recorder): void {
  const isRefusal = result.is_error === true && USER_REFUSED.test(output);
  const said = isRefusal ? SAID_ON_REFUSING.exec(output.replace(NOT_SAID, ""))?.[1]?.trim() : undefined;
  const plan = output.startsWith("User has approved") ? filled(object(record.toolUseResult).plan) : undefined;
  if (!said && !plan) return;
  const id = `${idOf(envelope, out)}#feedback`;
  out.add({
    kind: "feedback",
    id,
    timestamp: envelope.timestamp,
    subagent: envelope.subagent,
    text: said ?? "Approved",
    approves: plan && planExcerpt(plan),
  });
}

function readResult(record: Json, result: Json, envelope: Envelope, out: Recorder): void {
  const { texts, images } = contentOf(result.content);
  const output = texts.length === 1 ? (texts[0] ?? "") : texts.join("\n");
  readFeedback(record, result, output, envelope, out);
  const call = out.answerCall(string(result.tool_use_id) ?? "", envelope.timestamp);
  if (!call) return;
  call.output = output;
  if (images.length > 0) call.images = images;
  call.outcome = outcomeOf(record, result, call.output);
  addResult(call, record);
}

function isFromMachine(record: Json): boolean {
  const origin = filled(object(record.origin).kind);
  return record.isMeta === true || record.promptSource === "system" || (origin !== undefined && origin !== "human");
}

/** Text in the user's turn: a prompt, or something that nobody typed. */
export function readUserContent(record: Json, content: unknown, envelope: Envelope, out: Recorder): void {
  const { timestamp, subagent } = envelope;
  const id = idOf(envelope, out);
  const { texts, images } = contentOf(content);
  if (texts.length + images.length === 0) return;
  if (subagent !== undefined || record.isCompactSummary === true || isFromMachine(record)) {
    out.add({ kind: "context", id, timestamp, subagent, text: texts.join("\n\n") });
    return;
  }
  const { typed, note } = splitUserText(texts);
  if (note) out.add({ ...note, id: `${id}#note`, timestamp });
  if (typed || (images.length > 0 && !note)) {
    out.add({ kind: "prompt", id, timestamp, text: typed, images: ifAny(images) });
  }
}

export function readUser(record: Json, envelope: Envelope, out: Recorder): void {
  const { content } = object(record.message);
  let onlyResults = Array.isArray(content);
  for (const block of objects(content)) {
    if (block.type === "tool_result") readResult(record, block, envelope, out);
    else onlyResults = false;
  }
  if (!onlyResults) readUserContent(record, content, envelope, out);
}

export function readAssistant(record: Json, envelope: Envelope, out: Recorder): void {
  const message = object(record.message);
  const { timestamp, subagent, cwd } = envelope;
  const model = message.model === "<synthetic>" ? undefined : filled(message.model);
  const blocks = typeof message.content === "string" ? [{ text: message.content }] : objects(message.content);
  for (let index = 0; index < blocks.length; index++) {
    const block = object(blocks[index]);
    if (block.type === "tool_use") {
      const callId = filled(block.id) ?? `${idOf(envelope, out)}#${String(index)}`;
      const name = filled(block.name) ?? "unknown";
      const { input } = block;
      const { toolKind, target, files, scripts } = describeCall(name, object(input), cwd);
      const id = identity(callId, timestamp, target);
      const outcome = "unknown";
      out.openCall(callId, {
        kind: "tool",
        id,
        timestamp,
        subagent,
        name,
        toolKind,
        target,
        input,
        outcome,
        model,
        files,
        scripts,
        // Named now, so that the result does not change the object's shape.
        output: undefined,
        unanswered: undefined,
        durationMs: undefined,
      });
      continue;
    }
    const text = filled(block.text ?? block.thinking);
    if (!text) continue;
    const id = index === 0 ? idOf(envelope, out) : `${idOf(envelope, out)}#${String(index)}`;
    if (record.isApiErrorMessage === true) out.add({ kind: "error", id, timestamp, subagent, text });
    else out.add({ kind: block.type === "thinking" ? "thinking" : "reply", id, timestamp, subagent, text, model });
  }
  readUsage(record, { id: `${idOf(envelope, out)}#usage`, timestamp, subagent }, out);
}
