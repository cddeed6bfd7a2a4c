import { imagesOf, partsOf, textsOf } from "../gemini-cli/parts";
import { APPENDED, SLASH_COMMAND } from "../gemini-cli/messages";
import { count, filled, isObject, type Json, object } from "../json";
import type { Recorder } from "../recorder";
import { addResult, describeCall, unwrapped } from "./calls";

/** What all the events of a record share. */
export interface Base {
  id: string;
  timestamp: string | undefined;
  subagent: string | undefined;
}

const partsIn = ({ message }: Json) => partsOf(object(message).parts);

const INJECTED = /^\s*<(?:system-reminder|qwen:[\w-]+|task-notification)>/;
const TYPED_SUBTYPES = new Set<unknown>([undefined, "mid_turn_user_message", "realtime_message"]);

export function readUser(record: Json, base: Base, out: Recorder): void {
  const parts = partsIn(record);
  const texts = textsOf(parts);
  const sent = texts.join("\n").trim();
  const isTyped =
    base.subagent === undefined &&
    TYPED_SUBTYPES.has(record.subtype) &&
    (record.provenance ?? "real_user") === "real_user";
  const own = texts.filter((text) => !INJECTED.test(text)).join("\n");
  const shown = filled(object(record.systemPayload).displayText);
  const text = isTyped ? (shown ?? own.split(APPENDED, 1)[0] ?? "").trim() : "";
  const images = isTyped ? imagesOf(parts) : undefined;
  if (SLASH_COMMAND.test(text)) out.add({ ...base, kind: "command", text });
  else if (text || images) out.add({ ...base, kind: "prompt", text, images });
  const added = (sent.startsWith(text) ? sent.slice(text.length) : sent).trim();
  if (added) out.add({ ...base, id: `${base.id}#context`, kind: "context", text: added });
}

export function readUsage(usage: Json, base: Base, model: string | undefined, out: Recorder): void {
  const prompt = count(usage.promptTokenCount);
  const cacheRead = count(usage.cachedContentTokenCount);
  const output = count(usage.candidatesTokenCount);
  if (!prompt && !output) return;
  // Google's models count thoughts beside the output, and all others within it. The total tells which.
  const thoughts = count(usage.thoughtsTokenCount) ?? 0;
  const areApart = (count(usage.totalTokenCount) ?? 0) >= (prompt ?? 0) + (output ?? 0) + thoughts;
  out.add({
    ...base,
    kind: "usage",
    id: `${base.id}#usage`,
    model,
    input: prompt === undefined ? undefined : Math.max(0, prompt - (cacheRead ?? 0)),
    cacheRead,
    output: output === undefined ? undefined : output + (areApart ? thoughts : 0),
  });
}

export function readAssistant(record: Json, base: Base, model: string | undefined, out: Recorder): void {
  const parts = partsIn(record);
  const thinking = filled(parts.map(({ text, thought }) => (thought ? filled(text) : undefined)).join(""));
  if (thinking) out.add({ ...base, id: `${base.id}#thinking`, kind: "thinking", text: thinking, model });
  const text = filled(textsOf(parts).join(""));
  if (text) out.add({ ...base, kind: "reply", text, model });
  for (const [index, { functionCall }] of parts.entries()) {
    if (!isObject(functionCall)) continue;
    const { name, input } = unwrapped(functionCall);
    const described = describeCall(name, object(input), filled(record.cwd));
    const id = `${base.id}#${String(index)}`;
    const callId = filled(functionCall.id) ?? filled(functionCall.name) ?? id;
    out.openCall(callId, { ...base, id, kind: "tool", name, input, model, outcome: "unknown", ...described });
  }
}

export function readResults(record: Json, base: Base, out: Recorder): void {
  const parts = partsIn(record);
  const answers = parts.map(({ functionResponse }) => functionResponse).filter(isObject);
  const result = object(record.toolCallResult);
  for (const answer of answers) {
    const callId = filled(answer.id) ?? filled(result.callId) ?? "";
    // A call that has no id waits under its tool's name.
    const call = out.answerCall(callId, base.timestamp) ?? out.answerCall(filled(answer.name) ?? "", base.timestamp);
    const isOwn = answers.length === 1 || result.callId === callId;
    if (call) addResult(call, answer, parts, isOwn ? result : {}, filled(record.cwd));
  }
}
