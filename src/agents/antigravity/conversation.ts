// Turns a conversation's steps into events.
import path from "node:path";
import type { Note } from "../../model/events";
import { parentOf } from "../../model/paths";
import type { Source } from "../agent";
import { likelyFolder } from "../calls/likely-folder";
import { count, elapsedMs, filled, isoTime, type Json, objects } from "../json";
import { readAllLines } from "../reading/rows";
import type { Recorder } from "../recorder";
import { argumentsOf, fileIn, readCall } from "./calls";
import { conversationOf, requestIn, topConversationOf, workspaceOf } from "./places";
import { placed, type Placed, textOf } from "./steps";

interface Base {
  id: string;
  timestamp: string | undefined;
  subagent: string | undefined;
}

interface Conversation {
  isShort: boolean;
  /** As the user's setting names it. Newer versions name a model in each reply. */
  model?: string;
  /** The messages that tell how commands in the background ended, by their tasks' ids. */
  endings: Map<string, string>;
}

const NOTES = new Map<unknown, Note["kind"]>([
  ["CHECKPOINT", "compaction"],
  ["ERROR_MESSAGE", "error"],
  ["SYSTEM_MESSAGE", "context"],
]);
const BOOKKEEPING = new Set<unknown>([
  "CONVERSATION_HISTORY",
  "EPHEMERAL_MESSAGE",
  "KNOWLEDGE_ARTIFACTS",
  "KNOWLEDGE_GENERATION",
  "DIRECTORY_RULES",
]);
const MODEL_SETTING = /<USER_SETTINGS_CHANGE>[^]*?`Model Selection` from .+? to (.+?)\.(?:\s|<|$)/;
const TASK_ENDING = /sender=(\S+\/task-\d+) [^]*?finished with result:\s*([^]*?)\s*(?:<\/SYSTEM_MESSAGE>|$)/;

function readInput(step: Json, base: Base, conversation: Conversation, out: Recorder): void {
  conversation.model = MODEL_SETTING.exec(textOf(step))?.[1] ?? conversation.model;
  const bare = textOf(step).split(/<(?:ADDITIONAL_METADATA|USER_SETTINGS_CHANGE)>/, 1)[0] ?? "";
  const text = requestIn(step) ?? bare.replace("<USER_REQUEST>", "").trim();
  const isTyped = step.source === "USER_EXPLICIT" && base.subagent === undefined;
  if (text) out.add({ ...base, kind: isTyped ? "prompt" : "context", text });
}

/** A command that outlasts its wait stays "RUNNING". A later message has its result. */
function finalResult(result: Json | undefined, { endings }: Conversation): Json | undefined {
  const task = result?.status === "RUNNING" ? /task id: "?(\S+\/task-\d+)/i.exec(textOf(result))?.[1] : undefined;
  const ending = task && endings.get(task);
  return ending ? { ...result, status: "DONE", content: ending } : result;
}

function readResponse({ step, results }: Placed, base: Base, conversation: Conversation, out: Recorder): void {
  const model = filled(step.model) ?? conversation.model;
  const thinking = filled(step.thinking);
  if (thinking) out.add({ ...base, id: `${base.id}#thinking`, kind: "thinking", text: thinking, model });
  const text = filled(step.content);
  if (text) out.add({ ...base, kind: "reply", text, model });
  for (const [at, asked] of objects(step.tool_calls).entries()) {
    const id = `${base.id}#${String(at)}`;
    const args = argumentsOf(asked, conversation.isShort);
    const result = finalResult(results[at], conversation);
    const { endedAt, ...call } = readCall(filled(asked.name) ?? "unknown", args, result, out.meta.cwd);
    const end = isoTime(endedAt);
    const durationMs = base.timestamp && end ? elapsedMs(base.timestamp, end) : undefined;
    const unanswered = call.output === undefined ? `${String(count(step.step_index))}.${String(at)}` : undefined;
    out.attempt(() => {
      out.add({ ...call, ...base, id, model, durationMs, unanswered });
    });
  }
  const input = count(step.input_tokens);
  const output = count(step.output_tokens);
  if (!input && !output) return;
  const cacheRead = count(step.cache_read_tokens);
  const cacheWrite = count(step.cache_creation_tokens);
  out.add({ ...base, id: `${base.id}#usage`, kind: "usage", model, input, cacheRead, cacheWrite, output });
}

function readNote(step: Json, base: Base, out: Recorder): void {
  // What the user did in the editor is a step too, and so is a result whose call is lost.
  const kind = NOTES.get(step.type) ?? (/^(?:USER|MODEL)/.test(filled(step.source) ?? "") ? "context" : undefined);
  const text = filled(textOf(step));
  if (kind && text) out.add({ ...base, kind, text });
  else if (!kind && !BOOKKEEPING.has(step.type)) out.unknownType(step.type);
}

const OWN_NOTES = /[\\/]\.gemini[\\/]antigravity/;

/** Commands mostly run at the project's root, so they outrank the files that it used. */
function folderInCalls(steps: readonly Json[], isShort: boolean): string | undefined {
  const all = steps.flatMap((step) => objects(step.tool_calls)).map((call) => argumentsOf(call, isShort));
  const ranIn = all.flatMap(({ Cwd }) => filled(Cwd) ?? []);
  const used = all.flatMap((args) => filled(args.DirectoryPath) ?? parentOf(filled(fileIn(args)) ?? "") ?? []);
  const isInProject = (folder: string) => !OWN_NOTES.test(folder);
  return likelyFolder(ranIn.filter(isInProject)) ?? likelyFolder(used.filter(isInProject));
}

export function readConversation({ path: file, files }: Source, out: Recorder): void {
  const steps: Json[] = [];
  readAllLines(file, files, out, (step) => steps.push(step));
  for (const step of steps) out.time(step.created_at);
  const [first = {}] = steps;
  const own = conversationOf(file);
  const top = topConversationOf(file, first, files);
  const isShort = path.basename(file) === "transcript.jsonl";
  const cwd = workspaceOf(file, first, files) ?? folderInCalls(steps, isShort);
  Object.assign(out.meta, { sessionId: top ?? own, isSubagent: top !== undefined, cwd });

  const conversation: Conversation = { isShort, endings: new Map() };
  for (const step of steps.filter(({ type }) => type === "SYSTEM_MESSAGE")) {
    const [, task, ending] = TASK_ENDING.exec(textOf(step)) ?? [];
    if (task && ending) conversation.endings.set(task, ending);
  }
  for (const [at, one] of placed(steps).entries()) {
    const timestamp = isoTime(one.step.created_at);
    // A rewind has numbers used again.
    const id = `${own}/${String(count(one.step.step_index) ?? at)}@${timestamp ?? ""}`;
    const base = { id, timestamp, subagent: top && own };
    if (one.step.type === "USER_INPUT") readInput(one.step, base, conversation, out);
    else if (one.step.type === "PLANNER_RESPONSE") readResponse(one, base, conversation, out);
    else readNote(one.step, base, out);
  }
}
