import type { FileChange, Hunk, Replacement } from "../../model/changes";
import type { Outcome, ToolCall } from "../../model/events";
import {
  type Described,
  describeEdit,
  describeOther,
  describeRead,
  describeShell,
  type Fileless,
  readOf,
  replacementOf,
  writeOf,
} from "../calls/described";
import { unifiedHunks } from "../calls/patch";
import { count, filled, type Json, object, objects, parseJson, string } from "../json";
import { contentOf } from "./content";

const FILELESS = new Map<string, Fileless>([
  ["grep", ["search", "pattern"]],
  ["find", ["search", "pattern"]],
  ["ls", ["search", "path"]],
  ["subagent", ["subagent", "task", "agent"]],
  ["codemode", ["other"]],
  ["tool_search", ["other", "query"]],
  ["question", ["other", "question"]],
]);

const HOME = /^(?:\/(?:home|Users)\/[^/]+|\/root|[a-z]:[\\/]Users[\\/][^\\/]+)(?=[\\/]|$)/i;
/** The user said no to an extension that asks, or sent a message before the call's turn came. */
const REFUSED = /^(?:(?:Blocked|Denied|Rejected) by (?:the )?user|Skipped due to queued user message)/i;
/** Pi also says this if the file had just been written. */
const ABORTED = /^Operation aborted$|(?:^|\n)Command aborted$/;

/** Pi expands "~", and does not record the home folder. Where the session's folder does not show it, "~" stays. */
function located(input: Json, cwd: string | undefined): [path: string | undefined, folder: string | undefined] {
  const path = filled(input.path ?? input.file_path);
  if (!path || !/^~[\\/]/.test(path)) return [path, cwd];
  const home = HOME.exec(cwd ?? "")?.[0];
  return home ? [path.slice(2), home] : [path, undefined];
}

/** Pi takes a list, one edit, or either as JSON text. Older versions have one pair beside the path. */
function replacementsIn(input: Json): Replacement[] {
  const edits = typeof input.edits === "string" ? parseJson(input.edits) : input.edits;
  return objects([edits, input].flat()).flatMap(({ oldText, newText }) => replacementOf(oldText, newText));
}

export function describeCall(name: string, input: Json, cwd: string | undefined): Described {
  const [path, folder] = located(input, cwd);
  switch (name) {
    case "read":
      return describeRead(readOf(path, folder));
    case "edit":
      return describeEdit(writeOf(path, folder, { kind: "update", replacements: replacementsIn(input) }));
    case "write":
      return describeEdit(writeOf(path, folder, { kind: "overwrite", after: string(input.content) }));
    // It is Bash on Windows too.
    case "bash":
    case "powershell":
      return describeShell(filled(input.command), cwd, name === "bash");
    default:
      return describeOther(FILELESS.get(name), input, cwd);
  }
}

/** The diff that Pi shows: each line has a mark and a number, and "..." is a gap. Some versions' numbers are wrong. */
function shownHunks(diff: string): Hunk[] {
  const hunks: Hunk[] = [{ lines: [] }];
  for (const line of diff.split(/\r?\n/)) {
    const [, mark, text = ""] = /^([ +-]) *\d+(?: (.*))?$/s.exec(line) ?? [];
    if (mark) hunks.at(-1)?.lines.push(mark + text);
    else if (line.trim() === "...") hunks.push({ lines: [] });
    else if (line) return [];
  }
  return hunks.filter(({ lines }) => lines.some((line) => !line.startsWith(" ")));
}

function addDiff(change: FileChange, { patch, diff }: Json): void {
  const hunks = typeof patch === "string" ? unifiedHunks(patch) : shownHunks(string(diff) ?? "");
  if (hunks.length === 0) return;
  change.hunks = hunks;
  // Pi looks for every old text in the file as it was. Made one after another, an edit could hit an earlier one's text.
  const { replacements = [] } = change;
  const hitsEarlier = ({ oldText }: Replacement, at: number) =>
    replacements.slice(0, at).some(({ newText }) => newText.includes(oldText));
  if (replacements.some(hitsEarlier)) change.replacements = undefined;
}

function outcomeOf({ isError }: Json, output: string): Outcome {
  if (isError === false) return "ok";
  if (isError !== true || ABORTED.test(output)) return "unknown";
  return REFUSED.test(output) ? "rejected" : "failed";
}

export function addResult(call: ToolCall, result: Json): void {
  const { text, images } = contentOf(result.content);
  call.output = text;
  call.images = images;
  call.outcome = outcomeOf(result, text);
  call.durationMs = count(result.durationMs) ?? call.durationMs;
  const change = call.files[0]?.change;
  if (change?.kind === "update" && call.outcome === "ok") addDiff(change, object(result.details));
}
