import type { FileChange } from "../../model/changes";
import type { FileTouch, Outcome, ToolCall } from "../../model/events";
import { isAbsolutePath } from "../../model/paths";
import {
  type Described,
  describeEdit,
  describeOther,
  describeRead,
  describeShell,
  type Fileless,
  readOf,
  workingFolder,
  writeOf,
} from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { unifiedHunks } from "../calls/patch";
import { count, filled, isObject, type Json, list, object, string } from "../json";
import { isFileName } from "../shell/effect";
import { imagesOf, partsOf, textsOf } from "./parts";

const FILELESS = new Map<string, Fileless>([
  ["glob", ["search", "pattern"]],
  ["grep_search", ["search", "pattern"]],
  ["search_file_content", ["search", "pattern"]],
  ["list_directory", ["search", "dir_path", "path"]],
  ["invoke_agent", ["subagent", "agent_name"]],
  ["delegate_to_agent", ["subagent", "agent_name"]],
  ["codebase_investigator", ["subagent", "objective"]],
  ["web_fetch", ["other", "url", "prompt"]],
  ["google_web_search", ["other", "query"]],
  ["activate_skill", ["other", "name"]],
  ["save_memory", ["other", "fact"]],
]);

function proposedChange(name: string, args: Json, output: string): FileChange {
  if (name === "write_file") {
    return { kind: output.startsWith("Successfully created") ? "create" : "overwrite", after: string(args.content) };
  }
  const oldText = string(args.old_string);
  const newText = string(args.new_string);
  if (oldText === undefined || newText === undefined) return { kind: "update" };
  // An edit of nothing is how a new file is made.
  if (oldText === "") return { kind: "create", after: newText };
  const all = args.allow_multiple === true || (count(args.expected_replacements) ?? 1) > 1;
  return { kind: "update", replacements: [{ oldText, newText, all }] };
}

/** What was shown outranks the input: the tool may repair an edit, and the person may change it. */
function shownChange(proposed: FileChange, shown: Json): FileChange {
  const before = string(shown.originalContent);
  const after = string(shown.newContent);
  const hunks = unifiedHunks(string(shown.fileDiff) ?? "");
  if (after === undefined && hunks.length === 0) return proposed;
  const isNew = shown.isNewFile === true || shown.originalContent === null || (proposed.kind === "create" && !before);
  if (isNew) return { kind: "create", after: after ?? proposed.after };
  if (before === undefined || after === undefined) {
    return { ...proposed, kind: "update", before, after: after ?? proposed.after, hunks };
  }
  const replacements = proposed.replacements?.filter(
    ({ oldText, newText, all }) => before[all ? "replaceAll" : "replace"](oldText, () => newText) === after,
  );
  return { kind: "update", before, after, hunks, replacements: replacements?.length ? replacements : undefined };
}

function filesWritten(name: string, call: Json, output: string, root: string | undefined): FileTouch[] {
  const args = object(call.args);
  const shown = object(call.resultDisplay);
  const given = filled(shown.filePath) ?? filled(args.file_path);
  return writeOf(given, root, shownChange(proposedChange(name, args, output), shown));
}

/** The input has patterns; the output has a heading for each file that they matched. */
function filesRead(patterns: string[], output: string, root: string | undefined): FileTouch[] {
  const headings = [...output.matchAll(/^--- (.+) ---$/gm)].map(([, name = ""]) => name);
  if (output.startsWith("No files")) return [];
  // The files' own text can look like a heading. The tool spells all of its own in one way.
  const isOwn = isAbsolutePath(headings[0] ?? "") ? isAbsolutePath : isFileName;
  const named = headings.filter((name) => isOwn(name) || patterns.includes(name));
  const literal = patterns.filter((pattern) => /^[^*?[{]*\.\w+$/.test(pattern));
  return [...new Set(named.length > 0 ? named : literal)].flatMap((name) => readOf(name, root));
}

function describeCommand(args: Json, root: string | undefined): Described {
  const described = describeShell(filled(args.command), workingFolder(args.dir_path ?? args.directory, root));
  // In the background, its result tells only that it began.
  return args.is_background === true ? { ...described, scripts: undefined } : described;
}

export function describeCall(name: string, call: Json, output: string, root: string | undefined): Described {
  const args = object(call.args);
  if (name === "replace" || name === "write_file") return describeEdit(filesWritten(name, call, output, root));
  if (name === "run_shell_command") return describeCommand(args, root);
  if (name === "read_file") return describeRead(readOf(args.file_path ?? args.absolute_path, root));
  if (name === "read_many_files") {
    const patterns = [...list(args.paths), ...list(args.include)].flatMap((pattern) => filled(pattern) ?? []);
    return { toolKind: "read", target: filled(patterns.join(", ")), files: filesRead(patterns, output, root) };
  }
  const other = describeMcpEdit(name, args, root) ?? describeOther(FILELESS.get(name), args, root);
  return !FILELESS.has(name) && filled(call.agentId) ? { ...other, toolKind: "subagent" } : other;
}

const REPORT_LINE = /^(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): |<\/untrusted_context>$)/;

/** A command that fails is still a "success". Only the lines that the tool puts after its output tell. */
function commandOutcome(output: string): Outcome {
  if (/^(?:<untrusted_context>\n)?Command was (?:automatically )?cancelled/.test(output)) return "unknown";
  const lines = output.slice(-1000).trimEnd().split("\n");
  const report = lines.slice(lines.findLastIndex((line) => !REPORT_LINE.test(line)) + 1);
  return report.some((line) => /^(?:Exit Code|Signal): (?!0$|\(none\))/.test(line)) ? "failed" : "ok";
}

export function outcomeOf(name: string, status: unknown, output: string): Outcome {
  if (status === "success") return name === "run_shell_command" ? commandOutcome(output) : "ok";
  if (status === "cancelled") return /User (?:denied|did not allow)/.test(output) ? "rejected" : "unknown";
  if (status === "error") return /^Tool execution .*denied by policy/.test(output) ? "rejected" : "failed";
  return "unknown";
}

/** A result can also hold the responses to the calls that ran beside it. */
export function resultOf(call: Json): Pick<ToolCall, "output" | "images"> {
  const parts = partsOf(call.result);
  const responses = parts.map(({ functionResponse }) => functionResponse).filter(isObject);
  const own = responses.find(({ id }) => id === call.id || (responses.length === 1 && !(id && call.id)));
  const response = object(own?.response);
  const loose = responses.length > 1 ? [] : parts;
  const texts = [string(response.error) ?? string(response.output) ?? [], textsOf(loose)].flat();
  return {
    output: texts.length > 0 ? texts.join("\n") : filled(call.resultDisplay),
    images: imagesOf([...partsOf(own?.parts), ...loose]),
  };
}

export const isFinished = ({ status }: Json): boolean =>
  status === "success" || status === "error" || status === "cancelled";

/** All that a call's own object says. */
export function readCall(call: Json, root: string | undefined): Omit<ToolCall, "id"> {
  const name = filled(call.name) ?? "unknown";
  const result = resultOf(call);
  const output = result.output ?? "";
  return {
    kind: "tool",
    name,
    input: call.args,
    ...describeCall(name, call, output, root),
    ...result,
    outcome: outcomeOf(name, call.status, output),
    spawned: filled(call.agentId),
  };
}
