import type { Image, Outcome, ToolCall } from "../../model/events";
import { ifAny, imageOf } from "../calls/images";
import { elapsedMs, filled, isObject, type Json, nestsDeeperThan, object, objects, parseJson, string } from "../json";
import { LIMITS } from "../reading/limits";
import { identity } from "../recorder";
import { addDiff, shellOutcome } from "./calls";
import type { Reading } from "./state";

/** Prompts that were never answered would otherwise pile up. */
const MOST_ASKS = 50;

/** Arguments are an object, the JSON text of one, or plain text such as a patch. */
export function inputOf(given: unknown): unknown {
  const parsed = parseJson(string(given));
  return isObject(parsed) ? parsed : given;
}

export const imagesOf = (value: unknown): Image[] | undefined =>
  ifAny(objects(value).flatMap(({ mimeType, data }) => imageOf(mimeType, data)));

export function openCall(request: Json, model: string | undefined, { at, state, out, describe }: Reading): void {
  const callId = filled(request.toolCallId) ?? at.id;
  const name = filled(request.name ?? request.toolName) ?? "unknown";
  const input = inputOf(request.arguments);
  const described = describe(name, input, state.cwd);
  const id = identity(callId, at.timestamp, described.target);
  out.openCall(callId, { kind: "tool", ...at, id, name, input, model, outcome: "unknown", ...described });
}

/** Most calls are open already, from the message that asked for them. */
export function readStart(reading: Reading): void {
  const { data, at, state, out, describe } = reading;
  if (state.userCallId !== undefined && data.toolCallId === state.userCallId) return;
  if (data.isUserRequested === true) {
    readUserCommand(reading);
    return;
  }
  const call = out.amendCall(string(data.toolCallId) ?? "");
  if (!call) {
    openCall(data, filled(data.model) ?? state.model, reading);
    return;
  }
  call.timestamp = at.timestamp ?? call.timestamp;
  // A hook can change the arguments on the way.
  const input = inputOf(data.arguments);
  if (input === undefined || nestsDeeperThan(input, LIMITS.inputNesting)) return;
  Object.assign(call, { input }, describe(call.name, input, state.cwd));
}

function outcomeOf(call: ToolCall, data: Json): Outcome {
  if (data.success === true) return call.toolKind === "shell" ? shellOutcome(call.output, data) : "ok";
  const { code } = object(data.error);
  if (call.outcome === "rejected" || code === "rejected" || code === "denied") return "rejected";
  return data.success === false && code !== "cancelled" && code !== "aborted" ? "failed" : "unknown";
}

export function readComplete({ data, at, state, out }: Reading): void {
  const callId = string(data.toolCallId) ?? "";
  const call = out.answerCall(callId, at.timestamp);
  const waitedMs = state.asks.reduce((sum, ask) => sum + (ask.callId === callId ? (ask.waitedMs ?? 0) : 0), 0);
  state.asks = state.asks.filter((ask) => ask.callId !== callId);
  if (!call) return;
  const result = object(data.result);
  call.output = string(result.content ?? data.result) ?? string(object(data.error).message ?? data.error);
  call.images = imagesOf(result.binaryResultsForLlm ?? result.contents);
  call.outcome = outcomeOf(call, data);
  call.model = filled(data.model) ?? call.model;
  if (call.durationMs !== undefined) call.durationMs = Math.max(0, call.durationMs - waitedMs);
  if (call.toolKind === "edit" && call.outcome === "ok") addDiff(call, string(result.detailedContent) ?? "");
}

export function readAsk({ data, at, state, out }: Reading): void {
  const callId = filled(object(data.permissionRequest).toolCallId);
  if (!callId || !out.amendCall(callId)) return;
  const ask = { requestId: filled(data.requestId), callId, askedAt: at.timestamp };
  state.asks = [...state.asks.slice(1 - MOST_ASKS), ask];
}

export function readAnswer({ data, at, state, out }: Reading): void {
  const { kind, feedback } = object(data.result);
  const said = filled(feedback);
  if (said) out.add({ kind: "feedback", ...at, text: said });
  const ask = state.asks.findLast(({ requestId }) => requestId === data.requestId);
  if (ask?.askedAt && at.timestamp) ask.waitedMs = elapsedMs(ask.askedAt, at.timestamp);
  const call = out.amendCall(ask?.callId ?? string(data.toolCallId) ?? "");
  if (call && string(kind)?.startsWith("denied")) call.outcome = "rejected";
}

export function readUserCommand({ data, at, state, out }: Reading): void {
  state.userCallId = filled(data.toolCallId);
  const command = filled(object(data.arguments).command ?? data.toolName);
  if (command) out.add({ kind: "context", ...at, text: `!${command}` });
}

export function readSubagentStart({ data, at, out }: Reading): void {
  const callId = string(data.toolCallId) ?? "";
  const call = out.amendCall(callId);
  if (call) call.spawned = at.subagent ?? callId;
}
