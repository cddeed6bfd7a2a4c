// The editing tools of well-known MCP servers. The user names the server and each agent joins that name to the tool's in
// its own way, so a tool is known by the end of its name and by its fields.
import { type FileChange, marked } from "../../model/changes";
import type { FileTouch } from "../../model/events";
import { joinPath } from "../../model/paths";
import { count, filled, type Json, object, objects, parseJson, string } from "../json";
import { type Described, describeEdit, describeRead, readOf, replacementOf, writeOf } from "./described";
import { moveTouches } from "./patch";

interface EditingTool {
  name: string;
  /** The first names the file. A call with any other field, such as a host or a bucket, is another tool's. */
  fields: string[];
  change: (input: Json) => FileChange;
}

const tool = (name: string, fields: string, change: EditingTool["change"]) => ({
  name,
  fields: fields.split(" "),
  change,
});

const whole = (text: unknown): FileChange => ({ kind: "overwrite", after: string(text) });
const unknownUpdate = (): FileChange => ({ kind: "update" });
const replacing = (oldText: unknown, newText: unknown, all?: unknown): FileChange => ({
  kind: "update",
  replacements: replacementOf(oldText, newText, all),
});
/** Whole lines, at a place that the call does not spell out. */
const inserting = (text: unknown): FileChange => ({
  kind: "update",
  hunks: [{ lines: marked("+", string(text) ?? "") }],
});

const TOOLS: EditingTool[] = [
  // The reference filesystem server, and Desktop Commander
  tool("write_file", "path content mode", ({ content, mode }) =>
    mode === "append" ? { kind: "append", after: string(content) } : whole(content),
  ),
  tool("edit_file", "path edits dryRun", ({ edits }) => ({
    kind: "update",
    replacements: objects(edits).flatMap(({ oldText, newText }) => replacementOf(oldText, newText)),
  })),
  tool("move_file", "source destination", () => ({ kind: "move" })),
  tool("edit_block", "file_path old_string new_string expected_replacements", (input) =>
    replacing(input.old_string, input.new_string, (count(input.expected_replacements) ?? 1) > 1),
  ),
  // Morph, whose edit is a sketch that a model applies
  tool("edit_file", "path code_edit instruction dryRun", unknownUpdate),
  // Serena
  tool("create_text_file", "relative_path content", ({ content }) => whole(content)),
  tool("replace_content", "relative_path needle repl mode allow_multiple_occurrences", (input) =>
    input.mode === "literal" ? replacing(input.needle, input.repl, input.allow_multiple_occurrences) : unknownUpdate(),
  ),
  tool("replace_regex", "relative_path regex repl allow_multiple_occurrences", unknownUpdate),
  tool("replace_symbol_body", "relative_path name_path body", unknownUpdate),
  tool("insert_after_symbol", "relative_path name_path body", ({ body }) => inserting(body)),
  tool("insert_before_symbol", "relative_path name_path body", ({ body }) => inserting(body)),
  tool("insert_at_line", "relative_path line content", ({ content }) => inserting(content)),
  tool("replace_lines", "relative_path start_line end_line content", unknownUpdate),
  tool("delete_lines", "relative_path start_line end_line", unknownUpdate),
  // JetBrains IDEs
  tool("create_new_file", "pathInProject text overwrite projectPath", ({ text }) => whole(text)),
  tool("replace_text_in_file", "pathInProject oldText newText replaceAll caseSensitive projectPath", (input) =>
    input.caseSensitive === false
      ? unknownUpdate()
      : replacing(input.oldText, input.newText, input.replaceAll !== false),
  ),
  // An editor that hosts an agent through the Agent Client Protocol
  tool("acp__Write", "file_path content", ({ content }) => whole(content)),
  tool("acp__Edit", "file_path old_string new_string replace_all", (input) =>
    replacing(input.old_string, input.new_string, input.replace_all),
  ),
];

const TOOL_NAME = new RegExp(`(?:^|[-_./:])(${TOOLS.map(({ name }) => name).join("|")})$`);
/** Cline and Cursor call every server's tools through one of their own. */
const CALLS_ANOTHER = /^(?:use_mcp_tool|call_?mcp_?tool)$/i;

function touchesOf({ fields: [field = ""], change }: EditingTool, input: Json, cwd: string | undefined): FileTouch[] {
  const folder = filled(input.projectPath) ?? cwd;
  const made = change(input);
  if (made.kind !== "move") return writeOf(input[field], folder, made);
  const from = filled(input.source);
  const to = filled(input.destination);
  return from && to ? moveTouches(joinPath(folder, from), joinPath(folder, to)) : [];
}

/** Nothing for any other tool. A dry run only reads. */
export function describeMcpEdit(name: string, given: unknown, cwd: string | undefined): Described | undefined {
  const input = object(given);
  if (CALLS_ANOTHER.test(name)) {
    const inner = input.arguments ?? input.args;
    const innerName = filled(input.toolName ?? input.tool_name) ?? "";
    if (!TOOL_NAME.test(innerName)) return undefined;
    return describeMcpEdit(innerName, typeof inner === "string" ? parseJson(inner) : inner, cwd);
  }
  const [, ending] = TOOL_NAME.exec(name) ?? [];
  if (ending === undefined) return undefined;
  const known = TOOLS.find(
    (each) => each.name === ending && Object.keys(input).every((key) => each.fields.includes(key)),
  );
  const files = known ? touchesOf(known, input, cwd) : [];
  const [first] = files;
  if (!first) return undefined;
  return input.dryRun === true ? describeRead(readOf(first.path, cwd)) : describeEdit(files);
}
