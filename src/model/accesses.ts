import type { FileTouch, Outcome, ToolCall, Transcript } from "./events";
import { compareText } from "./text";

export interface FileAccess {
  /** The path as the transcript records it. A relative one is joined to the call's folder, as text. */
  path: string;
  operation: "read" | "write";
  timestamp?: string;
  /** The agent's own name for the tool. */
  toolName: string;
  outcome: Outcome;
  /** Worked out from a shell command's text. */
  inferred?: true;
}

function accessOf(call: Pick<ToolCall, "name" | "outcome" | "timestamp">, touch: FileTouch): FileAccess {
  const { path, operation } = touch;
  const access: FileAccess = { path, operation, toolName: call.name, outcome: touch.outcome ?? call.outcome };
  if (call.timestamp) access.timestamp = call.timestamp;
  if (touch.inferred) access.inferred = true;
  return access;
}

/** For a stable sort: things without a time stay where they are among themselves. */
const byTime = (a: FileAccess, b: FileAccess) => compareText(a.timestamp ?? "", b.timestamp ?? "");

/** The files that a session read and wrote, in time order. Pure: it never touches them. */
export function extractFileAccesses(transcript: Transcript): FileAccess[] {
  const accesses: FileAccess[] = [];
  for (const event of transcript.events) {
    if (event.kind !== "tool" || event.inherited) continue;
    for (const touch of event.files) accesses.push(accessOf(event, touch));
  }
  return accesses.sort(byTime);
}

export const isChange = (access: FileAccess): boolean => access.operation === "write" && access.outcome === "ok";
