import type { FileChange } from "../../model/changes";
import type { FileTouch, Image, Outcome, ToolCall, ToolKind } from "../../model/events";
import { joinPath, pathKey } from "../../model/paths";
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

function changeOf(name: string, state: Json): FileChange {
  const input = object(state.input);
  const metadata = object(state.metadata);
  if (name === "write") {
    const isNew = metadata.exists === false || string(state.output)?.startsWith("Created file successfully");
    return { kind: isNew ? "create" : "overwrite", after: string(input.content) };
  }
  const replacements = (name === "edit" ? [input] : objects(input.edits)).flatMap(
    ({ oldString, newString, replaceAll }) => replacementOf(oldString, newString, replaceAll),
  );
  // An edit of nothing writes the whole file, whether or not it was there.
  const [only] = replacements;
  if (replacements.length === 1 && only?.oldText === "") return { kind: "overwrite", after: only.newText };
  const result = object(metadata.filediff ?? objects(metadata.files)[0]);
  return withResult({ kind: "update", replacements }, result, metadata.diff);
}

function patched({ input, metadata, error }: Json, cwd: string | undefined): FileTouch[] {
  const keyOf = (path: unknown) => pathKey(joinPath(cwd, string(path) ?? ""));
  const results = new Map(
    objects(object(metadata).files).map((one) => [keyOf(one.movePath ?? one.filePath ?? one.file), one]),
  );
  const written = /\. Completed before failure: (.+)$/
    .exec(string(error) ?? "")?.[1]
    ?.split(", ")
    .map(keyOf);
  return patchTouches(string(object(input).patchText) ?? "", cwd).map((touch) => {
    if (written?.includes(pathKey(touch.path))) return { ...touch, outcome: "ok" };
    const result = results.get(pathKey(touch.path));
    return result && touch.change ? { ...touch, change: withResult(touch.change, result, undefined) } : touch;
  });
}

function describeCall(name: string, state: Json, cwd: string | undefined): Described & Pick<ToolCall, "spawned"> {
  const input = object(state.input);
  const metadata = object(state.metadata);
  switch (name) {
    case "edit":
    case "multiedit":
    case "write": {
      const path = metadata.filepath ?? object(metadata.filediff).file ?? input.filePath ?? input.path;
      return describeEdit(writeOf(path, cwd, changeOf(name, state)));
    }
    case "apply_patch":
    case "patch":
      return describeEdit(patched(state, cwd));
    case "bash":
    case "shell":
      return describeShell(filled(input.command), workingFolder(input.workdir, cwd));
    case "task":
    case "subagent":
      return {
        toolKind: "subagent",
        target: filled(input.description),
        files: [],
        spawned: filled(metadata.sessionId ?? metadata.sessionID),
      };
  }
  const edit = describeMcpEdit(name, input, cwd);
  if (edit) return edit;
  const toolKind = KINDS.get(name);
  const files = toolKind ? readOf(input.filePath ?? input.path, cwd) : guessedReads(input, cwd);
  const target = filled(input.pattern) ?? files[0]?.path ?? filled(input.url ?? input.query ?? input.name);
  return { toolKind: toolKind ?? "other", target, files };
}

const REFUSAL = /^(?:Error: )?The user (?:rejected permission|declined|dismissed|has specified a rule)/i;
/** Version 2's errors that say nothing of what the call had done by then. */
const CUT_SHORT = new Set<unknown>(["aborted", "tool.interrupted", "tool.result-missing"]);

function outcomeOfError({ error, errorType }: Json): Outcome {
  const text = string(error) ?? "";
  if (errorType === "permission.rejected" || REFUSAL.test(text)) return "rejected";
  return CUT_SHORT.has(errorType) || text.startsWith("Tool execution aborted") ? "unknown" : "failed";
}

function outcomeOf(name: string, state: Json): Outcome {
  if (state.status === "error") return outcomeOfError(state);
  if (state.status !== "completed") return "unknown";
  const { exit, status, error } = object(state.metadata);
  if (name === "bash" || name === "shell") {
    if (typeof exit === "number") return exit === 0 ? "ok" : "failed";
    // It was killed, or went on in the background. Only the oldest versions record neither field.
    return exit === null || status !== undefined ? "unknown" : "ok";
  }
  return name === "invalid" || (name === "execute" && error === true) ? "failed" : "ok";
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
    ...describeCall(name, state, cwd),
    input: state.input,
    output: string(state.output ?? state.error),
    images: imagesOf(state.attachments),
    outcome: outcomeOf(name, state),
    unanswered: isAnswered ? undefined : (filled(part.callID) ?? name),
    durationMs: start !== undefined && end !== undefined ? Math.max(0, end - start) : undefined,
  };
}
