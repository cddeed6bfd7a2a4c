import type { FileChange, Hunk } from "../../model/changes";
import type { Outcome, ToolCall } from "../../model/events";
import { joinPath } from "../../model/paths";
import {
  type Described,
  describeEdit,
  describeOther,
  describeRead,
  describeShell,
  type Fileless,
  readOf,
  replacementOf,
  writeOf,
} from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { patchTouches } from "../calls/patch";
import { count, filled, type Json, object, objects, parseJson, string } from "../json";

const FILELESS = new Map<string, Fileless>([
  ["Grep", ["search", "pattern"]],
  ["LS", ["search", "directory_path"]],
  ["Task", ["subagent", "description"]],
  ["FetchUrl", ["other", "url"]],
  ["WebSearch", ["other", "query"]],
  ["ToolSearch", ["other", "query"]],
  ["Skill", ["other", "skill"]],
]);

function editOf(input: Json): FileChange {
  const edits = input.old_str === undefined ? objects(input.changes ?? input.edits) : [input];
  return {
    kind: "update",
    replacements: edits.flatMap((one) => replacementOf(one.old_str, one.new_str, one.change_all)),
  };
}

export function describeCall(name: string, input: Json, cwd: string | undefined): Described {
  switch (name) {
    case "Read":
      return describeRead(readOf(input.file_path, cwd));
    case "Edit":
    case "MultiEdit":
      return describeEdit(writeOf(input.file_path, cwd, editOf(input)));
    case "Create":
      return describeEdit(writeOf(input.file_path, cwd, { kind: "overwrite", after: string(input.content) }));
    case "ApplyPatch":
      return describeEdit(patchTouches(string(input.input ?? input.patch) ?? "", cwd));
    case "Glob":
      return { toolKind: "search", target: filled([input.patterns].flat().map(string).join(", ")), files: [] };
    case "Execute": {
      const described = describeShell(filled(input.command), cwd);
      // In the background, its result tells only that it began.
      return input.fireAndForget === true ? { ...described, scripts: undefined } : described;
    }
  }
  return describeMcpEdit(name, input, cwd) ?? describeOther(FILELESS.get(name), input, cwd);
}

const MARKS = new Map<unknown, string>([
  ["unchanged", " "],
  ["removed", "-"],
  ["added", "+"],
]);

/** An edit's result lists the lines of its diff. One that has no number stands for those between two hunks. */
function hunksIn(diffLines: unknown): Hunk[] {
  const hunks: Hunk[] = [];
  let hunk: Hunk | undefined;
  for (const { type, content, lineNumber } of objects(diffLines)) {
    const mark = MARKS.get(type);
    if (mark === undefined || lineNumber === undefined) {
      hunk = undefined;
      continue;
    }
    if (!hunk) hunks.push((hunk = { lines: [] }));
    hunk.oldStart ??= count(object(lineNumber).old);
    hunk.newStart ??= count(object(lineNumber).new);
    hunk.lines.push(mark + (string(content) ?? "").replace(/\r$/, ""));
  }
  return hunks;
}

const REFUSAL = /^(?:Error: |Tool cancelled: )*(?:Tool execution (?:cancelled by user|denied)|This command is blocked)/;
const NEVER_FINISHED =
  /^(?:Error: )*(?:__TOOL_RESULT_PENDING__|Tool cancelled:|Tool execution (?:was interrupted|cancelled|timed out or was)|(?:Request|Command) (?:interrupted|cancelled) by user)/;
const FAILED_COMMAND = /\[Process exited with code (?!0\])-?\d+\]\s*$/;

function outcomeOf({ toolKind }: ToolCall, isError: unknown, output: string): Outcome {
  if (REFUSAL.test(output)) return toolKind === "shell" && output.includes("cancelled") ? "unknown" : "rejected";
  if (NEVER_FINISHED.test(output)) return "unknown";
  // Older versions have no flag, and say it only in the text.
  if (isError === true || (isError === undefined && output.startsWith("Error:"))) return "failed";
  return toolKind === "shell" && FAILED_COMMAND.test(output.slice(-100)) ? "failed" : "ok";
}

function addEditResult(call: ToolCall, result: Json, cwd: string | undefined): void {
  if (result.success === false) call.outcome = "failed";
  const hunks = hunksIn(result.diffLines);
  const [only, ...others] = call.files;
  if (only?.change?.kind === "update" && others.length === 0 && hunks.length > 0) only.change.hunks = hunks;
  // A patch of several files succeeds even if one of them fails.
  for (const file of objects(result.files).filter(({ error }) => filled(error))) {
    const paths = [file.file_path, file.moved_to].map((path) => joinPath(cwd, string(path) ?? ""));
    for (const touch of call.files) if (paths.includes(touch.path)) touch.outcome = "failed";
  }
}

export function addResult(call: ToolCall, block: Json, output: string, cwd: string | undefined): void {
  call.output = output;
  call.outcome = outcomeOf(call, block.is_error, output);
  if (call.toolKind === "edit")
    addEditResult(call, object(parseJson(output.split("\n\n<system-reminder>", 1)[0])), cwd);
}
