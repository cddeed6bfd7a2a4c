// Tells what a person said from what Codex, its editors and its automations put in the user's turn.
import { filled, objects, parseJson } from "../json";

export interface UserText {
  /** What nobody typed. */
  context: string[];
  /** What the person typed or spoke; may be empty. */
  typed: string;
  /** What the person answered to questions that the agent asked without waiting. */
  answered?: string;
}

const INJECTED_TAGS =
  "environment_context|user_instructions|user_shell_command|user_action|turn_aborted|subagent_notification|skill|" +
  "hook_prompt|goal_context|codex_internal_context|recommended_plugins";
/** Any other tag is the person's own text. */
const INJECTED = new RegExp(`^(?:# AGENTS\\.md instructions\\b|<(?:${INJECTED_TAGS})[\\s>])`);
/** A message that one of these tags holds from start to end. */
const ENVELOPE =
  /^<(heartbeat|codex_delegation|realtime_delegation|send_user_message_question_reply)(?:\s[^>]*)?>([^]*)<\/\1>$/;
const BROWSER_CONTEXT = /^<in-app-browser-context[\s>][^]*?<\/in-app-browser-context>/;
const OPENS_WITH_CONTEXT = /^(?:##? |<in-app-browser-context[\s>])/;
const REQUEST_HEADING = /^[ \t]*## My request(?: for Codex)?:/m;
/** What is left of a voice conversation when it ends. It asks for nothing. */
const END_OF_VOICE = /<source>\s*transcript_tail_flush/;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&" };

function inputIn(body: string): string | undefined {
  const start = body.indexOf("<input>");
  const end = body.lastIndexOf("</input>");
  if (start < 0 || end < start) return undefined;
  return filled(body.slice(start + "<input>".length, end).replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity));
}

function ofEnvelope(whole: string, tag: string, body: string): UserText {
  if (tag === "send_user_message_question_reply") {
    const answers = objects(parseJson(body.trim())).flatMap(({ answer }) => filled(answer) ?? []);
    if (answers.length > 0) return { context: [], typed: "", answered: answers.join("\n") };
  }
  const spoken = tag === "realtime_delegation" && !END_OF_VOICE.test(body) ? inputIn(body) : undefined;
  if (spoken) return { context: [], typed: spoken.trim() };
  // Another thread's agent sends a delegation, and an automation a heartbeat.
  const delegated = tag === "codex_delegation" ? inputIn(body) : undefined;
  return { context: [delegated?.trim() ?? whole], typed: "" };
}

/** An editor puts its open files, its selection and its browser's page before the request. */
function ofRequest(message: string): UserText {
  const heading = OPENS_WITH_CONTEXT.test(message) ? REQUEST_HEADING.exec(message) : null;
  const context = heading ? message.slice(0, heading.index) : (BROWSER_CONTEXT.exec(message)?.[0] ?? "");
  const typed = message.slice(context.length + (heading?.[0].length ?? 0)).trim();
  return { context: context ? [context.trim()] : [], typed };
}

/** `parts` are the texts of one message. */
export function splitUserText(parts: readonly string[]): UserText {
  const own: string[] = [];
  const pieces: UserText[] = [];
  for (const part of parts.map((text) => text.trim())) {
    const [, tag, body = ""] = ENVELOPE.exec(part) ?? [];
    if (tag) pieces.push(ofEnvelope(part, tag, body));
    else if (!INJECTED.test(part)) own.push(part);
    // The event `turn_aborted` tells that.
    else if (!part.startsWith("<turn_aborted>")) pieces.push({ context: [part], typed: "" });
  }
  pieces.push(ofRequest(own.join("\n\n")));
  return {
    context: pieces.flatMap(({ context }) => context),
    typed: pieces.flatMap(({ typed }) => typed || []).join("\n\n"),
    answered: pieces.find(({ answered }) => answered)?.answered,
  };
}

/** The app hands over another thread's request as the output of no call. */
export const delegationIn = (output: string): string[] =>
  output.trimStart().startsWith("<codex_delegation>") ? splitUserText([output]).context : [];
