// The records of the type "system". There are dozens of kinds, and most are bookkeeping.
import { count, filled, type Json, object } from "../json";
import type { Recorder } from "../recorder";
import { type Base, readUsage } from "./messages";

/** The helpers that keep its memory have no transcript. Other requests are counted in theirs. */
const OWN_HELPER = /^managed-auto-memory-/;

function readTelemetry(event: Json, base: Base, out: Recorder): void {
  const name = event["event.name"];
  const helper = filled(event.subagent_name);
  if (name === "qwen-code.api_error" && helper === undefined) {
    out.add({
      ...base,
      kind: "error",
      text: filled(event.error_message ?? event.error) ?? "A request to the model failed",
    });
  } else if (name === "qwen-code.api_response" && OWN_HELPER.test(helper ?? "")) {
    const usage = {
      promptTokenCount: event.input_token_count,
      cachedContentTokenCount: event.cached_content_token_count,
      candidatesTokenCount: event.output_token_count,
      thoughtsTokenCount: event.thoughts_token_count,
      totalTokenCount: event.total_token_count,
    };
    readUsage(usage, { ...base, subagent: helper }, filled(event.model), out);
  }
}

export function readSystem(record: Json, base: Base, out: Recorder): void {
  const payload = object(record.systemPayload);
  switch (record.subtype) {
    case "ui_telemetry":
      readTelemetry(object(payload.uiEvent), base, out);
      break;
    case "custom_title":
      out.meta[payload.titleSource === "auto" ? "summary" : "name"] = filled(payload.customTitle);
      break;
    case "rewind":
      out.add({ ...base, kind: "rewind", text: "Conversation rewound" });
      break;
    case "chat_compression": {
      const before = count(object(payload.info).originalTokenCount);
      const text = before ? `Conversation compacted at ${String(before)} tokens` : "Conversation compacted";
      out.add({ ...base, kind: "compaction", text });
      break;
    }
    case "slash_command": {
      // The work that one gives the agent is in the user's record after it.
      const text = payload.phase === "invocation" && filled(payload.rawCommand);
      if (text) out.add({ ...base, kind: "context", text });
      break;
    }
    case "agent_launch_prompt": {
      const text = filled(payload.displayText);
      if (text) out.add({ ...base, kind: "context", text });
    }
  }
}
