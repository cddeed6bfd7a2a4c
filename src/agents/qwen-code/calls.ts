// Qwen Code began as a fork of Gemini CLI, and its tools still work alike. Only what differs is here.
import type { Outcome, ToolCall } from "../../model/events";
import { type Described, describeOther, type Fileless } from "../calls/described";
import { plainRead } from "../calls/whole-file";
import { describeCall as describeGeminiCall, outcomeOf as geminiOutcomeOf, resultOf } from "../gemini-cli/calls";
import { count, filled, isObject, type Json, object } from "../json";

const FILELESS = new Map<string, Fileless>([
  ["agent", ["subagent", "description"]],
  ["task", ["subagent", "description"]],
  ["monitor", ["shell", "command"]],
  ["skill", ["other", "skill"]],
  ["web_search", ["other", "query"]],
  ["tool_search", ["other", "query"]],
  ["task_create", ["other", "subject"]],
]);

/** A tool that is loaded on demand is called through `tool_call`. */
export function unwrapped({ name, args }: Json): { name: string; input: unknown } {
  const inner = name === "tool_call" ? filled(object(args).name) : undefined;
  return inner ? { name: inner, input: object(args).arguments } : { name: filled(name) ?? "unknown", input: args };
}

/** A long text loses its middle, and a long diff gives way to a dummy that still parses. */
function withoutCuts(shown: Json): Json {
  if (shown.truncatedForSession !== true) return shown;
  const whole = (field: string) => (shown[`${field}Truncated`] === false ? shown[field] : undefined);
  return {
    filePath: shown.filePath,
    fileDiff: whole("fileDiff"),
    originalContent: shown.originalContent === null ? null : whole("originalContent"),
    newContent: whole("newContent"),
  };
}

export function describeCall(name: string, args: Json, cwd: string | undefined, output = "", shown?: Json): Described {
  const fileless = FILELESS.get(name);
  if (fileless) return describeOther(fileless, args, cwd);
  const resultDisplay = shown && withoutCuts(shown);
  if (name !== "edit" && name !== "notebook_edit")
    return describeGeminiCall(name, { args, resultDisplay }, output, cwd);
  const edit = { ...args, file_path: args.file_path ?? args.notebook_path, allow_multiple: args.replace_all };
  return describeGeminiCall("replace", { args: edit, resultDisplay }, output, cwd);
}

const REFUSAL =
  /^(?:Qwen Code requires permission to use|Permission denied by hook|This "[^"]+" invocation was denied by permission rules)/;

function outcomeOf(name: string, response: Json, result: Json, output: string): Outcome {
  // A subagent's results have no status.
  const told = response.error === undefined ? "success" : "error";
  const status = output.startsWith("[Operation Cancelled]") ? "cancelled" : (result.status ?? told);
  if (status === "error" && (result.errorType === "execution_denied" || REFUSAL.test(output))) return "rejected";
  const shown = object(result.resultDisplay);
  if (shown.outcome === "cancelled" || shown.status === "cancelled") return "unknown";
  if (shown.type === "task_execution" && shown.status === "failed") return "failed";
  return geminiOutcomeOf(name, status, output);
}

/** A subagent's id is its type and its call's id. */
function spawnedBy(call: ToolCall, callId: string, shown: Json): string | undefined {
  const asked = call.outcome === "ok" ? (filled(object(call.input).subagent_type) ?? "general-purpose") : undefined;
  const type = filled(shown.subagentName) ?? asked;
  return type && `${type}-${callId}`;
}

const REPORT_END =
  /\nError: \(none\)\nExit Code: (\S+)\nSignal: \(none\)\n(?:Background PIDs: .*\n)?Process Group PGID: .*$/;

/** What a command printed, out of the form that repeats the command before it and lists what did not happen after it. */
function printedBy({ target }: ToolCall, report: string): string {
  const heading = `Command: ${target ?? ""}\nDirectory: `;
  const start = report.startsWith(heading) ? report.indexOf("\nOutput: ", heading.length) : -1;
  const end = REPORT_END.exec(report);
  if (start < 0 || !end) return report;
  const printed = report.slice(start + "\nOutput: ".length, end.index).replace(/^\(empty\)$/, "");
  return end[1] === "0" ? printed : `${printed}\nExit Code: ${end[1] ?? ""}`.trimStart();
}

/** `answer` is the call's own `functionResponse`, among the `parts` of a record that has `result`. */
export function addResult(call: ToolCall, answer: Json, parts: Json[], result: Json, cwd: string | undefined): void {
  const { resultDisplay } = result;
  Object.assign(call, resultOf({ id: answer.id, result: parts, resultDisplay }));
  const output = call.output ?? "";
  call.outcome = outcomeOf(call.name, object(answer.response), result, output);
  call.durationMs = count(result.durationMs) ?? call.durationMs;
  if (call.toolKind === "shell" && call.output) call.output = printedBy(call, output);
  if (call.toolKind === "edit") {
    const shown = isObject(resultDisplay) ? resultDisplay : undefined;
    Object.assign(call, describeCall(call.name, object(call.input), cwd, output, shown));
  }
  if (call.toolKind === "subagent") call.spawned = spawnedBy(call, filled(answer.id) ?? "", object(resultDisplay));
}

/** In place of the text, a read can give a part of it, or say that it is as it was at the last read. */
const NOT_THE_TEXT =
  /^(?:(?:Showing|Read) lines \d|\[File .* unchanged since|Tool output was too large|<persisted-output>)/;

export const wholeFileIn = (call: ToolCall, output: string): string | undefined =>
  call.name === "read_file" && !NOT_THE_TEXT.test(output) ? plainRead(call, output) : undefined;
