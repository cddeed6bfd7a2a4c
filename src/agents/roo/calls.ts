// What each tool sets out to do. Those that Roo Code has kept from Cline are described there.
import { type FileChange, marked, type Replacement } from "../../model/changes";
import type { FileTouch } from "../../model/events";
import {
  type Described,
  describeEdit,
  describeOther,
  describeShell,
  type Fileless,
  replacementOf,
  workingFolder,
  writeOf,
} from "../calls/described";
import { patchTouches, unifiedHunks } from "../calls/patch";
import { describeCall as describeClineCall, searchBlocks } from "../cline/calls";
import { tagged } from "../cline/task-answers";
import { filled, type Json, objects, parseJson, scalar, string } from "../json";

const FILELESS = new Map<string, Fileless>([
  ["codebase_search", ["search", "query"]],
  ["new_task", ["subagent", "message"]],
  ["use_mcp_tool", ["other", "tool_name"]],
  ["switch_mode", ["other", "mode_slug"]],
  ["skill", ["other", "skill"]],
  ["generate_image", ["other", "path"]],
]);

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", quot: '"', apos: "'", "#39": "'", amp: "&" };

/** The tools undo HTML's escapes in what any model but Claude writes. */
function asTaken(value: unknown, model: string | undefined): string | undefined {
  if (!model || model.includes("claude")) return string(value);
  return string(value)?.replace(/&(lt|gt|quot|apos|#39|amp);/g, (all, name: string) => ENTITIES[name] ?? all);
}

const BLOCK_HEAD = /^(?::(?:start|end)_line:\s*\d+\s*\n)*(?:-{7}\s*\n)?/;
const ESCAPED_MARK = /^\\(?=<{7}|={7}|>{7}|-{7}|:(?:start|end)_line:)/gm;
const LINE_NUMBER = /^ *\d+ +\|(?!\|) ?/gm;

function blockOf({ oldText, newText }: Replacement): Replacement {
  const sides = [oldText.replace(BLOCK_HEAD, ""), newText].map((text) => text.replace(ESCAPED_MARK, ""));
  // A model may copy the numbers that a read showed.
  const isNumbered = sides.every((text) => (text.match(LINE_NUMBER) ?? []).length === marked("", text).length);
  const [before = "", after = ""] = isNumbered ? sides.map((text) => text.replace(LINE_NUMBER, "")) : sides;
  return { oldText: before, newText: after };
}

function diffChange(diff = ""): FileChange {
  const replacements = searchBlocks(diff, /^={7}\s*$/).map(blockOf);
  return replacements.length > 0 ? { kind: "update", replacements } : { kind: "update", hunks: unifiedHunks(diff) };
}

/** A call for several files lists them in `files`, or as XML in `args`. */
function filesIn(input: Json): Json[] {
  const written = (string(input.args) ?? "").split(/<file>(?=\s*<path>)/).slice(1);
  const listed = written.map((xml) => ({
    path: /<path>([^<]*)<\/path>/.exec(xml)?.[1]?.trim(),
    // Between the blocks of one file there are only tags, which are no part of any block.
    diff: tagged(xml, "diff")?.replace(
      /<content>\s*(?:<!\[CDATA\[)?(?=\s*<{7} )|(?<=>{7} REPLACE)\s*(?:\]\]>)?\s*<\/content>/g,
      "\n",
    ),
  }));
  const all = [...objects(parseJson(string(input.files)) ?? input.files), ...listed];
  return all.length > 0 ? all : [input];
}

/** Two tools took a list of operations, at first as JSON text. */
function operationsIn(input: Json): Json[] {
  const operations = objects(parseJson(string(input.operations)) ?? input.operations);
  return operations.length > 0 ? operations : [input];
}

function insertion(input: Json): FileChange {
  const hunks = operationsIn(input).map(({ line, start_line, content }) => ({
    // Line 0 stands for the end.
    newStart: Number(scalar(line ?? start_line)) || undefined,
    lines: marked("+", string(content) ?? ""),
  }));
  return { kind: "update", hunks };
}

function replacing(input: Json): FileChange {
  const { old_string: oldText, new_string: newText } = input;
  if (oldText === "") return { kind: "create", after: string(newText) };
  if (oldText !== undefined) {
    const all = input.replace_all === true || Number(scalar(input.expected_replacements)) > 1;
    return { kind: "update", replacements: replacementOf(oldText, newText, all) };
  }
  const operations = operationsIn(input);
  // What a pattern matched is not in the input. Nor is the edit that another model made from a sketch.
  const isLiteral = operations.every(
    ({ use_regex, ignore_case }) => ![use_regex, ignore_case].some((flag) => flag === true || flag === "true"),
  );
  const replacements = operations.flatMap(({ search, replace }) => replacementOf(search, replace, true));
  return isLiteral && replacements.length > 0 ? { kind: "update", replacements } : { kind: "update" };
}

/** A code fence around a whole file is not written. */
const unfenced = (text: string | undefined) => text?.replace(/^```.*\n([^]*\n)```\n?$/, "$1");

function writesOf(
  name: string,
  input: Json,
  cwd: string | undefined,
  model: string | undefined,
): FileTouch[] | undefined {
  const write = (change: FileChange) => writeOf(input.path ?? input.file_path ?? input.target_file, cwd, change);
  switch (name) {
    case "write_to_file":
    case "write_file":
    case "new_rule":
      return write({ kind: "overwrite", after: unfenced(asTaken(input.content, model)) });
    case "append_to_file":
      return write({ kind: "append", after: string(input.content) });
    case "apply_diff":
      return filesIn(input).flatMap(({ path, diff }) => writeOf(path, cwd, diffChange(asTaken(diff, model))));
    case "insert_content":
      return write(insertion(input));
    case "edit":
    case "edit_file":
    case "fast_edit_file":
    case "search_replace":
    case "search_and_replace":
      return write(replacing(input));
    case "delete_file":
      return write({ kind: "delete" });
    case "apply_patch":
      return patchTouches(string(input.patch) ?? "", cwd);
  }
  return undefined;
}

export function describeCall(name: string, input: Json, cwd: string | undefined, model: string | undefined): Described {
  const writes = writesOf(name, input, cwd, model);
  if (writes) return describeEdit(writes);
  if (name === "read_file") return describeClineCall(name, { files: filesIn(input) }, cwd);
  if (name === "execute_command")
    return describeShell(filled(asTaken(input.command, model)), workingFolder(input.cwd, cwd));
  return FILELESS.has(name) ? describeOther(FILELESS.get(name), input, cwd) : describeClineCall(name, input, cwd);
}
