// A call is recorded twice: as a part of the response, with its outcome, and in a round, with its input and output.
import { groupBy } from "../../model/collections";
import type { Outcome, ToolCall } from "../../model/events";
import { inputOf } from "../copilot-cli/tool-events";
import { pathOfUri } from "../editors";
import { count, filled, type Json, list, object, objects, scalar, string } from "../json";
import { describeCall, modelCallId, nameOfTool } from "./tools";

/** The two records of one call. Either may be missing. */
export interface Views {
  part?: Json;
  asked?: Json;
}

const nameOfPart = (part: Json) => nameOfTool(filled(part.toolId) ?? "unknown");

/** Pairs them by id, else by tool and order. What is left is paired if its tool may go by two names. */
export function pairCalls(parts: readonly Json[], asked: readonly Json[]): Map<Json, Json> {
  const pairs = new Map<Json, Json>();
  const isUnknown = (name: string) => describeCall(name, {}, undefined).toolKind === "other";
  const keys: ((id: string, name: string) => unknown)[] = [
    (id) => modelCallId(id) || undefined,
    (_, name) => name,
    (_, name) => isUnknown(name) || undefined,
  ];
  for (const keyOf of keys) {
    const taken = new Set(pairs.values());
    const free = asked.filter((call) => !taken.has(call)).reverse();
    const waiting = groupBy(free, ({ id, name }) => keyOf(string(id) ?? "", string(name) ?? ""));
    waiting.delete(undefined);
    // The rounds hold only the main conversation's calls.
    for (const part of parts.filter((one) => !pairs.has(one) && !one.subAgentInvocationId)) {
      const call = waiting.get(keyOf(string(part.toolCallId) ?? "", nameOfPart(part)))?.pop();
      if (call) pairs.set(part, call);
    }
  }
  return pairs;
}

/** A result is a list of texts, or of trees whose leaves are texts. */
function outputOf(result: unknown): string | undefined {
  const texts: string[] = [];
  const waiting = list(object(result).content).toReversed();
  while (waiting.length > 0) {
    const item = waiting.pop();
    const { text, value, node, children, lineBreakBefore } = object(item);
    const leaf = string(item) ?? string(text);
    if (leaf && lineBreakBefore === true && texts.at(-1)?.endsWith("\n") === false) texts.push("\n");
    if (leaf) texts.push(leaf);
    for (const child of list(children).toReversed()) waiting.push(child);
    if (value ?? node) waiting.push(value ?? node);
  }
  return result === undefined ? undefined : texts.join("");
}

/** What a part says of the input, for a call that is in no round. */
function shownInput(part: Json): Json {
  const { uris } = object(part.pastTenseMessage ?? part.invocationMessage);
  const { description, prompt, rawInput } = object(part.toolSpecificData);
  const filePath = pathOfUri(Object.values(object(uris))[0]);
  return { filePath, description, prompt, ...object(rawInput ?? inputOf(object(part.resultDetails).input)) };
}

const DENIED = 0;
const SKIPPED = 5;
const FAILED = /^\s*(?:ERROR(?::| while calling tool)|Invalid input)/;
export const EDIT_FAILED = /^\s*(?:String replacement failed|Applying patch failed|Failed to |File already exists)/m;
const EXITED = /Command exited with code (\d+)\s*$/;

function outcomeOf(call: ToolCall, part: Json | undefined, side: ToolCall | undefined): Outcome {
  const { isConfirmed, resultDetails, toolSpecificData } = part ?? {};
  const { type } = object(isConfirmed);
  if (isConfirmed === false || type === DENIED || type === SKIPPED) return "rejected";
  const { output, toolKind } = call;
  const code = object(object(toolSpecificData).terminalCommandState).exitCode ?? EXITED.exec(output ?? "")?.[1];
  if (toolKind === "shell" && code !== undefined) return Number(scalar(code)) === 0 ? "ok" : "failed";
  if (object(resultDetails).isError === true || side?.outcome === "failed" || FAILED.test(output ?? ""))
    return "failed";
  if (toolKind === "shell" && object(call.input).isBackground === true) return "unknown";
  // `isComplete` says nothing: a call that failed or was stopped is complete too.
  if (output === undefined) return resultDetails && toolKind !== "edit" && toolKind !== "shell" ? "ok" : "unknown";
  return toolKind === "edit" && EDIT_FAILED.test(output) ? "failed" : "ok";
}

function addTerminal(call: ToolCall, terminal: Json): void {
  const shell = filled(terminal.language);
  const text = call.target;
  call.durationMs = count(object(terminal.terminalCommandState).duration) ?? call.durationMs;
  if (shell && /^(?:pwsh|powershell|cmd|bat)/i.test(shell)) call.scripts = undefined;
  else if (text && (shell ?? call.scripts)) call.scripts = [{ text, cwd: pathOfUri(terminal.cwd) }];
}

export interface CallContext {
  at: Pick<ToolCall, "id" | "timestamp" | "subagent" | "model">;
  cwd: string | undefined;
  results: Json;
  /** The side log's record of it. */
  side: ToolCall | undefined;
}

export function callOf({ part, asked }: Views, { at, cwd, results, side }: CallContext): ToolCall {
  const name = filled(asked?.name) ?? nameOfPart(part ?? {});
  const input = inputOf(asked?.arguments) ?? side?.input ?? shownInput(part ?? {});
  const details = object(part?.toolSpecificData);
  // What ran, which the person or the tool may have changed.
  const { userEdited, toolEdited, original } = object(details.commandLine);
  const command = filled(userEdited ?? toolEdited ?? original ?? details.command);
  const described = describeCall(name, command ? { command } : input, cwd);
  const shownOutput = objects(object(part?.resultDetails).output).flatMap(({ value, isText }) =>
    isText === true ? (string(value) ?? []) : [],
  );
  const output =
    outputOf(asked && results[string(asked.id) ?? ""]) ??
    string(object(details.terminalCommandOutput).text ?? details.result) ??
    filled(shownOutput.join("\n"));
  const durationMs = side?.durationMs;
  const call: ToolCall = { kind: "tool", ...at, name, input, output, durationMs, outcome: "unknown", ...described };
  call.outcome = outcomeOf(call, part, side);
  if (call.toolKind === "shell") addTerminal(call, details);
  if (call.toolKind === "subagent") call.spawned = filled(part?.toolCallId);
  return call;
}
