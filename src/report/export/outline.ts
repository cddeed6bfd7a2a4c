// What the exports and the terminal all say of a session and its events.
import { agentLabel } from "../../model/agent-labels";
import { countLines, type FileChange, hunksOf } from "../../model/changes";
import type { SessionEvent, ToolCall } from "../../model/events";
import { shortPath } from "../../model/paths";
import type { Session } from "../../model/session";
import { oneLine } from "../../model/text";
import { wholeText } from "../../model/timeline/shown-event";
import { originFields } from "../author-wording";
import { formatCount, formatDateTime, formatDuration, formatLines, formatSessionDuration, plural } from "../format";

/** The reader may be in another time zone. */
export function zonedTime(time: string): string {
  const hours = -new Date(time).getTimezoneOffset() / 60;
  return `${formatDateTime(time)} UTC${hours > 0 ? "+" : ""}${hours ? String(hours) : ""}`;
}

export function sessionFields(session: Session): [label: string, value: string][] {
  return Object.entries({
    ...originFields(session),
    Agent: agentLabel(session.agent),
    Models: session.models?.join(", "),
    Started: zonedTime(session.startTime),
    Duration: session.durationMs === undefined ? undefined : formatSessionDuration(session.durationMs),
    Repository: session.repository,
    Branch: session.branch,
    Folder: session.cwd,
    Prompts: formatCount(session.promptCount),
    "Tool calls": formatCount(session.toolCalls),
    Session: session.id,
  }).filter((field): field is [string, string] => field[1] !== undefined);
}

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
  const { toolKind, target, files } = call;
  if (toolKind === "read" && target) return "";
  if (toolKind === "edit" && files.some(({ change }) => change && hunksOf(change).length > 0)) return "";
  const text = wholeText(call, "input");
  return text === targetOf(call, undefined) || text === "{}" ? "" : text;
}

export const imagesNote = (event: SessionEvent): string =>
  "images" in event && event.images?.length ? plural(event.images.length, "image") : "";
