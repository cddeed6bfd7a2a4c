// The numbers before the lines of a file that a call read.
import type { ToolCall } from "./events";

type Read = Pick<ToolCall, "output" | "lineNumberMark">;

export function withoutLineNumbers({ output = "", lineNumberMark }: Read): string {
  return lineNumberMark ? output.replace(new RegExp(`^ *\\d+[${lineNumberMark}]`, "gm"), "") : output;
}

/** Undefined unless the output opens with a numbered line. */
export function firstLineNumber({ output = "", lineNumberMark }: Read): number | undefined {
  const [, digits, mark] = /^\s*(\d+)(.)/.exec(output.slice(0, 40)) ?? [];
  return (mark === lineNumberMark && Number(digits)) || undefined;
}
