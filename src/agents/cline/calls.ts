// The tools of both generations. A task that is carried over into a session brings the older ones along.
import type { FileChange, Replacement } from "../../model/changes";
import type { ToolKind } from "../../model/events";
import { isWindowsPath } from "../../model/paths";
import { type Described, describeEdit, describeOther, readOf, shellCommand, writeOf } from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { patchTouches, unifiedHunks } from "../calls/patch";
import { count, filled, isObject, type Json, object, string } from "../json";

/** Tools that read no file, with their kind and the field that says what they act on. */
const FILELESS = new Map<string, [ToolKind, string]>([
  ["search_codebase", ["search", "queries"]],
  ["search_files", ["search", "regex"]],
  ["list_files", ["search", "path"]],
  ["list_code_definition_names", ["search", "path"]],
  ["spawn_agent", ["subagent", "task"]],
  ["team_run_task", ["subagent", "task"]],
  ["use_subagents", ["subagent", "prompts"]],
  ["fetch_web_content", ["other", "requests"]],
  ["web_fetch", ["other", "path"]],
  ["web_search", ["other", "path"]],
  ["browser_action", ["other", "url"]],
  ["skills", ["other", "skill"]],
  ["use_skill", ["other", "path"]],
  ["use_mcp_tool", ["other", "toolName"]],
  ["ask_question", ["other", "question"]],
]);

/** The tools take one item or a list, bare or under one of several names. */
const itemsOf = (input: unknown, ...names: string[]): unknown[] =>
  [names.map((name) => object(input)[name]).find((value) => value !== undefined) ?? input].flat();

export const SEARCH_MARK = /^(?:-{3,}|<{3,}) SEARCH>?\s*$/m;

/** Cline takes any row of three or more signs for the divider. */
export function searchBlocks(diff: string, divider = /^={3,}\s*$/): Replacement[] {
  const blocks: Replacement[] = [];
  let side: "oldText" | "newText" | undefined;
  for (const line of diff.split(/(?<=\n)/)) {
    const block = blocks.at(-1);
    if (SEARCH_MARK.test(line)) {
      blocks.push({ oldText: "", newText: "" });
      side = "oldText";
    } else if (side === "oldText" && divider.test(line)) side = "newText";
    else if (/^(?:\+{3,}|>{3,}) REPLACE>?\s*$/.test(line)) side = undefined;
    else if (block && side) block[side] += line;
  }
  return blocks;
}

function editorChange(input: Json): FileChange {
  const oldText = string(input.old_text);
  const newText = string(input.new_text);
  const line = count(input.insert_line);
  if (newText === undefined) return { kind: "update" };
  if (line !== undefined) {
    // The tool inserts each piece between line ends as a line, an empty last one too.
    const lines = newText.split(/\r?\n/).map((text) => `+${text}`);
    return { kind: "update", hunks: [{ oldStart: line, newStart: line, lines }] };
  }
  return oldText ? { kind: "update", replacements: [{ oldText, newText }] } : { kind: "create", after: newText };
}

function classicChange(input: Json): FileChange {
  const after = string(input.content);
  const diff = string(input.diff) ?? "";
  if (input.tool === "fileDeleted") return { kind: "delete" };
  if (input.tool === "newFileCreated" && after !== undefined) return { kind: "create", after };
  if (after !== undefined) return { kind: "overwrite", after };
  const replacements = searchBlocks(diff);
  const [first] = replacements;
  if (!first) return { kind: "update", hunks: unifiedHunks(diff) };
  // To search for nothing is to write the whole file.
  if (replacements.length > 1 || first.oldText !== "") return { kind: "update", replacements };
  return { kind: input.tool === "newFileCreated" ? "create" : "overwrite", after: first.newText };
}

const editOf = (input: Json, change: FileChange, cwd: string | undefined) =>
  describeEdit(writeOf(input.path ?? input.absolutePath, cwd, change));

/** A command is a script, or a program with its arguments. */
function scriptOf(command: unknown): string | undefined {
  if (!isObject(command)) return filled(command);
  const program = filled(command.command ?? command.cmd);
  if (!program || !Array.isArray(command.args)) return program;
  return shellCommand([program, ...command.args.flatMap((word) => string(word) ?? [])]);
}

function describeCommands(input: unknown, cwd: string | undefined): Described {
  const texts = itemsOf(input, "commands").flatMap((command) => scriptOf(command) ?? []);
  // On Windows the shell is most likely PowerShell.
  const scripts = isWindowsPath(cwd ?? "") ? undefined : texts.map((text) => ({ text, cwd }));
  return { toolKind: "shell", target: filled(texts.join("\n")), files: [], scripts };
}

export function describeCall(name: string, input: unknown, cwd: string | undefined): Described {
  const fields = object(input);
  switch (name) {
    case "read_file":
    case "read_files": {
      const files = itemsOf(input, "files", "file_paths", "paths").flatMap((file) =>
        readOf(isObject(file) ? (file.path ?? file.file_path ?? file.filePath) : file, cwd),
      );
      return { toolKind: "read", target: filled(files.map(({ path }) => path).join(", ")), files };
    }
    case "editor":
      return editOf(fields, editorChange(fields), cwd);
    case "write_to_file":
    case "replace_in_file":
    case "new_rule":
    case "delete_file":
      return editOf(fields, classicChange(fields), cwd);
    case "apply_patch":
      return describeEdit(patchTouches(string(fields.input ?? input) ?? "", cwd));
    case "run_commands":
    case "execute_command":
      return describeCommands(input, cwd);
  }
  const edit = describeMcpEdit(name, input, cwd);
  if (edit) return edit;
  const known = FILELESS.get(name);
  if (known) {
    const targets = itemsOf(input, known[1]).flatMap((item) => filled(object(item).url ?? item) ?? []);
    return { toolKind: known[0], target: filled(targets.join(", ")), files: [] };
  }
  return describeOther(undefined, fields, cwd);
}
