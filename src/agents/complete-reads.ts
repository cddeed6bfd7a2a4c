// Which calls showed a file from its first byte to its last.
import type { ToolCall } from "../model/events";
import { count, object, string } from "./json";

/** Claude Code shows no more lines than this unasked, and cuts a line at as many characters. */
const CLAUDE_LIMIT = 2000;
const NUMBERED = /^ *(\d+)[→\t]([^]*)/;
const CUT_SHORT = /truncated|too large|partial view|lines omitted|showing lines/i;
/** How tools mark a cut in text that has no line numbers. Source code may well have the bare word. */
const CUT_MARK =
  /^(?:IMPORTANT|Warning): .*truncated|(?:\[|…|\.\.\.|<)[^\n]{0,40}(?:truncated|omitted)|^(?:File|Output) too large/im;

/** A final newline shows as one more, empty line. */
function numberedText(output: string, limit: number): string | undefined {
  const lines: string[] = [];
  const shown = output.split("\n");
  for (const line of shown) {
    const [, number, text = ""] = NUMBERED.exec(line) ?? [];
    if (Number(number) !== lines.length + 1) break;
    if (text.length >= CLAUDE_LIMIT) return undefined;
    lines.push(text);
  }
  const rest = shown.slice(lines.length).join("\n").trim();
  const endsThere = rest === "" || (rest.startsWith("<system-reminder>") && !CUT_SHORT.test(rest));
  return lines.length > 0 && lines.length < limit && endsThere ? lines.join("\n") : undefined;
}

const PRINTS_FILE = /^(?:cat|sed -n ['"]?1,(\d+)p['"]?) (?:'[^']+'|[\w./][\w./-]*)$/;

/** Only Codex records a command's output untrimmed. */
function printedText({ scripts = [] }: ToolCall, output: string): string | undefined {
  const [command, most = Infinity] = (scripts.length === 1 && PRINTS_FILE.exec(scripts[0]?.text ?? "")) || [];
  const hasHeader = /^(?:Chunk ID|Exit code|Wall time|Script completed|Total output lines|\{"exit_code)\b/.test(output);
  return command && !hasHeader && output.split("\n").length <= Number(most) ? output : undefined;
}

/** The whole text of the one file that a call read, if it showed all of it. */
export function completeRead(agent: string, call: ToolCall): string | undefined {
  const { name, output, outcome, files } = call;
  if (outcome !== "ok" || !output || call.images || files.length !== 1) return undefined;
  const input = object(call.input);
  if (agent === "claude-code")
    return name === "Read" ? numberedText(output, count(input.limit) ?? CLAUDE_LIMIT) : undefined;
  if (CUT_MARK.test(output)) return undefined;
  if (agent === "codex") return printedText(call, output);
  // Any argument beside the path may ask for a part. Copilot CLI once numbered the lines, and lost the last newline.
  const asksForAll = Object.keys(input).length === 1 && string(Object.values(input)[0]) !== undefined;
  const isPlain = agent === "gemini-cli" ? name === "read_file" : agent === "copilot-cli" && name === "view";
  return isPlain && asksForAll && !/^ *1\. |^Binary content|^Cannot display/.test(output) ? output : undefined;
}

/** These record a CRLF file's text with bare newlines. */
export const dropsCarriageReturns = (agent: string): boolean => agent === "claude-code" || agent === "gemini-cli";
