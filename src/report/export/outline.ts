// What the Markdown export and the terminal both say of an event.
import { countLines, type FileChange, hunksOf } from "../../model/changes";
import type { SessionEvent, ToolCall } from "../../model/events";
import { pathBelow } from "../../model/paths";
import { oneLine } from "../../model/text";
import { formatDuration, formatLines, plural } from "../format";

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

const DEEPEST = 6;

/** Each event with how many subagents deep it is. */
export function withDepths(events: readonly SessionEvent[]): [event: SessionEvent, depth: number][] {
  const depths = new Map<string, number>();
  return events.map((event) => {
    const depth = event.subagent === undefined ? 0 : (depths.get(event.subagent) ?? 1);
    if (event.kind === "tool" && event.spawned) depths.set(event.spawned, Math.min(DEEPEST, depth + 1));
    return [event, depth];
  });
}

export const shortPath = (path: string, cwd: string | undefined): string => (cwd && pathBelow(cwd, path)) || path;

export const targetOf = ({ target = "", toolKind }: ToolCall, cwd: string | undefined): string =>
  oneLine(toolKind === "shell" ? target : shortPath(target, cwd), 160);

export function diffText(change: FileChange): string {
  return hunksOf(change)
    .map(({ newStart, lines }) => [newStart ? `@@ line ${String(newStart)} @@` : "@@", ...lines].join("\n"))
    .join("\n");
}

/** Lines changed, duration, and the outcome unless it is the usual one. */
export function callFacts({ files, durationMs, outcome }: ToolCall): string[] {
  const hunks = outcome === "ok" ? files.flatMap(({ change }) => (change ? hunksOf(change) : [])) : [];
  return [
    hunks.length > 0 ? formatLines(countLines(hunks)) : "",
    durationMs === undefined ? "" : formatDuration(durationMs),
    { ok: "", failed: "failed", rejected: "rejected", unknown: "outcome unknown" }[outcome],
  ].filter(Boolean);
}

/** The input, where the target and the diffs do not already say it all. */
export function inputText(call: ToolCall): string {
  const { toolKind, target, input, files } = call;
  if (toolKind === "shell" && target) return target === targetOf(call, undefined) ? "" : target;
  if (toolKind === "read" && target) return "";
  if (files.some(({ change }) => change && hunksOf(change).length > 0)) return "";
  return typeof input === "string" ? input : input === undefined ? "" : JSON.stringify(input, undefined, 2);
}

export const imagesNote = (event: SessionEvent): string =>
  "images" in event && event.images?.length ? plural(event.images.length, "image") : "";
