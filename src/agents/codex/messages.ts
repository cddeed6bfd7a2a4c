import type { Image } from "../../model/events";
import { ifAny, imageAtUrl } from "../calls/images";
import { filled, type Json, list, object, objects } from "../json";
import { momentOf, type Reading, restOn, textEvent } from "./state";

const INJECTED_TAGS =
  "environment_context|user_instructions|user_shell_command|user_action|turn_aborted|subagent_notification|skill|" +
  "hook_prompt|goal_context|codex_internal_context|recommended_plugins";
/** What Codex puts in the user's turn. Any other tag is the person's own text. */
const INJECTED = new RegExp(`^\\s*(?:# AGENTS\\.md instructions\\b|<(?:${INJECTED_TAGS})[\\s>])`);
const IMAGE_LABEL = /^<\/?image(?: [^>]*)?>$/;
const REQUEST_HEADING = /^## My request for Codex:/m;
const FOLDER = /<cwd>([^<]+)<\/cwd>|^Current working directory: (.+)/m;

export function contentOf(content: unknown): { texts: string[]; images: Image[] } {
  if (typeof content === "string") return { texts: [content], images: [] };
  const parts = objects(content);
  return {
    texts: parts.flatMap(({ text }) => filled(text) ?? []).filter((text) => !IMAGE_LABEL.test(text)),
    images: parts.flatMap((part) => imageAtUrl(part.image_url)),
  };
}

function addPrompt(message: string, images: Image[], reading: Reading): void {
  const { state, out } = reading;
  if (state.subagent !== undefined) {
    if (message.trim()) out.add(textEvent("context", message, reading));
    return;
  }
  // An editor puts its open files and selection first.
  const heading = /^\s*# /.test(message) ? REQUEST_HEADING.exec(message) : null;
  if (heading) out.add(textEvent("context", message.slice(0, heading.index).trim(), reading));
  const text = message.slice(heading ? heading.index + heading[0].length : 0).trim();
  if (!text && images.length === 0) return;
  out.add({ ...textEvent("prompt", text, reading), images: ifAny(images) });
}

/** What the person sent, as a `user_message` event or a `UserMessage` item. */
export function readPrompt(event: Json, reading: Reading): void {
  const { state } = reading;
  const isTaken = state.pictured === momentOf(reading);
  state.pictured = undefined;
  const { texts, images } = contentOf(event.message ?? event.content);
  const message = texts.join("\n\n");
  if (!isTaken && !INJECTED.test(message))
    addPrompt(message, [...images, ...list(event.images).flatMap(imageAtUrl)], reading);
}

function readInjected(text: string, reading: Reading): void {
  const { state, out } = reading;
  if (text.startsWith("<turn_aborted>")) return;
  out.add(textEvent("context", text, reading));
  const [, tagged, labelled] = (state.isBare && text.startsWith("<environment_context>") && FOLDER.exec(text)) || [];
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
  for (const text of texts) if (INJECTED.test(text)) readInjected(text.trim(), reading);
  const typed = texts.filter((text) => !INJECTED.test(text)).join("\n\n");
  // An image with no text is how older versions showed the model a file that it asked to see.
  if (!typed || (!state.isBare && images.length === 0)) return;
  addPrompt(typed, images, reading);
  state.pictured = momentOf(reading);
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
