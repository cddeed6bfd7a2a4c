import type { FileChange } from "../../model/changes";
import type { FileTouch, Image, Outcome, ToolCall, ToolKind } from "../../model/events";
import { pathKey } from "../../model/paths";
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
import { ifAny, imageAtUrl } from "../calls/images";
import { describeMcpEdit } from "../calls/mcp-edits";
import { patchTouches, unifiedHunks } from "../calls/patch";
import { count, filled, type Json, object, objects, string } from "../json";

const KINDS = new Map<string, ToolKind>([
  ["read", "read"],
  ["glob", "search"],
  ["grep", "search"],
  ["list", "search"],
]);

/** The images among `file` parts, which hold an attachment as a data URL. */
export const imagesOf = (parts: unknown): Image[] | undefined =>
  ifAny(objects(parts).flatMap(({ url }) => imageAtUrl(url)));

/** What a result says of one file. */
function withResult(change: FileChange, result: Json, diff: unknown): FileChange {
  if (change.kind === "create") return change;
  const hunks = unifiedHunks(string(diff ?? result.patch ?? result.diff) ?? "");
  return {
    ...change,
    before: string(result.before),
    after: change.kind === "delete" ? undefined : (string(result.after) ?? change.after),
    hunks: hunks.length > 0 ? hunks : change.hunks,
  };
}

function changeOf(name: string, input: Json, metadata: Json): FileChange {
  if (name === "write")
    return { kind: metadata.exists === false ? "create" : "overwrite", after: string(input.content) };
  const replacements = (name === "edit" ? [input] : objects(input.edits)).flatMap(
    ({ oldString, newString, replaceAll }) => replacementOf(oldString, newString, replaceAll),
  );
  // An edit of nothing writes the whole file, whether or not it was there.
  const [only] = replacements;
  if (replacements.length === 1 && only?.oldText === "") return { kind: "overwrite", after: only.newText };
  return withResult({ kind: "update", replacements }, object(metadata.filediff), metadata.diff);
}

function patched(input: Json, metadata: Json, cwd: string | undefined): FileTouch[] {
  const results = new Map(
    objects(metadata.files).map((one) => [pathKey(string(one.movePath ?? one.filePath) ?? ""), one]),
  );
  return patchTouches(string(input.patchText) ?? "", cwd).map((touch) => {
    const result = results.get(pathKey(touch.path));
    return result && touch.change ? { ...touch, change: withResult(touch.change, result, undefined) } : touch;
  });
}

function describeCall(
  name: string,
  input: Json,
  metadata: Json,
  cwd: string | undefined,
): Described & Pick<ToolCall, "spawned"> {
  switch (name) {
    case "edit":
    case "multiedit":
    case "write": {
      const path = metadata.filepath ?? object(metadata.filediff).file ?? input.filePath ?? input.path;
      return describeEdit(writeOf(path, cwd, changeOf(name, input, metadata)));
    }
    case "apply_patch":
    case "patch":
      return describeEdit(patched(input, metadata, cwd));
    case "bash":
      return describeShell(filled(input.command), workingFolder(input.workdir, cwd));
    case "task":
      return {
        toolKind: "subagent",
        target: filled(input.description),
        files: [],
        spawned: filled(metadata.sessionId),
      };
  }
  const edit = describeMcpEdit(name, input, cwd);
  if (edit) return edit;
  const toolKind = KINDS.get(name);
  const files = toolKind ? readOf(input.filePath ?? input.path, cwd) : guessedReads(input, cwd);
  const target = filled(input.pattern) ?? files[0]?.path ?? filled(input.url ?? input.query ?? input.name);
  return { toolKind: toolKind ?? "other", target, files };
}

const REFUSAL = /^(?:Error: )?The user (?:rejected permission|dismissed|has specified a rule)/i;

function outcomeOf(name: string, { status, error, metadata }: Json): Outcome {
  if (status === "error") {
    const text = string(error) ?? "";
    return REFUSAL.test(text) ? "rejected" : text.startsWith("Tool execution aborted") ? "unknown" : "failed";
  }
  const { exit } = object(metadata);
  // A command that was killed has no exit code.
  if (status !== "completed" || exit === null) return "unknown";
  return name === "invalid" || (name === "bash" && typeof exit === "number" && exit !== 0) ? "failed" : "ok";
}

/** A `tool` part is a call together with its result. */
export function callOf(part: Json, cwd: string | undefined): Omit<ToolCall, "id"> {
  const name = filled(part.tool) ?? "unknown";
  const state = object(part.state);
  const start = count(object(state.time).start);
  const end = count(object(state.time).end);
  const isAnswered = state.status === "completed" || state.status === "error";
  return {
    kind: "tool",
    name,
    ...describeCall(name, object(state.input), object(state.metadata), cwd),
    input: state.input,
    output: string(state.output ?? state.error),
    images: imagesOf(state.attachments),
    outcome: outcomeOf(name, state),
    unanswered: isAnswered ? undefined : (filled(part.callID) ?? name),
    durationMs: start !== undefined && end !== undefined ? Math.max(0, end - start) : undefined,
  };
}
