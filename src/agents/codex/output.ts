// A call's output has no error flag: how it went is in the text, in one of four layouts.
import type { Image, Outcome, ToolCall } from "../../model/events";
import { CUT_MARK } from "../calls/whole-file";
import { count, isObject, type Json, object, parseJson, string } from "../json";
import { contentOf } from "./messages";

export interface Result {
  text: string;
  images: Image[];
  outcome: Outcome;
  durationMs?: number;
  /** The command or script goes on after the call has returned. */
  isRunning?: boolean;
  /** The id under which the command goes on. */
  processId?: string;
  /** It is what a command printed, and not the tool's own words. */
  isOfCommand?: boolean;
}

const HEADER =
  /^(?:(?:Exit code|Wall time|Chunk ID|Process|Original token count|Total output lines|Script)\b.*\r?\n)+Output:(?:\r?\n|$)/;
const REJECTED = /^.{0,300}rejected by (?:the )?user|^patch rejected|^user (?:cancelled|rejected) MCP/i;
const ABORTED = /^(?:Wall time.*\n)?aborted(?: by user\b|$)/;
const FAILED =
  /^(?:(?:apply_patch verification|exec_command|write_stdin|collab \w+|tool call) (?:failed|error)|failed (?:to parse function arguments|in sandbox)|execution error|unsupported (?:custom tool )?call|approval policy is|unable to (?:locate|process) image|\w+ is unavailable in \w+ mode|command timed out|invalid patch|err: )/i;

const outcomeOfExit = (code: number): Outcome => (code === 0 ? "ok" : "failed");
const milliseconds = (seconds: number | undefined) => (seconds === undefined ? undefined : Math.round(seconds * 1000));
const jsonIn = (text: string) => object(text.startsWith("{") ? parseJson(text) : undefined);

function outcomeOfText(text: string): Outcome | undefined {
  if (REJECTED.test(text)) return "rejected";
  if (ABORTED.test(text)) return "unknown";
  return FAILED.test(text) ? "failed" : undefined;
}

/** A script completes even if a command in it fails; that shows only if it printed the command's result. */
function ofScript(header: string, printed: string[]): Pick<Result, "text" | "outcome" | "isRunning"> {
  const commands = printed.map(jsonIn).map((result) => (result.wall_time_seconds === undefined ? {} : result));
  const text = printed.map((part, i) => string(commands[i]?.output) ?? part).join("\n");
  if (header.startsWith("Script failed")) {
    const error = printed.at(-1)?.split("Script error:\n").at(-1) ?? "";
    return { text, outcome: outcomeOfText(error) ?? "failed" };
  }
  const isRunning =
    header.startsWith("Script running") || commands.some(({ session_id: id }) => count(id) !== undefined);
  if (commands.some(({ exit_code: code }) => typeof code === "number" && code !== 0))
    return { text, outcome: "failed" };
  return { text, isRunning, outcome: header.startsWith("Script completed") && !isRunning ? "ok" : "unknown" };
}

export function resultOf(output: unknown): Result {
  const { texts, images } = contentOf(isObject(output) ? output.content : output);
  const [first = "", ...others] = texts;
  const { output: wrapped, metadata } = jsonIn(first);
  if (typeof wrapped === "string" && isObject(metadata)) {
    const { exit_code: code, duration_seconds: seconds } = metadata;
    const outcome = typeof code === "number" ? outcomeOfExit(code) : outcomeOfText(wrapped);
    const isRejected = outcome !== "ok" && (REJECTED.test(wrapped) || wrapped === "aborted");
    return {
      text: wrapped,
      images,
      outcome: isRejected ? "rejected" : (outcome ?? "unknown"),
      durationMs: milliseconds(count(seconds)),
    };
  }
  const header = HEADER.exec(first)?.[0];
  if (!header) {
    const outcome = outcomeOfText(first) ?? (object(output).success === false ? "failed" : "ok");
    return { text: texts.join("\n"), images, outcome };
  }
  const printed = [first.slice(header.length), ...others].filter(Boolean);
  const durationMs = milliseconds(count(Number(/^Wall time:? ([\d.]+)/m.exec(header)?.[1])));
  if (header.startsWith("Script")) return { ...ofScript(header, printed), images, durationMs };
  const text = printed.join("\n");
  const ran = { text, images, durationMs, isOfCommand: true };
  const processId = /session ID (\d+)/.exec(header)?.[1];
  if (header.includes("Process running")) return { ...ran, outcome: "unknown", isRunning: true, processId };
  const code = Number(/^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1] ?? 0);
  return { ...ran, outcome: code !== 0 && REJECTED.test(text) ? "rejected" : outcomeOfExit(code) };
}

/** The outcome that an item or an end event records. */
export function outcomeOfItem({ status, success, exit_code: code, error, result }: Json): Outcome {
  if (status === "declined") return "rejected";
  const { Ok: returned = result, Err: thrown = error } = object(result);
  if (status === "failed" || success === false || thrown || object(returned).isError === true) return "failed";
  if (typeof code === "number") return outcomeOfExit(code);
  return status === "completed" || success === true || isObject(returned) ? "ok" : "unknown";
}

const PRINTS_FILE = /^(?:cat|sed -n ['"]?1,(\d+)p['"]?) (?:'[^']+'|[\w./][\w./-]*)$/;

/** Unlike other agents, Codex records a command's output untrimmed. */
export function wholeFileIn({ scripts = [] }: ToolCall, output: string): string | undefined {
  const [command, most = Infinity] = (scripts.length === 1 && PRINTS_FILE.exec(scripts[0]?.text ?? "")) || [];
  const hasHeader = /^(?:Chunk ID|Exit code|Wall time|Script completed|Total output lines|\{"exit_code)\b/.test(output);
  return command && !hasHeader && !CUT_MARK.test(output) && output.split("\n").length <= Number(most)
    ? output
    : undefined;
}
