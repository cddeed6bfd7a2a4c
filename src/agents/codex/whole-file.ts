import type { ToolCall } from "../../model/events";
import { CUT_MARK } from "../calls/whole-file";

const PRINTS_FILE = /^(?:cat|sed -n ['"]?1,(\d+)p['"]?) (?:'[^']+'|[\w./][\w./-]*)$/;

/** Unlike other agents, Codex records a command's output untrimmed. */
export function wholeFileIn({ scripts = [] }: ToolCall, output: string): string | undefined {
  const [command, most = Infinity] = (scripts.length === 1 && PRINTS_FILE.exec(scripts[0]?.text ?? "")) || [];
  const hasHeader = /^(?:Chunk ID|Exit code|Wall time|Script completed|Total output lines|\{"exit_code)\b/.test(output);
  return command && !hasHeader && !CUT_MARK.test(output) && output.split("\n").length <= Number(most)
    ? output
    : undefined;
}
