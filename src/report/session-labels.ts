import type { SessionEvent } from "../model/events";

export const KIND_LABELS: Record<Exclude<SessionEvent["kind"], "tool">, string> = {
  prompt: "Prompt",
  reply: "Reply",
  thinking: "Thinking",
  context: "Context",
  command: "Command",
  feedback: "Feedback",
  compaction: "Compaction",
  rewind: "Rewind",
  interruption: "Interruption",
  error: "Error",
};
