// A transcript names neither its conversation nor its folder. Its path has the one, and the prompt history the other.
import path from "node:path";
import { filled, isoTime, type Json, object, parseJson } from "../json";
import { disk, type Files, slice } from "../reading/bytes";
import { textOf } from "./steps";

const IN_BRAIN = /^(.*)[\\/]([^\\/]+)[\\/]\.system_generated[\\/]logs[\\/]transcript(?:_full)?\.jsonl$/;
const OPENING_BYTES = 256 * 1024;
const SAME_PROMPT_MS = 60_000;
const DEEPEST_SUBAGENT = 8;

export const conversationOf = (file: string): string => IN_BRAIN.exec(file)?.[2] ?? path.parse(file).name;

/** The transcript that has all of each step, beside the short one. */
export const fullTranscriptOf = (file: string): string | undefined =>
  path.basename(file) === "transcript.jsonl" ? path.join(path.dirname(file), "transcript_full.jsonl") : undefined;

export const requestIn = (step: Json): string | undefined =>
  /<USER_REQUEST>([^]*)<\/USER_REQUEST>/.exec(textOf(step))?.[1]?.trim();

function firstStepIn(file: string, files: Files): Json {
  try {
    const opening = files.withBytes(file, (bytes) => new TextDecoder().decode(slice(bytes, 0, OPENING_BYTES)));
    return object(parseJson(opening.split("\n", 1)[0]));
  } catch {
    return {};
  }
}

/** A subagent is a conversation that opens with a message from another, and not with a prompt. */
const senderOf = (first: Json) =>
  first.type === "SYSTEM_MESSAGE" && first.step_index === 0
    ? /\[Message\] timestamp=\S+ sender=(?!system\s)([\w-]+)\s/.exec(textOf(first))?.[1]
    : undefined;

/** The subagents above a subagent, the nearest first, each with the transcript's first step. */
function subagentsAbove(file: string, first: Json, files: Files): { path: string; first: Json }[] {
  const brain = IN_BRAIN.exec(file)?.[1];
  const above = [];
  for (let sender = senderOf(first); brain && sender && above.length < DEEPEST_SUBAGENT;) {
    const transcript = path.join(brain, sender, ".system_generated", "logs", path.basename(file));
    const step = firstStepIn(transcript, files);
    sender = senderOf(step);
    if (sender) above.push({ path: transcript, first: step });
  }
  return above;
}

/** For a subagent: the conversation in which a person began it all. */
export const topConversationOf = (file: string, first: Json, files: Files): string | undefined =>
  senderOf(subagentsAbove(file, first, files).at(-1)?.first ?? first);

function historyOf(file: string): string | undefined {
  const brain = IN_BRAIN.exec(file)?.[1];
  return brain && path.join(brain, "..", "history.jsonl");
}

/** The history's line for a conversation. Its first prompt has no id there, and is known by its text and time. */
function historyLine(file: string, first: Json, files: Files): string | undefined {
  const history = historyOf(file);
  const lines = (history && files.sideText(history)?.split("\n")) || [];
  const id = conversationOf(file);
  const named = lines.find((line) => line.includes(id) && object(parseJson(line)).conversationId === id);
  if (named) return named;
  const request = requestIn(first);
  const began = Date.parse(isoTime(first.created_at) ?? "");
  const alike = lines.filter((line) => {
    if (line.includes('"conversationId"')) return false;
    const { display, timestamp } = object(parseJson(line));
    return (
      filled(display)?.trim() === request && Math.abs(Date.parse(isoTime(timestamp) ?? "") - began) < SAME_PROMPT_MS
    );
  });
  return alike.length === 1 ? alike[0] : undefined;
}

export const workspaceOf = (file: string, first: Json, files: Files): string | undefined =>
  filled(object(parseJson(historyLine(file, first, files))).workspace);

/**
 * Of the history, which has every conversation's prompts, only this one's line. Of the subagents above it only their
 * first steps, which lead to its session.
 */
export function keptWith(file: string): { path: string; excerpt: string }[] {
  const history = historyOf(file);
  if (!history) return [];
  const first = firstStepIn(file, disk);
  const above = subagentsAbove(file, first, disk).map((one) => ({
    path: one.path,
    excerpt: JSON.stringify(one.first),
  }));
  return [{ path: history, excerpt: historyLine(file, first, disk) ?? "" }, ...above];
}
