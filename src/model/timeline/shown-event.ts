// An event as a timeline draws it, with its text cut to what a page can hold.
import { countLines, type FileChange, type Hunk, hunksOf, type LineCounts } from "../changes";
import type { Image, Outcome, QuestionAnswer, SessionEvent, ToolCall, ToolKind } from "../events";
import { eventIdOf, keyOf } from "../indexed";
import { firstLineNumber } from "../line-numbers";
import { shortPath } from "../paths";
import { isContinuation } from "../prompts";
import { inputStrings } from "../search/searchable";
import { oneLine } from "../text";
import { cutEnd, cutHunks, cutMiddle, partsOf, type Room, type ShownText } from "./cut";
import { hasMatch } from "./find";

/** A `brief` event is enough for its folded row. */
export type Detail = "brief" | "full";
export type TextPart = "text" | "input" | "output";

export interface ShownDiff extends LineCounts, Pick<FileChange, "kind"> {
  path: string;
  label: string;
  hunks: Hunk[];
  omittedLines: number;
}

interface ShownBase extends Pick<SessionEvent, "timestamp" | "inherited"> {
  id: string;
  detail: Detail;
  images?: Image[];
}

export interface ShownMessage extends ShownBase {
  kind: Exclude<SessionEvent["kind"], "tool">;
  text: ShownText;
  /** What a mere "yes" agreed to. */
  approves?: string;
}

export interface ShownCall extends ShownBase {
  kind: "tool";
  name: string;
  toolKind: ToolKind;
  target?: string;
  /** Where the target is a file: its recorded path, and the line that the call began at. */
  file?: { path: string; line?: number };
  outcome: Outcome;
  durationMs?: number;
  /** The opening of a failed call's output. */
  problem?: string;
  /** It never ran. */
  isCancelled?: true;
  /** Where it put questions to the person. */
  answers?: QuestionAnswer[];
  diffs: ShownDiff[];
  input?: ShownText & { language?: string };
  output?: ShownText;
}

export type ShownEvent = ShownMessage | ShownCall;

export const FULL: Room = { characters: 100_000, lines: 2000 };
const ONE_LINE: Room = { characters: 240, lines: 8 };
const BRIEF: Partial<Record<SessionEvent["kind"], Room>> = {
  prompt: { characters: 1500, lines: 14 },
  feedback: { characters: 1500, lines: 14 },
  reply: { characters: 8000, lines: 120 },
  tool: { characters: 4000, lines: 14 },
};
const LONGEST_TARGET = 300;
const ERROR_TAGS = /^<\w*error>\s*|\s*<\/\w*error>$/g;

const lineCount = (hunks: readonly Hunk[]) => hunks.reduce((sum, { lines }) => sum + lines.length, 0);

/** The line of the new file at which a hunk first differs. */
export function firstChangedLine({ newStart, lines }: Hunk): number | undefined {
  const context = lines.findIndex((line) => /^[+-]/.test(line));
  return newStart === undefined ? undefined : newStart + Math.max(0, context);
}

function diffsOf({ files }: ToolCall, room: Room, folder: string | undefined): ShownDiff[] {
  return files.flatMap(({ path, change }) => {
    if (!change) return [];
    const whole = hunksOf(change);
    const hunks = cutHunks(whole, room);
    const omittedLines = lineCount(whole) - lineCount(hunks);
    return { path, label: shortPath(path, folder), kind: change.kind, hunks, omittedLines, ...countLines(whole) };
  });
}

function inputOf({ input, scripts }: ToolCall): { text: string; language?: string } {
  if (typeof input === "string") return { text: input };
  if (scripts?.length) return { text: scripts.map(({ text }) => text).join("\n"), language: "bash" };
  return { text: input === undefined ? "" : JSON.stringify(input, undefined, 2), language: "json" };
}

/** All of a part that a timeline may have cut. */
export function wholeText(event: SessionEvent, part: TextPart): string {
  if (event.kind !== "tool") return event.text;
  return part === "input" ? inputOf(event).text : (event.output ?? "");
}

/** The texts in which Find counts, in the order in which an unfolded row draws them with the class `findable`. */
export function findableTexts(event: ShownEvent): string[] {
  if (event.kind !== "tool") return partsOf(event.text);
  const { name, target = "", input, diffs, file, output } = event;
  const diffTexts = diffs.flatMap(({ label, hunks }) => [
    file ? "" : label,
    ...hunks.flatMap(linesOf).map((line) => line.slice(1)),
  ]);
  // The target only repeats the input, and may be cut off by the row's end.
  return [name, ...(input ? partsOf(input) : [target]), ...diffTexts, ...(output ? partsOf(output) : [])];
}

/** "\ No newline at end of file" is no line of either side. */
export const linesOf = ({ lines }: Hunk): string[] => lines.filter((line) => !line.startsWith("\\"));

/** The input, where the diff does not say it all. */
function shownInput(call: ToolCall, shown: ShownCall, room: Room): ShownCall["input"] {
  const { text, language } = inputOf(call);
  const repeatsDiff = call.toolKind === "edit" && shown.diffs.some(({ hunks }) => hunks.length > 0);
  const input = repeatsDiff || text === "" || text === "{}" ? undefined : { ...cutMiddle(text, room), language };
  // Search also covers what is not usually shown, such as a command's description.
  const recorded = room.wanted ? inputStrings(call.input).join("\n") : "";
  if (!hasMatch(recorded, room.wanted)) return input;
  const isShown = findableTexts({ ...shown, input }).some((part) => hasMatch(part, room.wanted));
  return isShown ? input : cutMiddle(recorded, room);
}

/** Stands in for the target of a tool that its reader does not know. */
function firstText(input: unknown): string | undefined {
  if (typeof input === "string") return input;
  if (typeof input !== "object" || input === null) return undefined;
  for (const inner of Object.values(input)) {
    const text = firstText(inner);
    if (text) return text;
  }
  return undefined;
}

function shownCall(call: ToolCall, base: ShownBase, room: Room, folder: string | undefined): ShownCall {
  const { name, toolKind, outcome, durationMs, output = "", files } = call;
  const diffs = diffsOf(call, room, folder);
  const path = files.length === 1 && (toolKind === "read" || toolKind === "edit") ? files[0]?.path : undefined;
  const hunk = diffs[0]?.hunks[0];
  const line = hunk ? firstChangedLine(hunk) : firstLineNumber(call);
  const target = shortPath(path ?? call.target ?? firstText(call.input) ?? "", folder) || undefined;
  const shown: ShownCall = {
    ...base,
    name: oneLine(name, LONGEST_TARGET),
    toolKind,
    outcome,
    durationMs,
    diffs,
    kind: "tool",
    target: target && oneLine(target, LONGEST_TARGET),
    file: path === undefined ? undefined : { path, line },
    problem: outcome === "failed" ? oneLine(output, LONGEST_TARGET).replace(ERROR_TAGS, "") : undefined,
  };
  if (call.isCancelled) shown.isCancelled = true;
  if (call.answers) shown.answers = call.answers;
  if (base.detail === "brief") return shown;
  const input = shownInput(call, shown, room);
  return { ...shown, input, output: output ? cutMiddle(output, room) : undefined, images: call.images };
}

/** Paths below `folder` are shown relative to it. */
export function shownEvent(event: SessionEvent, detail: Detail, folder?: string, fullRoom = FULL): ShownEvent {
  const { timestamp, inherited } = event;
  const base = { id: eventIdOf(keyOf(event.id)), detail, timestamp, inherited };
  const room = detail === "full" ? fullRoom : (BRIEF[event.kind] ?? ONE_LINE);
  if (event.kind === "tool") return shownCall(event, base, room, folder);
  const images = event.kind === "prompt" ? event.images : undefined;
  const approves = "approves" in event && !isContinuation(event.text) ? event.approves : undefined;
  const text = detail === "full" ? cutMiddle(event.text, room) : cutEnd(event.text, room);
  return { ...base, kind: event.kind, text, images, approves };
}
