import type { Outcome, ToolCall } from "../../model/events";
import { workingFolder } from "../calls/described";
import { count, filled, isObject, isoTime, type Json, list, object, objects, string } from "../json";
import { identity, type Recorder } from "../recorder";
import { addResult, describeCall } from "./calls";
import { blocksOf, contentOf, splitUserText } from "./content";

/** What the events of one message share. */
export interface Origin {
  id: string;
  timestamp: string | undefined;
  cwd: string | undefined;
  subagent?: string;
}

/** Pi runs none of the calls in a reply that ended in one of these ways. */
const NEVER_RUN = new Map<unknown, Outcome>([
  ["aborted", "rejected"],
  ["error", "failed"],
]);
const NESTED_OUTCOMES = new Map<unknown, Outcome>([
  ["ok", "ok"],
  ["error", "failed"],
]);

const modelOf = ({ responseModel, model }: Json) => filled(responseModel) ?? filled(model);

/** Replies, summaries, tools' results and entries of their own can all have a `usage`. */
export function readUsage(holder: Json, { id, timestamp, subagent }: Origin, out: Recorder): void {
  if (!isObject(holder.usage)) return;
  const { usage } = holder;
  const tokens = {
    input: count(usage.input),
    cacheRead: count(usage.cacheRead),
    cacheWrite: count(usage.cacheWrite),
    output: count(usage.output),
  };
  // Pi writes zeros for what it does not know: the tokens of a broken request, the cost of a model with no price.
  const costUsd = count(object(usage.cost).total) || undefined;
  if (!costUsd && !Object.values(tokens).some(Boolean)) return;
  const cacheWriteHour = count(usage.cacheWrite1h);
  const model = modelOf(holder);
  out.add({ kind: "usage", id: `${id}#usage`, timestamp, subagent, model, ...tokens, cacheWriteHour, costUsd });
}

function readUser({ content }: Json, { id, timestamp, subagent }: Origin, out: Recorder): void {
  const { text, images } = contentOf(content);
  if (subagent !== undefined) {
    if (text) out.add({ kind: "context", id, timestamp, subagent, text });
    return;
  }
  const { typed, added, skill } = splitUserText(text);
  if (skill) out.add({ kind: "command", id, timestamp, text: `/skill:${skill} ${typed}`.trim() });
  else if (typed || images) out.add({ kind: "prompt", id, timestamp, text: typed, images });
  if (added) out.add({ kind: "context", id: `${id}#context`, timestamp, text: added });
}

/** `origin` has the id that the call gets if its own is too short to be unique. */
function callOf(block: Json, { id, timestamp, subagent, cwd }: Origin, model: string | undefined): ToolCall {
  const name = filled(block.name) ?? "unknown";
  const input = block.arguments;
  const described = describeCall(name, object(input), cwd);
  const callId = identity(filled(block.id) ?? "", id);
  return { kind: "tool", id: callId, timestamp, subagent, name, input, model, outcome: "unknown", ...described };
}

function readAssistant(message: Json, origin: Origin, out: Recorder): void {
  const { timestamp, subagent } = origin;
  const model = modelOf(message);
  const neverRun = NEVER_RUN.get(message.stopReason);
  for (const [index, block] of blocksOf(message.content).entries()) {
    const id = `${origin.id}#${index}`;
    const text = filled(block.text ?? block.thinking);
    if (block.type === "toolCall") {
      const call = callOf(block, { ...origin, id }, model);
      if (neverRun) out.add({ ...call, outcome: neverRun });
      else out.openCall(filled(block.id) ?? id, call);
    } else if (block.type !== "text" && block.type !== "thinking") out.unknownType(block.type);
    else if (text)
      out.add({ kind: block.type === "text" ? "reply" : "thinking", id, timestamp, subagent, text, model });
  }
  readUsage(message, origin, out);
  if (!neverRun) return;
  const kind = message.stopReason === "aborted" ? "interruption" : "error";
  out.add({ kind, id: origin.id, timestamp, subagent, text: filled(message.errorMessage) ?? "The reply broke off" });
}

/** The calls that a tool made itself, as a script of `codemode` does. Their output is not recorded. */
function readNestedCalls({ nestedCalls }: Json, caller: ToolCall, origin: Origin, out: Recorder): void {
  const { calls, complete } = object(nestedCalls);
  for (const [index, nested] of objects(calls).entries()) {
    const own = { ...origin, id: `${caller.id}#${index}`, timestamp: caller.timestamp };
    const outcome = NESTED_OUTCOMES.get(nested.status) ?? "unknown";
    const call = callOf(nested, own, caller.model);
    out.add({ ...call, id: own.id, outcome, output: filled(nested.error), durationMs: count(nested.durationMs) });
  }
  if (complete === false) out.warn(`Pi recorded only a part of what a call of ${caller.name} did`);
}

/** The `subagent` extension keeps each of its subagents' conversations in its result. Returns whether there are any. */
function readSubagents({ details }: Json, call: ToolCall, origin: Origin, out: Recorder): boolean {
  const input = object(call.input);
  const tasks = [...list(input.chain), ...list(input.tasks)];
  for (const [index, { messages }] of objects(object(details).results).entries()) {
    const subagent = `${call.id}#agent${index}`;
    const cwd = workingFolder(object(tasks[index] ?? input).cwd, origin.cwd);
    for (const [position, message] of objects(messages).entries()) {
      call.spawned ??= subagent;
      const time = isoTime(message.timestamp);
      // A subagent cannot have worked before it was started.
      const timestamp = time && time >= (call.timestamp ?? "") ? time : origin.timestamp;
      readMessage(message, { id: `${subagent}#${position}`, timestamp, cwd, subagent }, out);
    }
  }
  return call.spawned !== undefined;
}

function readResult(result: Json, origin: Origin, out: Recorder): void {
  const call = out.answerCall(string(result.toolCallId) ?? "", origin.timestamp);
  if (call) {
    addResult(call, result);
    // What the result holds cannot be read back without the call.
    out.basis = out.recorded.get(call.id)?.spans ?? out.basis;
    readNestedCalls(result, call, origin, out);
  }
  // A result's own usage would be the sum of its subagents'.
  if (call?.toolKind !== "subagent" || !readSubagents(result, call, origin, out)) readUsage(result, origin, out);
}

export function readMessage(message: Json, origin: Origin, out: Recorder): void {
  const { role } = message;
  const { id, timestamp, subagent } = origin;
  const addContext = (text: string) => {
    if (text) out.add({ kind: "context", id, timestamp, subagent, text });
  };
  if (role === "user") readUser(message, origin, out);
  else if (role === "assistant") readAssistant(message, origin, out);
  else if (role === "toolResult") readResult(message, origin, out);
  // The user ran it, so what it wrote is not the agent's.
  else if (role === "bashExecution")
    addContext(`!${string(message.command) ?? ""}\n${string(message.output) ?? ""}`.trim());
  else if (role === "custom" || role === "hookMessage") addContext(contentOf(message.content).text);
  else if (role !== "system") out.unknownType(role);
}
