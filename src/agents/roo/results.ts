// Few results are flagged as errors, so the outcome is taken from their words: prose, XML or JSON, by the version.
import type { FileTouch, Outcome, ToolCall } from "../../model/events";
import { joinPath, pathKey } from "../../model/paths";
import { statedOutcome } from "../cline/results";
import type { Asked } from "./asked";

const REJECTED =
  /^(?:\{\s*"status":\s*"denied"|Changes were rejected|Changes to .* were not approved|Delete operation was rejected|Skipping MCP tool)/;
const FAILED = /^(?:\{\s*"status":\s*"error"|Error\b|Access to .* is blocked|Missing value for required parameter)/;
const EDIT_FAILED = /<error_details>|^(?:Unable to apply diff|File does not exist|No match(?:es)? found|Failed to )/;
const WRITTEN =
  /<file_write_result>|"operation":\s*"(?:created|modified)"|^The user made the following updates|^(?!<error).*\bsuccessfully\b/i;
const PARTLY_WRITTEN = /^(?:But u|U)nable to apply all diff parts/m;
const WRITE_RESULT =
  /<file_write_result>\s*<path>(.*)<\/path>\s*<operation>(\w+)|\{\s*"path":\s*"(.*?)",\s*"operation":\s*"(\w+)"/g;
const REFUSED_WRITE = /^Changes to (.*) were not approved/gm;
const UNREAD = /<file><path>(.*?)<\/path>\s*<(error|status>Denied)|^File: (.*)\n(Error|Status: Denied)/gm;

function commandOutcome(text: string): Outcome {
  const head = text.split(/^Output\b/m, 1)[0] ?? "";
  const code = /\bExit code: (-?\d+)/.exec(head)?.[1];
  if (code !== undefined) return code === "0" ? "ok" : "failed";
  return /terminated (?:by signal|after)|^Working directory .* does not exist|^Command failed/.test(head)
    ? "failed"
    : "unknown";
}

/** The files that a pattern finds, each with the word that it finds about it. */
function wordsOn(pattern: RegExp, text: string, cwd: string | undefined): (touch: FileTouch) => string | undefined {
  const found = [...text.matchAll(pattern)].map(([, path, word, otherPath, otherWord]): [string, string] => [
    pathKey(joinPath(cwd, path ?? otherPath?.replaceAll("\\\\", "\\") ?? "")),
    word ?? otherWord ?? "",
  ]);
  const words = new Map(found);
  return ({ path }) => words.get(pathKey(path));
}

/** The call is as good as its worst file. */
function settleFiles(call: ToolCall, outcomeOf: (touch: FileTouch) => Outcome): void {
  const outcomes = call.files.map(outcomeOf);
  call.outcome = (["failed", "rejected", "ok"] as const).find((one) => outcomes.includes(one)) ?? "unknown";
  for (const [index, touch] of call.files.entries())
    if (outcomes[index] !== call.outcome) touch.outcome = outcomes[index];
}

function settleWrites(call: ToolCall, text: string, cwd: string | undefined): void {
  const operationOn = wordsOn(WRITE_RESULT, text, cwd);
  const refusalOf = wordsOn(REFUSED_WRITE, text, cwd);
  settleFiles(call, (touch) => {
    if (call.files.length === 1 || operationOn(touch)) return "ok";
    if (refusalOf(touch) !== undefined) return "rejected";
    // Of a patch, only the first file's result is kept.
    if (call.name === "apply_patch") return touch === call.files[0] ? "ok" : "unknown";
    return EDIT_FAILED.test(text) ? "failed" : "unknown";
  });
  for (const touch of call.files) {
    if (touch.change?.kind === "overwrite" && operationOn(touch) === "created") touch.change.kind = "create";
    // The result does not say which of the blocks were applied.
    if (touch.change && PARTLY_WRITTEN.test(text)) touch.change.replacements = undefined;
  }
}

function settleReads(call: ToolCall, text: string, cwd: string | undefined): void {
  const troubleWith = wordsOn(UNREAD, text, cwd);
  settleFiles(call, (touch) => {
    const trouble = troubleWith(touch);
    if (trouble === undefined) return "ok";
    return trouble.endsWith("Denied") ? "rejected" : "failed";
  });
}

/** What a result says of the whole call, whatever the tool. */
function troubleIn(text: string, isError = false): Outcome | undefined {
  if (REJECTED.test(text)) return "rejected";
  return statedOutcome(text) ?? (isError || FAILED.test(text) ? "failed" : undefined);
}

export function addResult(call: ToolCall, result: NonNullable<Asked["result"]>, cwd: string | undefined): void {
  const { text, isError, images } = result;
  call.output = text;
  call.images = images;
  const isEdit = call.toolKind === "edit";
  const isForMany = isEdit && call.files.length > 1 && WRITTEN.test(text);
  const stated = isForMany ? undefined : troubleIn(text, isError);
  if (stated) call.outcome = stated;
  else if (call.toolKind === "shell") call.outcome = commandOutcome(text);
  else if (call.toolKind === "read") settleReads(call, text, cwd);
  else if (!isEdit) call.outcome = "ok";
  else if (WRITTEN.test(text)) settleWrites(call, text, cwd);
  else call.outcome = EDIT_FAILED.test(text) ? "failed" : "unknown";
  if (call.toolKind === "subagent") call.spawned = /^Subtask (\S+) completed/.exec(text)?.[1];
}
