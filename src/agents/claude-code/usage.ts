import type { RunningCost, Usage } from "../../model/events";
import { count, filled, type Json, object, objects } from "../json";
import { identity, type Recorder } from "../recorder";

/** The API makes these at random. A gateway may number its own, as "msg_1", anew in every session. */
const RANDOM_ID = /^msg_\w{8}/;

/** Not by the request's id, if it can be helped: a side question repeats the parent's replies under new ones. */
function responseId(record: Json, out: Recorder): string | undefined {
  const id = filled(object(record.message).id);
  if (id === undefined || RANDOM_ID.test(id)) return id;
  return identity(id, filled(record.requestId) ?? out.meta.sessionId);
}

function usageOf(usage: Json, id: string, model: unknown, timestamp?: string, subagent?: string): Usage {
  return {
    kind: "usage",
    id,
    timestamp,
    subagent,
    model: filled(model),
    input: count(usage.input_tokens),
    cacheRead: count(usage.cache_read_input_tokens),
    cacheWrite: count(usage.cache_creation_input_tokens),
    cacheWriteHour: count(object(usage.cache_creation).ephemeral_1h_input_tokens),
    output: count(usage.output_tokens),
    isFast: usage.speed === "fast" || undefined,
  };
}

/** `at.id` serves for a response that has no id. */
export function readUsage(record: Json, at: Pick<Usage, "id" | "timestamp" | "subagent">, out: Recorder): void {
  const message = object(record.message);
  if (message.usage === undefined || message.model === "<synthetic>") return;
  const usage = object(message.usage);
  const id = responseId(record, out) ?? at.id;
  const own = usageOf(usage, id, message.model, at.timestamp, at.subagent);
  const iterations = objects(usage.iterations);
  if (iterations.filter(({ type }) => type === "message").length > 1) own.isTotal = true;
  out.add(own);
  // The figures above leave the advisor out. It has a model and a context of its own, as a subagent has.
  iterations.forEach((iteration, index) => {
    if (iteration.type !== "advisor_message") return;
    const model = iteration.model ?? record.advisorModel;
    out.add(usageOf(iteration, `${id}#advisor${String(index)}`, model, at.timestamp, "advisor"));
  });
}

function modelCosts(record: Json, out: Recorder): RunningCost["models"] {
  const listed = Object.entries(object(record.modelUsage));
  const entries = listed.length > 0 ? listed : (out.meta.models ?? []).map((model) => [model, undefined] as const);
  return entries.flatMap(([model, value]) => {
    const usage = object(value);
    const costUsd = count(usage.costUSD ?? (entries.length === 1 ? record.totalCostUSD : undefined));
    if (costUsd === undefined) return [];
    return {
      model,
      costUsd,
      input: count(usage.inputTokens),
      cacheRead: count(usage.cacheReadInputTokens),
      cacheWrite: count(usage.cacheCreationInputTokens),
      output: count(usage.outputTokens),
    };
  });
}

/** The record has neither a time nor an id. It takes the latest time, and is the same wherever a fork copies it. */
export function readCostState(record: Json, out: Recorder): void {
  const models = modelCosts(record, out);
  if (models.length === 0) return;
  const soFar = { models, since: count(record.startTime), isGuess: record.hasUnknownModelCost === true || undefined };
  const { startTime, endTime, sessionId } = out.meta;
  const id = `cost@${startTime ?? sessionId ?? ""}/${endTime ?? ""}/${JSON.stringify(soFar)}`;
  out.add({ kind: "usage", id, timestamp: endTime, soFar });
}
