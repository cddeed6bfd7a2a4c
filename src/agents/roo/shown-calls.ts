// A row shows a call as it was put to the person: with its time and often a diff, but never its result.
import type { Hunk } from "../../model/changes";
import { unifiedHunks } from "../calls/patch";
import { fieldsOf, kindOf } from "../cline/task-rows";
import { filled, isoTime, type Json, objects, string } from "../json";
import type { Asked } from "./asked";

/** The model's names for the tools, where they are not the rows' names in another spelling. */
const NAMES = new Map([
  ["appliedDiff", "apply_diff"],
  ["editedExistingFile", "write_to_file"],
  ["newFileCreated", "write_to_file"],
  ["listFilesTopLevel", "list_files"],
  ["listFilesRecursive", "list_files"],
  ["finishTask", "attempt_completion"],
]);
const CALLS = new Set(["tool", "command", "use_mcp_server", "browser_action_launch"]);

export const showsCall = (row: Json): boolean => row.type === "ask" && CALLS.has(kindOf(row));

export interface Shown extends Asked {
  /** What the edit would do to its one file, as the tool worked it out. */
  hunks?: Hunk[];
  before?: string;
}

const isUnified = (text = "") => /^(?:(?:Index: |={9}|--- |\+\+\+ ).*\n)*@@ -\d/.test(text);

function shownTool(fields: Json): Shown {
  const tool = filled(fields.tool) ?? "unknown";
  const name = NAMES.get(tool) ?? tool.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  const diff = [string(fields.content), string(fields.diff)].find(isUnified);
  const files = objects(fields.batchFiles ?? fields.batchDiffs).map(({ path, diffs }) => ({
    path,
    diff: objects(diffs)
      .map(({ content }) => string(content))
      .join("\n"),
  }));
  const { originalContent, content, ...rest } = fields;
  // Only a new file's row has the file's text as its content.
  const input = { ...rest, files, content: tool === "newFileCreated" && !diff ? content : undefined };
  return { name, input, hunks: diff ? unifiedHunks(diff) : undefined, before: string(originalContent) };
}

export function shownIn(row: Json): Shown {
  const timestamp = isoTime(row.ts);
  const kind = kindOf(row);
  if (kind === "command") return { name: "execute_command", input: { command: row.text }, timestamp };
  if (kind === "browser_action_launch") return { name: "browser_action", input: { url: row.text }, timestamp };
  const fields = fieldsOf(row);
  if (kind === "tool") return { ...shownTool(fields), timestamp };
  return { name: filled(fields.type) ?? "use_mcp_tool", input: { ...fields, tool_name: fields.toolName }, timestamp };
}
