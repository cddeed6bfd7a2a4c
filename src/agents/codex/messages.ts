import type { Image } from "../../model/events";
import { ifAny, imageAtUrl } from "../calls/images";
import { filled, type Json, list, object, objects } from "../json";
import { momentOf, type Reading, restOn, textEvent } from "./state";
import { delegationIn, splitUserText, type UserText } from "./user-text";

const IMAGE_LABEL = /^<\/?image(?: [^>]*)?>$/;
const FOLDER = /<cwd>([^<]+)<\/cwd>|^Current working directory: (.+)/m;

export function contentOf(content: unknown): { texts: string[]; images: Image[] } {
  if (typeof content === "string") return { texts: [content], images: [] };
  const parts = objects(content);
  return {
    texts: parts.flatMap(({ text }) => filled(text) ?? []).filter((text) => !IMAGE_LABEL.test(text)),
    images: parts.flatMap((part) => imageAtUrl(part.image_url)),
  };
}

/** Both forms of a message may bring the same context. It is known by its text, and so is kept once. */
function addContext(texts: readonly string[], reading: Reading): void {
  for (const text of texts) reading.out.add(textEvent("context", text, reading));
}

function addSaid({ typed, answered }: UserText, images: Image[], reading: Reading): void {
  const { state, out } = reading;
  if (state.subagent !== undefined) {
    addContext([typed, answered ?? ""].filter(Boolean), reading);
    return;
  }
  if (answered) out.add(textEvent("feedback", answered, reading));
  if (typed || images.length > 0) out.add({ ...textEvent("prompt", typed, reading), images: ifAny(images) });
}

/** What was sent, as a `user_message` event or a `UserMessage` item. */
export function readPrompt(event: Json, reading: Reading): void {
  const { state } = reading;
  const isTaken = state.pictured === momentOf(reading);
  state.pictured = undefined;
  if (isTaken) return;
  const { texts, images } = contentOf(event.message ?? event.content);
  const sent = splitUserText(texts);
  addContext(sent.context, reading);
  addSaid(sent, [...images, ...list(event.images).flatMap(imageAtUrl)], reading);
}

/** Bare records name the folder only in what the model is told. */
function readFolder(context: string, { state, out }: Reading): void {
  const [, tagged, labelled] = (context.startsWith("<environment_context>") && FOLDER.exec(context)) || [];
  const cwd = filled(tagged ?? labelled)?.trim();
  if (!cwd) return;
  out.meta.cwd ??= cwd;
  state.cwd = cwd;
  restOn("folder", state, out);
}

/** The user's turn as the model saw it. An event tells the prompt better, but has only the paths of local images. */
function readUserMessage(content: unknown, reading: Reading): void {
  const { state } = reading;
  const { texts, images } = contentOf(content);
  const sent = splitUserText(texts);
  addContext(sent.context, reading);
  if (state.isBare) for (const context of sent.context) readFolder(context, reading);
  // An image with no text is how older versions showed the model a file that it asked to see.
  if (!sent.typed || (!state.isBare && images.length === 0)) return;
  addSaid(sent, images, reading);
  state.pictured = momentOf(reading);
}

/** An output that answers no call. */
export function readLoneOutput({ output }: Json, reading: Reading): void {
  addContext(contentOf(output).texts.flatMap(delegationIn), reading);
}

function addWords(kind: "reply" | "thinking", texts: string[], reading: Reading): void {
  const text = texts.join("\n\n").replace(/^<\/?proposed_plan>$/gm, "");
  if (text.trim()) reading.out.add({ ...textEvent(kind, text.trim(), reading), model: reading.state.model });
}

export function readMessage({ role, content }: Json, reading: Reading): void {
  if (role === "user") readUserMessage(content, reading);
  else if (role === "assistant") addWords("reply", contentOf(content).texts, reading);
}

export function readReasoning({ summary, content }: Json, reading: Reading): void {
  addWords("thinking", [...contentOf(summary).texts, ...contentOf(content).texts], reading);
}

/** From one agent to another. */
export function readAgentMail({ content }: Json, reading: Reading): void {
  const text = contentOf(content).texts.join("\n").trim();
  if (text) reading.out.add(textEvent("context", text, reading));
}

export function readError(event: Json, reading: Reading): void {
  const text = filled(event.message ?? object(event.error).message);
  if (text) reading.out.add(textEvent("error", text, reading));
}
