import type { FileChange } from "../../model/changes";
import type { Outcome, ToolCall } from "../../model/events";
import {
  type Described,
  describeEdit,
  describeOther,
  describeRead,
  describeShell,
  type Fileless,
  readOf,
  writeOf,
} from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { patchTouches, unifiedHunks } from "../calls/patch";
import { filled, type Json, object, scalar, string } from "../json";

const FILELESS = new Map<string, Fileless>([
  ["powershell", ["shell", "command"]],
  ["task", ["subagent", "description"]],
  ["web_fetch", ["other", "url"]],
  ["web_search", ["other", "query"]],
  ["report_intent", ["other", "intent"]],
  ["skill", ["other", "skill"]],
  ["ask_user", ["other", "question"]],
  ["sql", ["other", "description"]],
]);

function proposedChange(action: string, input: Json): FileChange {
  if (action === "create") return { kind: "create", after: string(input.file_text) };
  const oldText = action === "insert" ? "" : string(input.old_str);
  const newText = string(input.new_str ?? input.insert_text) ?? "";
  return { kind: "update", replacements: oldText === undefined ? undefined : [{ oldText, newText }] };
}

export function describeCall(name: string, given: unknown, cwd: string | undefined): Described {
  const input = object(given);
  const action = name === "str_replace_editor" ? (filled(input.command) ?? name) : name;
  switch (action) {
    case "view":
      return describeRead(readOf(input.path, cwd));
    case "glob":
    case "grep":
    case "rg":
      return { toolKind: "search", target: filled(input.pattern), files: readOf(input.path, cwd) };
    case "create":
    case "edit":
    case "insert":
    case "str_replace":
      return describeEdit(writeOf(input.path, cwd, proposedChange(action, input)));
    case "apply_patch":
      return describeEdit(patchTouches(string(given) ?? string(input.input ?? input.patch) ?? "", cwd));
    case "bash":
      return describeShell(filled(input.command), cwd, true);
  }
  return describeMcpEdit(name, input, cwd) ?? describeOther(FILELESS.get(name), input, cwd);
}

const EXIT_LINE = /<(?:shellId: .{1,80} completed|exited) with exit code (-?\d+)>\s*$/;
const STILL_RUNNING = /<command [^<>\n]{0,200}(?:still running|started in)[^<>]*>\s*$/;
const LAST_LINE_CHARACTERS = 600;

/** A command that failed is still a call that succeeded, so its exit code decides. */
export function shellOutcome(output: string | undefined, result: Json = {}): Outcome {
  const end = output?.slice(-LAST_LINE_CHARACTERS) ?? "";
  const code =
    object(result.shellExecution).exitCode ??
    object(object(result.toolTelemetry).metrics).exit_code ??
    EXIT_LINE.exec(end)?.[1];
  if (code === undefined) return STILL_RUNNING.test(end) ? "unknown" : "ok";
  return Number(scalar(code)) === 0 ? "ok" : "failed";
}

/** The names in its diffs have lost their leading slash. */
const diffName = (path: string) => path.replaceAll("\\", "/").replace(/^\/+/, "");

/** Gives each write the hunks, with line numbers, that the diff in the call's result has for its file. */
export function addDiff({ files }: ToolCall, diff: string): void {
  const sections = diff.split(/^diff --git .*/m).filter((section) => section.includes("\n@@ "));
  const byName = new Map<string, string>();
  for (const section of sections) {
    const [, from, to] = /^--- a\/(.*?)\r?\n\+\+\+ b\/(.*)/m.exec(section) ?? [];
    if (from && to) byName.set(diffName(to === "dev/null" ? from : to), section);
  }
  for (const { path, change } of files) {
    const section = files.length === 1 && sections.length === 1 ? sections[0] : byName.get(diffName(path));
    if (!section || !change || change.kind === "create") continue;
    const hunks = unifiedHunks(section);
    if (hunks.length > 0) change.hunks = hunks;
  }
}
