// Messages have Anthropic's blocks, and the user's turn is wrapped as in Claude Code.
import { ifAny, imageOf } from "../calls/images";
import { type Envelope, idOf, readUserContent } from "../claude-code/messages";
import { filled, type Json, object, objects, string } from "../json";
import type { Recorder } from "../recorder";
import { addResult, describeCall } from "./calls";

const blocksOf = (content: unknown): Json[] => (typeof content === "string" ? [{ text: content }] : objects(content));
const textOf = (blocks: Json[]) => blocks.flatMap(({ text }) => string(text) ?? []).join("\n");

function readResult(block: Json, { timestamp, cwd }: Envelope, out: Recorder): void {
  const call = out.answerCall(string(block.tool_use_id) ?? "", timestamp);
  if (!call) return;
  const blocks = blocksOf(block.content);
  call.images = ifAny(blocks.flatMap(({ source }) => imageOf(object(source).media_type, object(source).data)));
  addResult(call, block, textOf(blocks), cwd);
}

const INTERRUPTION = /^Request (?:cancelled|interrupted) by user\.?$/;
const NOTIFICATION = /^\s*<system-notification>/;
/** The first context shows the output of a few commands. */
const PRINTED_FOLDER = /^<system-reminder>[^]*?^% pwd\r?\n(.+)/m;

export function readUser(message: Json, envelope: Envelope, out: Recorder): void {
  const blocks = blocksOf(message.content);
  for (const block of blocks) if (block.type === "tool_result") readResult(block, envelope, out);
  const text = textOf(blocks);
  out.meta.cwd ??= PRINTED_FOLDER.exec(text)?.[1];
  if (INTERRUPTION.test(text)) {
    const { timestamp, subagent } = envelope;
    out.add({ kind: "interruption", id: idOf(envelope, out), timestamp, subagent, text });
    return;
  }
  // What only the model or only the user sees was typed by nobody.
  const isHidden = message.visibility === "llm_only" || message.visibility === "user_only";
  const own = blocks.filter((block) => !NOTIFICATION.test(string(block.text) ?? ""));
  const isMeta = isHidden || own.length === 0;
  readUserContent({ isMeta }, isMeta ? blocks : own, envelope, out);
}

/** A model that the user added has a prefix. */
export const modelNamed = (id: unknown): string | undefined => filled(string(id)?.replace(/^custom:/, ""));

export function readAssistant(message: Json, envelope: Envelope, out: Recorder): void {
  const { timestamp, subagent, cwd } = envelope;
  const model = modelNamed(message.modelId);
  for (const [index, block] of blocksOf(message.content).entries()) {
    const base = { id: `${idOf(envelope, out)}#${String(index)}`, timestamp, subagent, model };
    const text = filled(block.text ?? block.thinking);
    if (block.type === "tool_use") {
      const name = filled(block.name) ?? "unknown";
      const callId = filled(block.id) ?? base.id;
      const described = describeCall(name, object(block.input), cwd);
      // A subagent goes by the call that started it, which its file names.
      const spawned = described.toolKind === "subagent" ? callId : undefined;
      out.openCall(callId, {
        ...base,
        kind: "tool",
        name,
        input: block.input,
        outcome: "unknown",
        spawned,
        ...described,
      });
    } else if (text) out.add({ ...base, kind: block.type === "thinking" ? "thinking" : "reply", text });
  }
}
