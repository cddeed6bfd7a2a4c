import { stripVTControlCharacters } from "node:util";
import type { SessionEvent, ToolCall, Usage } from "../../model/events";
import type { Failure } from "../../model/facts";
import { oneLine } from "../../model/text";
import { commandName } from "../shell/command-name";
import { callFor } from "../shell/own-result";
import { COMMAND_CAUSES, TOOL_CAUSES } from "./failure-causes";

const LOOKED_AT = 20_000;
const LONGEST_LINE = 400;
const EXAMPLE_LENGTH = 120;
const EXIT_CODE = /^exit code:? \d+$/i;

/** An error is at the start or the end of a long output. */
function linesOf(output: string): string[] {
  const ends = output.length > 2 * LOOKED_AT ? `${output.slice(0, LOOKED_AT)}\n${output.slice(-LOOKED_AT)}` : output;
  return stripVTControlCharacters(ends)
    .replace(/<\/?tool_use_error>/g, "")
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, LONGEST_LINE))
    .filter((line) => line && !EXIT_CODE.test(line));
}

function causeOf({ toolKind, output = "" }: ToolCall): [cause: string, line: string | undefined] {
  const lines = linesOf(output);
  for (const [cause, wording] of toolKind === "shell" ? COMMAND_CAUSES : TOOL_CAUSES) {
    const line = lines.find((one) => wording.test(one));
    if (line) return [cause, line];
  }
  if (lines.length === 0) return ["Failed with no message", undefined];
  return ["Other error", lines.find((line) => /\b(?:error|fatal|failed)\b/i.test(line)) ?? lines[0]];
}

/** What failed and why, for a call that ran and failed. */
export function failureOf(event: SessionEvent | Usage): Failure | undefined {
  if (event.kind !== "tool" || event.outcome !== "failed" || event.isCancelled) return undefined;
  const culprit = event.scripts?.find(({ result }) => result?.outcome === "failed") ?? event.scripts?.at(-1);
  const script = event.toolKind === "shell" ? (culprit?.text ?? event.target) : undefined;
  const [cause, line] = causeOf(culprit ? callFor(culprit, event) : event);
  return [(script && commandName(script)) || event.name, cause, oneLine(line ?? "", EXAMPLE_LENGTH)];
}
