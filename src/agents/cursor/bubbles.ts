import { type FileChange, type Hunk, splitLines } from "../../model/changes";
import type { Outcome, ToolCall } from "../../model/events";
import { count, elapsedMs, filled, isObject, isoTime, type Json, object, objects, parseJson, string } from "../json";
import { digest, readRow } from "../reading/rows";
import type { Recorder } from "../recorder";
import { describeCall } from "./calls";

interface Chat {
  id: string;
  chat: Json;
  subagent: string | undefined;
  /** The branch that was checked out when a prompt was sent. */
  branchAt(bubble: Json): string | undefined;
  /** A whole file, by the key that an edit's result gives. */
  contentAt(key: unknown): string | undefined;
}

const USER = 1;
const ASSISTANT = 2;
const COMPACTION = 22;

/** Most fields of a call are JSON in a string. */
const unpacked = (value: unknown) => (typeof value === "string" ? (parseJson(value) ?? value) : value);

/** The lines of a chunk have a space between their mark and their text. */
function chunksOf(result: Json): Hunk[] {
  return objects(object(result.diff).chunks).map(({ oldStart, newStart, diffString }) => ({
    oldStart: count(oldStart),
    newStart: count(newStart),
    lines: splitLines(string(diffString) ?? "").map((line) => (line[0] ?? " ") + line.slice(2)),
  }));
}

function addResult(change: FileChange, result: Json, chat: Chat): void {
  const hunks = chunksOf(result);
  if (hunks.length > 0 && change.kind !== "create") change.hunks = hunks;
  change.before = chat.contentAt(result.beforeContentId);
  change.after = chat.contentAt(result.afterContentId) ?? change.after;
  if (change.before === undefined && change.after !== undefined && change.kind === "update") change.kind = "overwrite";
}

function outcomeOf(tool: Json, result: Json): Outcome {
  if (tool.userDecision === "rejected" || result.rejected === true) return "rejected";
  if (tool.status === "error" || object(tool.additionalData).status === "error") return "failed";
  if (tool.status !== "completed") return "unknown";
  const exitCode = result.exitCodeV2 ?? result.exitCode;
  return result.applyFailed === true || (typeof exitCode === "number" && exitCode !== 0) ? "failed" : "ok";
}

function callOf(name: string, tool: Json, cwd: string | undefined, chat: Chat): Omit<ToolCall, "id"> {
  const asked = unpacked(tool.rawArgs);
  const params = unpacked(tool.params);
  const result = object(unpacked(tool.result));
  const described = describeCall(
    name,
    isObject(asked) || !asked ? { ...object(params), ...object(asked) } : asked,
    cwd,
  );
  // Arguments that were cut off while they streamed say nothing, but the parameters still name the file.
  const call = described.target === undefined ? describeCall(name, params, cwd) : described;
  const [only, second] = call.files;
  if (only?.change && !second) addResult(only.change, result, chat);
  const error = object(unpacked(tool.error));
  const said = result.contents ?? result.output ?? result.resultForModel ?? error.modelVisibleErrorMessage;
  return {
    kind: "tool",
    name,
    ...call,
    input: asked || params,
    output: string(said) ?? string(tool.result) ?? string(tool.error),
    outcome: outcomeOf(tool, result),
    spawned:
      call.toolKind === "subagent"
        ? filled(object(tool.additionalData).subagentComposerId ?? result.agentId)
        : undefined,
  };
}

/** "default" stands for Cursor's own choice, which it does not record. */
function modelIn(config: unknown): string | undefined {
  const name = filled(object(config).modelName);
  return name === "default" ? undefined : name;
}

/** Only recent versions time a call. */
function timesOf(bubble: Json, tool: Json, out: Recorder): Pick<ToolCall, "timestamp" | "durationMs"> {
  const start = out.time(bubble.startedAtMs ?? tool.startedAtMs);
  const end = out.time(bubble.completedAtMs ?? tool.completedAtMs);
  return { timestamp: start, durationMs: start && end && end >= start ? elapsedMs(start, end) : undefined };
}

export const timeOf = (bubble: Json): string | undefined => isoTime(bubble.createdAt) ?? isoTime(bubble.startedAtMs);

function readBubble(bubble: Json, index: number, model: string | undefined, chat: Chat, out: Recorder): void {
  const { subagent } = chat;
  const timestamp = out.time(timeOf(bubble));
  // A duplicated chat keeps the times of its bubbles, but not always their ids.
  const idOf = (...what: unknown[]) =>
    digest("cursor", subagent, timestamp ?? bubble.bubbleId ?? [chat.id, index], ...what);
  const say = (
    kind: "prompt" | "context" | "reply" | "thinking" | "compaction" | "error",
    text: string | undefined,
  ) => {
    const isModels = kind === "reply" || kind === "thinking";
    if (text) out.add({ kind, id: idOf(kind, text), timestamp, subagent, text, ...(isModels && { model }) });
  };
  if (bubble.type === USER)
    say(subagent || bubble.isSimulatedMsg === true ? "context" : "prompt", filled(bubble.text)?.trim());
  else if (bubble.type !== ASSISTANT) out.unknownType(`bubble ${String(count(bubble.type))}`);
  else {
    if (bubble.capabilityType === COMPACTION) say("compaction", "Conversation compacted");
    say("thinking", filled(object(bubble.thinking).text));
    for (const block of objects(bubble.allThinkingBlocks)) say("thinking", filled(block.thinking ?? block.text));
    say("reply", filled(bubble.text));
    say("error", filled(object(bubble.errorDetails).message));
    const tool = object(bubble.toolFormerData);
    const name = filled(tool.name);
    const id = idOf("tool", tool.toolCallId ?? bubble.bubbleId);
    const { timestamp: start = timestamp, durationMs } = timesOf(bubble, tool, out);
    if (name) out.add({ ...callOf(name, tool, out.meta.cwd, chat), id, timestamp: start, durationMs, subagent, model });
  }
  // Zeros stand for "not recorded".
  const [input, output] = ["inputTokens", "outputTokens"].map(
    (name) => count(object(bubble.tokenCount)[name]) || undefined,
  );
  if (input ?? output)
    out.add({ kind: "usage", id: idOf("usage", input, output), timestamp, subagent, model, input, output });
}

export function readBubbles(bubbles: Json[], chat: Chat, out: Recorder): void {
  let model = modelIn(chat.chat.modelConfig);
  for (const [index, bubble] of bubbles.entries()) {
    // Only the first bubbles of a turn name its model.
    if (filled(object(bubble.modelInfo).modelName)) model = modelIn(bubble.modelInfo);
    out.meta.branch = chat.branchAt(bubble) ?? out.meta.branch;
    readRow(out, `bubble ${String(index + 1)}`, () => {
      readBubble(bubble, index, model, chat, out);
    });
  }
}
