import type { Hunk, Replacement } from "../../model/changes";
import type { Image, Outcome, ToolCall } from "../../model/events";
import { ifAny, imageOf } from "../calls/images";
import { filled, isObject, type Json, object, objects, parseJson, string } from "../json";

/** Content is a string or a list of blocks. */
export const blocksOf = (content: unknown): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objects(content);

export function imagesOf(blocks: readonly Json[]): Image[] | undefined {
  const images = blocks.flatMap((block) => {
    const source = isObject(block.source) ? block.source : block;
    return block.type === "image" ? imageOf(source.mediaType ?? source.media_type, source.data) : [];
  });
  return ifAny(images);
}

/** Older tools begin a result with the call that it answers. */
export const RESULT_HEADING = /^(?:\[Tool[^\]\n]*\]\n)?\[([a-z_]+)\b([^]*?)\] Result:/;

const REFUSED =
  /^(?:The user denied this operation|Skipping tool|Tool (?:call )?(?:"[^"]*" )?was (?:interrupted and not executed|denied|not approved)|User (?:denied|rejected)|This tool call was rejected)|^.*NOT a tool or system failure\. Clarify with user/;
const FAILED =
  /^(?:The tool execution failed|Error executing |Tool \[\w+\] was not executed|Command failed with exit code)/;

const UNFINISHED = /^(?:\[?(?:The c|C)ommand is still running|Task was interrupted)/;
/** Older versions said only this of a command, whatever its exit code. */
const NO_EXIT_CODE = /^Command executed\.(?:\n|$)/;

/** The outcome that a result's own words give, if any. */
export function statedOutcome(text: string): Outcome | undefined {
  if (REFUSED.test(text)) return "rejected";
  if (FAILED.test(text)) return "failed";
  return UNFINISHED.test(text) || NO_EXIT_CODE.test(text) ? "unknown" : undefined;
}

/** The file as it was saved, after the person's changes and the editor's formatting. */
function savedText(output: string): string | undefined {
  const opening = /^<final_file_content path=".*">\n/m.exec(output);
  const end = output.lastIndexOf("\n</final_file_content>");
  return opening && end > opening.index ? output.slice(opening.index + opening[0].length, end) : undefined;
}

/**
 * A replacement may name a part of a line. For one that stays within a line, the result shows that whole line before
 * and after, with its number. A longer one's own text says more, since the result has no context and may be cut.
 */
function shownHunks(output: string, [replacement]: readonly Replacement[]): Hunk[] | undefined {
  const [, number, before, after] = /^```diff\n-(\d+): (.*)\r?\n\+\1: (.*)\r?\n```/m.exec(output) ?? [];
  if (!replacement || before === undefined || after === undefined || replacement.oldText.includes("\n"))
    return undefined;
  return [{ oldStart: Number(number), newStart: Number(number), lines: [`-${before}`, `+${after}`] }];
}

export function addOutput(call: ToolCall, output: string, isError = false): void {
  call.output = output;
  call.outcome = statedOutcome(output) ?? (isError ? "failed" : "ok");
  const [touch, ...others] = call.files;
  if (call.outcome !== "ok" || !touch?.change || others.length > 0 || touch.change.kind === "delete") return;
  if (call.name === "editor" && output.startsWith("File created")) {
    touch.change = { kind: "create", after: string(object(call.input).new_text) };
  } else if (call.name !== "editor") touch.change.after = savedText(output) ?? touch.change.after;
  else {
    const hunks = shownHunks(output, touch.change.replacements ?? []);
    if (hunks) touch.change.hunks = hunks;
  }
}

const hasFailed = (entry: Json) => entry.success === false || filled(entry.error) !== undefined;

function textOf(entry: Json): string {
  const texts = blocksOf(entry.result ?? entry.text).flatMap(({ text }) => filled(text) ?? []);
  return [filled(entry.error) ?? [], texts].flat().join("\n");
}

/** The entries are in the order of the commands or files. */
function addOwnResults(call: ToolCall, entries: readonly Json[]): void {
  const results = entries.map((entry) => {
    const output = textOf(entry);
    const outcome: Outcome = hasFailed(entry) ? "failed" : "ok";
    return { outcome: UNFINISHED.test(output) ? "unknown" : outcome, output } as const;
  });
  if (results.every(({ outcome }) => outcome === "ok")) return;
  if (call.outcome !== "rejected") call.outcome = entries.some(hasFailed) ? "failed" : "unknown";
  if (call.scripts?.length === results.length) {
    for (const [index, script] of call.scripts.entries()) script.result = results[index];
  } else if (call.toolKind === "read" && call.files.length === results.length) {
    for (const [index, touch] of call.files.entries()) if (results[index]?.outcome === "ok") touch.outcome = "ok";
  }
}

/** A `tool_result` block. The newer tools answer with one entry for each file or command, at times as JSON text. */
export function addResult(call: ToolCall, { content, is_error }: Json): void {
  const parsed = typeof content === "string" && /^[[{]/.test(content) ? parseJson(content) : content;
  const entries = objects([parsed].flat());
  const written = filled(entries.map(textOf).join("\n"));
  const text = written ?? string(content) ?? (entries.some(({ type }) => type) ? "" : JSON.stringify(content ?? ""));
  addOutput(call, text.replace(RESULT_HEADING, "").replace(/^\n+/, ""), is_error === true || entries.some(hasFailed));
  call.images = imagesOf(entries.flatMap((entry) => [entry, ...objects(entry.result)]));
  if (call.toolKind === "subagent") call.spawned ??= filled(entries[0]?.agentId);
  if (entries.length > 1 && entries.every(({ success }) => typeof success === "boolean")) addOwnResults(call, entries);
}
