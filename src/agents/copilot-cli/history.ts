// Before version 0.0.342 a session was one document: the model's messages, and a timeline of what was shown.
import path from "node:path";
import { groupBy } from "../../model/collections";
import type { WholeFormat } from "../agent";
import { filled, type Json, object, objects, parseDocument, scalar } from "../json";
import { digest } from "../reading/rows";
import { describeCall } from "./calls";
import { readEvent } from "./events";
import { freshState } from "./state";

const ID_IN_NAME = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const INJECTED = /<(current_datetime|reminder|system_reminder)>[^<]*<\/\1>/g;

const idInName = (file: string) => ID_IN_NAME.exec(path.basename(file))?.[0] ?? path.parse(file).name;

/** Where the session is once it has been resumed. */
function convertedFiles(file: string, id: string): string[] {
  const stem = path.join(file, "..", "..", "session-state", id);
  return [`${stem}.jsonl`, path.join(stem, "events.jsonl")];
}

/** The messages as the events of later versions, with the times and results that only the timeline has. */
function* eventsOf(session: Json): Generator<Json> {
  const timeline = objects(session.timeline);
  const shown = groupBy(timeline.toReversed(), ({ type, callId }) => `${String(scalar(type))} ${filled(callId) ?? ""}`);
  const next = (type: string, callId?: unknown) => shown.get(`${type} ${filled(callId) ?? ""}`)?.pop();
  for (const { role, content, tool_calls: calls, tool_call_id: toolCallId } of objects(session.chatMessages)) {
    if (role === "user") {
      const { timestamp } = next("user") ?? {};
      yield { type: "user.message", timestamp, data: { content: filled(content)?.replace(INJECTED, "") } };
    } else if (role === "assistant") {
      if (filled(content))
        yield { type: "assistant.message", timestamp: next("copilot")?.timestamp, data: { content } };
      for (const call of objects(calls)) {
        const { timestamp } = next("tool_call_requested", call.id) ?? {};
        yield { type: "tool.execution_start", timestamp, data: { ...object(call.function), toolCallId: call.id } };
      }
    } else if (role === "tool") {
      const { timestamp, result } = next("tool_call_completed", toolCallId) ?? {};
      const { type: code } = object(result);
      const success = code === undefined ? undefined : code === "success";
      const data = { toolCallId, success, result: { content }, error: { code } };
      yield { type: "tool.execution_complete", timestamp, data };
    }
  }
}

export const historyFormat: WholeFormat = {
  name: "copilot-cli-history",
  version: 1,
  owns: (relative) => /^history-session-state\/[^/]+\.json$/i.test(relative),
  recognises: ({ text }) =>
    /^\s*\{\s*"(?:sessionId|startTime)"\s*:/.test(text) && /"chatMessages"\s*:\s*\[/.test(text.slice(0, 1000)),
  sideFiles: (file) => convertedFiles(file, idInName(file)),

  read({ path: file, files }, out) {
    const session = object(parseDocument(files.text(file)));
    const id = filled(session.sessionId) ?? idInName(file);
    out.meta.sessionId = id;
    if (convertedFiles(file, id).some((converted) => files.exists(converted))) return;
    out.time(session.startTime);
    const state = { ...freshState(), model: filled(session.selectedModel) };
    let position = 0;
    for (const event of eventsOf(session)) {
      out.attempt(() => {
        // With its content, so that an earlier generation of the file is not hidden by what took its positions.
        readEvent({ ...event, id: `${id}/${String(position++)}/${digest(event.data)}` }, state, out, describeCall);
      });
    }
  },
};
