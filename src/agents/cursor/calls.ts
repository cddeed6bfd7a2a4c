// The transcripts and the database have different names for the same tools, and the names change between versions.
import type { FileChange } from "../../model/changes";
import type { FileTouch, ToolKind } from "../../model/events";
import {
  type Described,
  describeEdit,
  describeShell,
  guessedReads,
  readOf,
  replacementOf,
  workingFolder,
  writeOf,
} from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { patchTouches } from "../calls/patch";
import { filled, type Json, object, objects, string } from "../json";

const NAMES: [ToolKind, string][] = [
  ["read", "read readfile"],
  ["edit", "write strreplace searchreplace edit editfile multiedit multistrreplace editnotebook reapply"],
  ["edit", "delete deletefile applypatch"],
  ["search", "grep grepsearch rg ripgrep ripgreprawsearch glob globfilesearch filesearch ls listdir"],
  ["search", "codebasesearch semanticsearch semanticsearchfull"],
  ["shell", "shell runterminalcmd runterminalcommand"],
  ["subagent", "task subagent"],
];
const KINDS = new Map(NAMES.flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind])));

const PATH_FIELDS = [
  "relativeWorkspacePath",
  "targetFile",
  "target_file",
  "file_path",
  "path",
  "target_notebook",
  "targetDirectory",
  "target_directory",
];
const TOPIC_FIELDS = "pattern globPattern glob_pattern query searchTerm search_term url description".split(" ");

const firstOf = (fields: Json, names: string[]) => names.map((name) => filled(fields[name])).find(Boolean);

function proposedChange(tool: string, fields: Json): FileChange {
  if (tool.startsWith("delete")) return { kind: "delete" };
  if (tool === "write") return { kind: "overwrite", after: string(fields.contents ?? fields.content) };
  const replacements = [fields, ...objects(fields.edits)].flatMap((edit) =>
    replacementOf(edit.old_string ?? edit.oldString, edit.new_string ?? edit.newString, edit.replace_all),
  );
  return { kind: "update", replacements: replacements.length > 0 ? replacements : undefined };
}

function writesOf(tool: string, input: unknown, cwd: string | undefined): FileTouch[] {
  const fields = object(input);
  const patched = patchTouches(string(input) ?? string(fields.patch ?? fields.input) ?? "", cwd);
  return patched.length > 0 ? patched : writeOf(firstOf(fields, PATH_FIELDS), cwd, proposedChange(tool, fields));
}

/** What a call's name and input say. */
export function describeCall(name: string, input: unknown, cwd: string | undefined): Described {
  const tool = name.toLowerCase().replace(/_v\d+$|_/g, "");
  const toolKind = KINDS.get(tool) ?? "other";
  const fields = object(input);
  if (toolKind === "shell") {
    return describeShell(filled(fields.command), workingFolder(firstOf(fields, ["cwd", "working_directory"]), cwd));
  }
  if (toolKind === "edit") return describeEdit(writesOf(tool, input, cwd));
  const edit = describeMcpEdit(name, input, cwd);
  if (edit) return edit;
  const files = toolKind === "other" ? guessedReads(input, cwd) : readOf(firstOf(fields, PATH_FIELDS), cwd);
  return { toolKind, target: firstOf(fields, TOPIC_FIELDS) ?? files[0]?.path, files };
}
