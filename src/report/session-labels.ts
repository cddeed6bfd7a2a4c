import type { SessionEvent } from "../model/events";
import type { Session } from "../model/session";

/** "owner/name", else a folder. */
export const projectOf = (session: Session): string | undefined => session.repository ?? session.gitRoot ?? session.cwd;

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
