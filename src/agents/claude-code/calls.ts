import type { FileChange } from "../../model/changes";
import type { FileTouch, Outcome, ToolCall } from "../../model/events";
import { joinPath } from "../../model/paths";
import {
  type Described,
  describeEdit,
  describeOther,
  describeRead,
  describeShell,
  type Fileless,
  readOf,
  recordedHunks,
  replacementOf,
  writeOf,
} from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { filled, isObject, type Json, list, object, objects, string } from "../json";

const FILELESS = new Map<string, Fileless>([
  ["PowerShell", ["shell", "command"]],
  ["Agent", ["subagent", "description"]],
  ["Task", ["subagent", "description"]],
  ["WebFetch", ["other", "url"]],
  ["WebSearch", ["other", "query"]],
  ["ToolSearch", ["other", "query"]],
  ["Skill", ["other", "skill"]],
  ["TaskCreate", ["other", "subject"]],
]);

function proposedChange(name: string, input: Json): FileChange {
  if (name === "Write") return { kind: "overwrite", after: string(input.content) };
  if (name === "NotebookEdit") return { kind: "update", replacements: replacementOf("", input.new_source, false) };
  const replace = (edit: Json) => replacementOf(edit.old_string, edit.new_string, edit.replace_all);
  const replacements = name === "MultiEdit" ? objects(input.edits).flatMap(replace) : replace(input);
  // An edit of nothing is how a new file is made.
  const [only] = replacements;
  if (replacements.length === 1 && only?.oldText === "") return { kind: "create", after: only.newText };
  return { kind: "update", replacements };
}

export function describeCall(name: string, input: Json, cwd: string | undefined): Described {
  switch (name) {
    case "Bash":
      // A command that is left running has no outcome, although its call has.
      return describeShell(filled(input.command), cwd, input.run_in_background !== true);
    case "Read":
    case "NotebookRead":
      return describeRead(readOf(input.file_path ?? input.notebook_path, cwd));
    case "Glob":
    case "Grep":
    case "LS":
      return { toolKind: "search", target: filled(input.pattern ?? input.path), files: readOf(input.path, cwd) };
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return describeEdit(writeOf(input.file_path ?? input.notebook_path, cwd, proposedChange(name, input)));
  }
  return describeMcpEdit(name, input, cwd) ?? describeOther(FILELESS.get(name), input, cwd);
}

const REFUSAL =
  /^(?:The user doesn't want to |\[Request interrupted by user|Permission (?:to use .*|for this tool use) (?:has been|was) denied)/;
const NEVER_FINISHED = /^\[(?:Request interrupted|Tool call )/;

export function outcomeOf(record: Json, result: Json, output: string): Outcome {
  if (result.is_error !== true) {
    const { interrupted, staged } = object(record.toolUseResult);
    return interrupted === true || staged === true || NEVER_FINISHED.test(output) ? "unknown" : "ok";
  }
  const denial = filled(record.toolDenialKind ?? result.toolDenialKind);
  if (denial) return denial === "interrupted" || denial === "cancelled" ? "unknown" : "rejected";
  if (REFUSAL.test(output)) return "rejected";
  return NEVER_FINISHED.test(output) ? "unknown" : "failed";
}

/** The result outranks the input: the user may have changed the proposal. */
function applyResult(change: FileChange, result: Json): void {
  if (result.type === "create") change.kind = "create";
  if (result.type === "update") change.kind = "update";
  change.after = string(result.updated_file ?? result.content) ?? change.after;
  if (change.kind === "create") return;
  // An empty original beside a replacement of something is a capped one.
  change.before = filled(result.originalFile ?? result.originalFileContents ?? result.original_file);
  change.hunks = recordedHunks(result.structuredPatch);
  const replaced = [
    ...replacementOf(result.oldString, result.newString, result.replaceAll),
    ...replacementOf(result.old_source, result.new_source, false),
  ];
  if (replaced.length > 0) change.replacements = replaced;
}

/** The files that were seen to change during a shell command, however it ended. Only some may have their diff. */
function shellEdits(diff: Json, cwd: string | undefined): FileTouch[] {
  const detailed = new Map(objects(diff.files).map((file) => [file.filePath, file]));
  return [...new Set([...detailed.keys(), ...list(diff.changedFiles)])].flatMap((given) => {
    const path = filled(given);
    if (!path) return [];
    const { created, deleted, hunks } = object(detailed.get(path));
    const kind = deleted === true ? "delete" : created === true ? "create" : "update";
    return {
      path: joinPath(cwd, path),
      operation: "write",
      outcome: "ok",
      change: { kind, hunks: recordedHunks(hunks) },
    };
  });
}

const MAY_CHANGE_FOLDER = /\b(?:cd|pushd|popd|source|eval)\b|(?:^|\s)\.\s/;

function addShellResult(call: ToolCall, result: Json, cwdAfter: string | undefined): void {
  const script = call.scripts?.[0];
  // Of calls made together, an earlier one may have moved the shell since this one was written down.
  if (script && cwdAfter && cwdAfter !== script.cwd && !MAY_CHANGE_FOLDER.test(script.text)) script.cwd = cwdAfter;
  if (result.backgroundTaskId !== undefined) call.scripts = undefined;
  if (result.bashEditDiff !== undefined) call.files = shellEdits(object(result.bashEditDiff), script?.cwd);
}

/** Where there is no rich result, the text still ends with the id. */
const AGENT_ID = /^agentId: ([\w-]+)/gm;

export function addResult(call: ToolCall, record: Json): void {
  const result = object(record.toolUseResult);
  if (call.toolKind === "shell") addShellResult(call, result, filled(record.cwd));
  // From `EnterWorktree`, and from a subagent that worked in a worktree of its own.
  const root = filled(result.worktreePath);
  const namedIn = filled(result.originalCwd ?? record.cwd);
  if (root && namedIn) call.worktrees = [...(call.worktrees ?? []), { root, namedIn }];
  const touch: FileTouch | undefined = call.files[0];
  if (call.toolKind === "edit" && touch?.change && isObject(record.toolUseResult)) applyResult(touch.change, result);
  if (call.toolKind !== "subagent") return;
  call.spawned = filled(result.agentId) ?? call.spawned ?? [...(call.output ?? "").matchAll(AGENT_ID)].at(-1)?.[1];
}
