import type { FileChange } from "../../model/changes";
import type { FileTouch } from "../../model/events";
import { isWindowsPath } from "../../model/paths";
import { type Described, describeEdit, describeOther, type Fileless, readOf, writeOf } from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { patchTouches } from "../calls/patch";
import { filled, type Json, object, objects, string } from "../json";
import type { Recorder } from "../recorder";

/** The model's names for tools, where they are not the editor's ids in another spelling. */
const NAMES = new Map([
  ["copilot_replaceString", "replace_string_in_file"],
  ["copilot_multiReplaceString", "multi_replace_string_in_file"],
  ["copilot_insertEdit", "insert_edit_into_file"],
  ["copilot_editNotebook", "edit_notebook_file"],
  ["copilot_findTextInFiles", "grep_search"],
  ["copilot_findFiles", "file_search"],
  ["copilot_listDirectory", "list_dir"],
  ["copilot_searchCodebase", "semantic_search"],
]);

export function nameOfTool(toolId: string): string {
  if (!toolId.startsWith("copilot_")) return toolId;
  return (
    NAMES.get(toolId) ?? toolId.replace("copilot_", "").replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)
  );
}

/** A call's id without what the editor and `identity` add to it. */
export const modelCallId = (id: string): string => id.replace(/(?:__vscode-\d+|@.*)$/s, "");

const FILELESS = new Map<string, Fileless>([
  ["grep_search", ["search", "query"]],
  ["file_search", ["search", "query"]],
  ["semantic_search", ["search", "query"]],
  ["runSubagent", ["subagent", "description"]],
  ["fetch_webpage", ["other", "query"]],
]);

function replacementIn({ filePath, oldString, newString }: Json, cwd: string | undefined): FileTouch[] {
  const oldText = string(oldString);
  const newText = string(newString);
  const replacements = oldText === undefined || newText === undefined ? undefined : [{ oldText, newText }];
  // An edit of nothing is how a new file is made.
  const change: FileChange = oldText === "" ? { kind: "create", after: newText } : { kind: "update", replacements };
  return writeOf(filePath, cwd, change);
}

/** One write for each file, with its replacements in order. */
function replacementsIn(edits: Json[], cwd: string | undefined): FileTouch[] {
  const byPath = new Map<string, FileTouch>();
  for (const touch of edits.flatMap((edit) => replacementIn(edit, cwd))) {
    const known = byPath.get(touch.path)?.change;
    if (known) (known.replacements ??= []).push(...(touch.change?.replacements ?? []));
    else byPath.set(touch.path, touch);
  }
  return [...byPath.values()];
}

export function describeCall(name: string, given: unknown, cwd: string | undefined): Described {
  const input = object(given);
  switch (name) {
    case "read_file":
    case "list_dir": {
      const files = readOf(input.filePath ?? input.path, cwd);
      return { toolKind: name === "read_file" ? "read" : "search", target: files[0]?.path, files };
    }
    case "replace_string_in_file":
      return describeEdit(replacementIn(input, cwd));
    case "multi_replace_string_in_file":
      return describeEdit(replacementsIn(objects(input.replacements), cwd));
    case "create_file":
      return describeEdit(writeOf(input.filePath, cwd, { kind: "create", after: string(input.content) }));
    case "apply_patch":
      return describeEdit(patchTouches(string(input.input ?? given) ?? "", cwd));
    case "insert_edit_into_file":
      // This tool's code is a sketch, which another model turns into the edit.
      return describeEdit(writeOf(input.filePath, cwd, { kind: "update" }));
    case "edit_notebook_file": {
      const newText = Array.isArray(input.newCode) ? input.newCode.join("\n") : filled(input.newCode);
      const replacements = newText ? [{ oldText: "", newText }] : undefined;
      return describeEdit(writeOf(input.filePath, cwd, { kind: "update", replacements }));
    }
    case "create_directory":
      return { toolKind: "other", target: filled(input.dirPath), files: [] };
    case "run_in_terminal": {
      const text = filled(input.command);
      const isPosix = !isWindowsPath(cwd ?? "");
      return { toolKind: "shell", target: text, files: [], scripts: text && isPosix ? [{ text }] : undefined };
    }
  }
  return describeMcpEdit(name, input, cwd) ?? describeOther(FILELESS.get(name), input, cwd);
}

/** A chat keeps one terminal, so its commands begin in the workspace's folder only until one of them leaves it. */
export function placeScripts({ meta, recorded }: Recorder): void {
  for (const { event } of recorded.values()) {
    if (event.kind !== "tool" || event.outcome === "rejected") continue;
    for (const script of event.scripts ?? []) {
      script.cwd ??= meta.cwd;
      if (/(?:^|[\s;&|])(?:cd|pushd)(?:[\s;]|$)/.test(script.text)) return;
    }
  }
}
