import type { ToolCall } from "../../model/events";
import { joinPath, pathKey } from "../../model/paths";
import { filled, type Json, object, parseJson, string } from "../json";
import { describeCall, SEARCH_MARK } from "./calls";
import { addOutput, statedOutcome } from "./results";
import type { Answer } from "./task-answers";

export type Base = Pick<ToolCall, "id" | "timestamp" | "model">;

/** The model's names for the tools, by those that the rows use. */
const TOOL_NAMES = new Map([
  ["readFile", "read_file"],
  ["newFileCreated", "write_to_file"],
  ["editedExistingFile", "write_to_file"],
  ["fileDeleted", "delete_file"],
  ["listFilesTopLevel", "list_files"],
  ["listFilesRecursive", "list_files"],
  ["listCodeDefinitionNames", "list_code_definition_names"],
  ["searchFiles", "search_files"],
  ["webFetch", "web_fetch"],
  ["webSearch", "web_search"],
  ["useSkill", "use_skill"],
  ["summarizeTask", "summarize_task"],
]);

function fileToolOf(row: Json): [name: string, input: Json] {
  const { content, ...input } = row;
  const tool = filled(row.tool) ?? "unknown";
  const name = TOOL_NAMES.get(tool) ?? tool;
  // For any other tool, the content is a result or a path, not a file's text.
  if (name !== "write_to_file") return [name, input];
  const text = string(row.diff) ?? string(content) ?? "";
  if (/^\*\*\* (?:Begin Patch|(?:Add|Update) File)/.test(text)) return ["apply_patch", { input: text }];
  if (text.trimStart().search(SEARCH_MARK) === 0) return ["replace_in_file", { ...input, diff: text }];
  return [name, row];
}

function toolOf(kind: string, text: string): [name: string, input: Json] | undefined {
  if (kind === "command") return ["execute_command", { command: text.replace(/REQ_APP$/, "") }];
  if (kind === "browser_action_launch") return ["browser_action", { url: text }];
  if (kind !== "tool" && kind !== "browser_action" && kind !== "use_subagents" && kind !== "use_mcp_server") return;
  const input = object(parseJson(text));
  if (kind === "tool") return fileToolOf(input);
  return [kind === "use_mcp_server" ? (filled(input.type) ?? "use_mcp_tool") : kind, input];
}

const callOf = (base: Base, name: string, input: Json, cwd: string | undefined): ToolCall => ({
  ...base,
  kind: "tool",
  name,
  input,
  outcome: "unknown",
  ...describeCall(name, input, cwd),
});

/** The call that a row of this kind shows, if it shows one. */
export function callInRow(kind: string, text: string, base: Base, cwd: string | undefined): ToolCall | undefined {
  const tool = toolOf(kind, text);
  return tool && callOf(base, ...tool, cwd);
}

const EDITS = new Set(["write_to_file", "replace_in_file", "new_rule", "apply_patch"]);

function fits(call: ToolCall, { name, subject }: Answer, cwd: string | undefined): boolean {
  if (name === undefined) return true;
  if (call.toolKind === "edit" ? !EDITS.has(name) : name !== call.name) return false;
  if (subject === undefined || call.files.length === 0) return true;
  return call.files.some(({ path }) => pathKey(path) === pathKey(joinPath(cwd, subject)));
}

/** Gives a call its answer, and takes that from the list. */
export function answerCall(call: ToolCall, answers: Answer[], cwd: string | undefined): boolean {
  const fitting = answers.filter((answer) => fits(call, answer, cwd));
  // An edit that did not apply has no row, so the row belongs to the attempt that did.
  const answer = fitting.find(({ text }) => call.toolKind !== "edit" || statedOutcome(text) !== "failed") ?? fitting[0];
  if (!answer) return false;
  call.name = answer.name ?? call.name;
  // A patch has a row for each file, and one answer for all.
  const isShared = answer.name === "apply_patch" && statedOutcome(answer.text) !== "failed";
  if (!isShared) answers.splice(answers.indexOf(answer), 1);
  addOutput(call, answer.text);
  return true;
}

/** A call that failed before it got a row. */
export function failedCall({ name, subject, text, input }: Answer, base: Base, cwd: string | undefined): ToolCall[] {
  if (!name || statedOutcome(text) !== "failed") return [];
  const call = callOf(base, name, input ?? { [name === "execute_command" ? "command" : "path"]: subject }, cwd);
  addOutput(call, text);
  return [call];
}
