import type { LineStory } from "../../model/why/story";
import { textField } from "../messages";

export type ToView = { kind: "story"; name: string; story: LineStory } | { kind: "failed"; reason: string };

/** `step` is an index in the story that the extension sent, so a page can name nothing else to open. */
export interface FromView {
  kind: "openTimeline" | "showChanges" | "openPullRequest";
  step: number;
  /** Of a step that is a commit: an index in the story's sessions. */
  session?: number;
}

const KINDS = ["openTimeline", "showChanges", "openPullRequest"] as const;

export function checkFromView(message: unknown): FromView | undefined {
  const kind = KINDS.find((name) => name === textField(message, "kind"));
  const step: unknown = kind && Reflect.get(message as object, "step");
  if (!kind || typeof step !== "number") return undefined;
  const session: unknown = Reflect.get(message as object, "session");
  return typeof session === "number" ? { kind, step, session } : { kind, step };
}
