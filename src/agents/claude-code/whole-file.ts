import type { ToolCall } from "../../model/events";
import { count, object } from "../json";

/** Read shows no more lines than this unasked, and cuts a line at as many characters. */
const MOST_SHOWN = 2000;
const NUMBERED = /^ *(\d+)[→\t]([^]*)/;
const CUT_SHORT = /truncated|too large|partial view|lines omitted|showing lines/i;

/** A final newline shows as one more, empty line. */
function numberedText(output: string, limit: number): string | undefined {
  const lines: string[] = [];
  const shown = output.split("\n");
  for (const line of shown) {
    const [, number, text = ""] = NUMBERED.exec(line) ?? [];
    if (Number(number) !== lines.length + 1) break;
    if (text.length >= MOST_SHOWN) return undefined;
    lines.push(text);
  }
  const rest = shown.slice(lines.length).join("\n").trim();
  const endsThere = rest === "" || (rest.startsWith("<system-reminder>") && !CUT_SHORT.test(rest));
  return lines.length > 0 && lines.length < limit && endsThere ? lines.join("\n") : undefined;
}

export const wholeFileIn = ({ name, input }: ToolCall, output: string): string | undefined =>
  name === "Read" ? numberedText(output, count(object(input).limit) ?? MOST_SHOWN) : undefined;
