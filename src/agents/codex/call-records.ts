// A call and its output become one event, which stays open while what it started is running.
import type { Outcome, ToolCall } from "../../model/events";
import type { Described } from "../calls/described";
import { elapsedMs, filled, type Json, object, parseJson, scalar, string } from "../json";
import { identity } from "../recorder";
import { describeCall } from "./calls";
import { readLoneOutput } from "./messages";
import { outcomeOfItem, resultOf } from "./output";
import { noteProcess, openCall, passToCommand, STDIN_TOOL } from "./processes";
import { momentOf, type Reading } from "./state";

export const SCRIPT_TOOL = "exec";
const MOST_RUNNING = 32;

export const callIdOf = (item: Json) => filled(item.call_id) ?? filled(item.id);
export const wentWrong = (outcome: Outcome) => outcome === "failed" || outcome === "rejected";

export function newCall(
  callId: string,
  name: string,
  input: unknown,
  described: Described,
  reading: Reading,
): ToolCall {
  const { timestamp, state } = reading;
  const { subagent, model } = state;
  const id = identity(callId, momentOf(reading));
  return { kind: "tool", id, timestamp, subagent, model, name, input, outcome: "unknown", ...described };
}

function release(callId: string, { state, out }: Reading): void {
  state.running = state.running.filter((id) => id !== callId);
  state.processes &&= state.processes.filter((process) => process.callId !== callId);
  if (out.peekCall(callId)?.unanswered === undefined) out.answerCall(callId);
}

function keepRunning(callId: string, reading: Reading): void {
  const { running } = reading.state;
  if (!running.includes(callId)) running.push(callId);
  if (running.length > MOST_RUNNING) release(running[0] ?? "", reading);
}

export function endTurn(reading: Reading): void {
  for (const callId of reading.state.running) release(callId, reading);
  reading.state.processes = undefined;
}

const nameOf = (item: Json) => filled(item.name) ?? String(scalar(item.type)).replace(/_call$/, "");

export function readCall(item: Json, reading: Reading): void {
  const callId = callIdOf(item) ?? `#${String(reading.position)}`;
  const name = nameOf(item);
  const given = item.arguments ?? item.input ?? item.action;
  const input = parseJson(string(item.arguments)) ?? given;
  const described = describeCall(name, input, reading.state.cwd);
  openCall(callId, newCall(callId, name, input, described, reading), reading);
  if (name === SCRIPT_TOOL || described.toolKind === "edit") keepRunning(callId, reading);
}

/** A tool that the model's server ran, and that has no output. */
export function readHostedCall(item: Json, reading: Reading): void {
  const name = nameOf(item);
  const input = item.action ?? item.revised_prompt;
  const described = describeCall(name, input, undefined);
  const call = newCall(callIdOf(item) ?? name, name, input, described, reading);
  if (!callIdOf(item)) call.id += JSON.stringify(input ?? "");
  reading.out.add({ ...call, outcome: outcomeOfItem(item) });
}

export function readOutput(item: Json, reading: Reading): void {
  const { out, timestamp } = reading;
  const callId = callIdOf(item) ?? "";
  const call = out.amendCall(callId);
  const result = resultOf(item.output);
  const { text, images, durationMs, processId } = result;
  const isStdin = call?.name === STDIN_TOOL;
  if (processId && !isStdin) noteProcess(processId, callId, reading);
  if (!call) {
    readLoneOutput(item, reading);
    return;
  }
  // Writing to a command, or waiting for it, is done once the call returns.
  const isRunning = result.isRunning && !isStdin;
  const isServed = isStdin && (passToCommand(call, result, reading) || result.isRunning);
  const outcome = isServed ? "ok" : result.outcome;
  call.output = text;
  if (images.length > 0) call.images = images;
  if (!wentWrong(call.outcome) && outcome !== "unknown") call.outcome = outcome;
  call.durationMs ??= durationMs;
  if (call.toolKind === "subagent") call.spawned ??= filled(object(parseJson(text)).agent_id);
  // Older versions write a call together with its output, so equal times say nothing.
  if (timestamp && call.timestamp && timestamp !== call.timestamp)
    call.durationMs ??= elapsedMs(call.timestamp, timestamp);
  call.unanswered = undefined;
  if (isRunning) keepRunning(callId, reading);
  else release(callId, reading);
}
