import type { Image, Note, ToolCall, Usage } from "../../model/events";
import { ifAny } from "../calls/images";
import { pathOfUri } from "../editors";
import { count, filled, type Json, object, objects } from "../json";
import { identity, type Recorder } from "../recorder";
import { ResponseReader } from "./response";

const CANCELLED = 2;
const UNDONE = 2;
/** Other resolved names are those of servers. */
const PUBLIC_MODEL = /^(?:claude|gpt|gemini|grok|o\d)/i;

function modelOf(request: Json, metadata: Json): string | undefined {
  const chosen = filled(request.modelId)?.replace(/^(?:github\.copilot-chat|copilot)\//, "");
  const resolved = filled(metadata.resolvedModel) ?? "";
  return (chosen ?? "auto") === "auto" && PUBLIC_MODEL.test(resolved) ? resolved : chosen;
}

function imagesOf(request: Json): Image[] {
  return objects(object(request.variableData).variables).flatMap(({ kind, mimeType, value }) => {
    if (kind !== "image" || typeof value !== "object" || value === null) return [];
    // Older files have the bytes as an object with a key for each.
    const bytes = Object.values(value).filter((byte): byte is number => typeof byte === "number");
    const base64 = filled(object(value).$base64) ?? ("0" in value && Buffer.from(bytes).toString("base64"));
    return base64 ? { mediaType: filled(mimeType) ?? "image/png", base64 } : [];
  });
}

/** The best of the forms that versions have used. Except in the first, the input is only the last round's. */
function usagesOf(request: Json, result: Json, model: string | undefined): Omit<Usage, "kind" | "id">[] {
  const totals = objects(request.modelTotals).map((total) => {
    const [all, cacheRead, output] = [total.inputTokens, total.cachedTokens, total.outputTokens].map(count);
    return {
      model: filled(total.model) ?? model,
      input: all && Math.max(0, all - (cacheRead ?? 0)),
      cacheRead,
      output,
      isTotal: true as const,
    };
  });
  if (totals.length > 0) return totals;
  const forms = [request, object(result.metadata), object(result.usage)].map((form) => ({
    model,
    input: count(form.promptTokens),
    output: count(form.completionTokens ?? form.outputTokens),
  }));
  return forms.filter(({ input, output }) => (input ?? output) !== undefined).slice(0, 1);
}

export function readRequest(
  request: Json,
  position: number,
  sideCalls: ReadonlyMap<string, ToolCall>,
  out: Recorder,
): void {
  const result = object(request.result);
  const modelState = object(request.modelState);
  const metadata = object(result.metadata);
  const timestamp = out.time(request.timestamp);
  const given = filled(request.requestId);
  const id = given
    ? identity(given, timestamp ?? out.meta.sessionId)
    : `${out.meta.sessionId ?? ""}/${String(position)}`;
  const model = modelOf(request, metadata);
  const note = (kind: Note["kind"], name: string, text: string | undefined, time: string | undefined) => {
    if (text) out.add({ kind, id: `${id}#${name}`, timestamp: time, text });
  };

  const undone = objects(request.editedFileEvents).filter(({ eventKind }) => eventKind === UNDONE);
  const undoneFiles = undone.flatMap(({ uri }) => pathOfUri(uri) ?? []).join(", ");
  note("rewind", "undo", undoneFiles && `The user undid the edits to ${undoneFiles}`, timestamp);

  const text = filled(object(request.message).text ?? request.message)?.trim();
  const images = imagesOf(request);
  // A confirmation is a press of a button, such as "Try Again".
  if (request.confirmation || request.isSystemInitiated === true) note("context", "sent", text, timestamp);
  else if (text ?? images.length > 0) {
    out.add({ kind: "prompt", id, timestamp, text: text ?? "", images: ifAny(images) });
  }

  new ResponseReader({ id, timestamp, model }, metadata, sideCalls, out).read(request.response);

  const elapsedMs = count(request.elapsedMs ?? object(result.timings).totalElapsed) ?? 0;
  const ended = out.time(modelState.completedAt ?? (timestamp && Date.parse(timestamp) + elapsedMs));
  const summaries = objects(metadata.toolCallRounds).flatMap(({ summary }) => filled(summary) ?? []);
  note("compaction", "summary", summaries.at(-1) ?? filled(object(metadata.summary).text), ended);
  if (request.isCanceled === true || modelState.value === CANCELLED) {
    note("interruption", "cancelled", "Interrupted by the user", ended);
  } else note("error", "error", filled(object(result.errorDetails).message), ended);
  if (request.shouldBeRemovedOnSend ?? request.isHidden)
    note("rewind", "removed", "The user undid this request", ended);
  for (const [index, usage] of usagesOf(request, result, model).entries()) {
    out.add({ kind: "usage", id: `${id}#usage${String(index)}`, timestamp, ...usage });
  }
}
