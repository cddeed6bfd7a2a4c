// Which calls showed a file from its first byte to its last.

import type { ToolCall } from "../../model/events";
import type { Agent } from "../agent";
import { object, string } from "../json";

/** How tools mark a cut in text that has no line numbers. Source code may well have the bare word. */
export const CUT_MARK =
  /^(?:IMPORTANT|Warning): .*truncated|(?:\[|…|\.\.\.|<)[^\n]{0,40}(?:truncated|omitted)|^(?:File|Output) too large/im;

/** For a tool that gives a file's text as it is. Any argument beside the path may ask for a part. */
export function plainRead({ input }: ToolCall, output: string): string | undefined {
  const [path, ...others] = Object.values(object(input));
  const isWhole = string(path) !== undefined && others.length === 0 && !CUT_MARK.test(output);
  return isWhole && !/^Binary content|^Cannot display/.test(output) ? output : undefined;
}

export function wholeFileRead(agent: Agent | undefined, call: ToolCall): string | undefined {
  const { output, outcome, files, images } = call;
  return outcome === "ok" && output && !images && files.length === 1 ? agent?.wholeFileIn?.(call, output) : undefined;
}
