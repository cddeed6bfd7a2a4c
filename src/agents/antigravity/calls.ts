import type { FileChange, Hunk } from "../../model/changes";
import type { Outcome, ToolCall } from "../../model/events";
import { baseName } from "../../model/paths";
import {
  type Described,
  describeEdit,
  describeOther,
  describeRead,
  describeShell,
  type Fileless,
  readOf,
  replacementOf,
  workingFolder,
  writeOf,
} from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { unifiedHunks } from "../calls/patch";
import { filled, type Json, object, objects, parseJson, string } from "../json";
import { textOf } from "./steps";

const FILELESS = new Map<string, Fileless>([
  ["grep_search", ["search", "Query"]],
  ["find_by_name", ["search", "Pattern"]],
  ["list_dir", ["search", "DirectoryPath"]],
  ["invoke_subagent", ["subagent", "Role", "toolSummary"]],
  ["search_web", ["other", "query"]],
  ["read_url_content", ["other", "Url"]],
]);

const NEVER_QUOTED = ["toolAction", "toolSummary", "TargetFile", "AbsolutePath", "Path", "Cwd", "DirectoryPath"];
const CUT = /^<truncated \d+ (?:bytes|lines)>/m;

/** In the short transcript each argument is JSON once more, and a long one is cut. What is cut is left out. */
export function argumentsOf(call: Json, isShort: boolean): Json {
  const args = object(call.args);
  const isEncoded =
    NEVER_QUOTED.some((field) => string(args[field])?.startsWith('"')) ||
    (isShort && Object.values(args).every((value) => parseJson(string(value)) !== undefined));
  if (!isEncoded) return args;
  const decoded = (text: string) => parseJson(text) ?? (CUT.test(text) ? undefined : text);
  return Object.fromEntries(
    Object.entries(args).map(([field, value]) => [field, typeof value === "string" ? decoded(value) : value]),
  );
}

/** The diff in an edit's result, if all of it is there. */
function hunksIn(output: string): Hunk[] {
  const diff = /^\[diff_block_start\]\r?\n([^]*)^\[diff_block_end\]/m.exec(output)?.[1];
  const hunks = diff === undefined || CUT.test(diff) ? [] : unifiedHunks(diff);
  // It shows what follows the file's last newline as one more line.
  const last = hunks.at(-1)?.lines;
  if (last?.at(-1) === " ") last.pop();
  // Later hunks give both sides the same number, even where lines were added above.
  return hunks.map((hunk, at) => (at === 0 ? hunk : { lines: hunk.lines }));
}

/** The diff outranks the input: the tool repairs an edit that nearly fits, and looks only between two lines. */
function editOf(chunks: Json[], output: string): FileChange {
  const hunks = hunksIn(output);
  if (hunks.length > 0) return { kind: "update", hunks };
  const replacements = chunks.flatMap((chunk) =>
    replacementOf(
      chunk.TargetContent ?? chunk.Target,
      chunk.ReplacementContent ?? chunk.Replacement,
      chunk.AllowMultiple,
    ),
  );
  return { kind: "update", replacements: replacements.length > 0 ? replacements : undefined };
}

export const fileIn = (args: Json): unknown => args.TargetFile ?? args.AbsolutePath ?? args.Path;

function describe(name: string, args: Json, output: string, cwd: string | undefined): Described {
  const file = fileIn(args);
  switch (name) {
    case "view_file":
    case "view_file_outline":
    case "read_file":
      return describeRead(readOf(file, cwd));
    case "write_to_file":
    case "write_file": {
      // The result says "Created" also of a file that was there.
      const kind = args.Overwrite === false ? "create" : "overwrite";
      return describeEdit(writeOf(file, cwd, { kind, after: string(args.CodeContent ?? args.Content) }));
    }
    case "replace_file_content":
    case "edit_file":
      return describeEdit(writeOf(file, cwd, editOf([args], output)));
    case "multi_replace_file_content":
      return describeEdit(writeOf(file, cwd, editOf(objects(args.ReplacementChunks), output)));
    case "run_command":
      return describeShell(filled(args.CommandLine), workingFolder(args.Cwd, cwd));
  }
  const other = describeMcpEdit(name, args, cwd) ?? describeOther(FILELESS.get(name), args, cwd);
  return { ...other, target: other.target ?? filled(args.toolSummary) };
}

const TIMES = /^Created At: .*\n?(?:Completed At: (.*)\n?)?/;
/** Only the first line counts: what follows is the output, which can say anything. */
const EXIT =
  /^\s*(?:(?:The c|C)ommand completed successfully|.{0,200}?(?:failed with exit code:|[cC]ommand exited with code) (-?\d+))/;
const REFUSAL = /^.{0,200}(?:user (?:denied|rejected|declined)|denied by)/i;
/** The heading of a command's output is indented, and so is the first line of the output. */
const OUTPUT_HEADING = /^\t+(?:Output|Stdout|Stderr):\n\t*/gm;

function outcomeOf(name: string, result: Json, output: string): Outcome {
  if (result.status === "ERROR" || result.type === "ERROR_MESSAGE" || output.startsWith("Encountered error in step")) {
    return REFUSAL.test(output) ? "rejected" : "failed";
  }
  if (result.status !== "DONE") return "unknown";
  if (name !== "run_command") return "ok";
  // A command that fails is "DONE" too.
  const [told, printedCode = "0"] = EXIT.exec(output) ?? [];
  if (typeof result.exit_code === "number") return result.exit_code === 0 ? "ok" : "failed";
  if (told === undefined) return "unknown";
  return printedCode === "0" ? "ok" : "failed";
}

const EDITED_FILE = /^The following changes were made by the \w+ tool to: (.+?)\.(?: If relevant|$)/m;

/** A result that is found by its place may be another call's, if a line is lost. */
function mayAnswer({ toolKind, target = "" }: Described, result: Json): boolean {
  if (result.type === "GENERIC" || result.type === "ERROR_MESSAGE") return true;
  if ((toolKind === "edit") !== (result.type === "CODE_ACTION")) return toolKind === "other";
  const edited = toolKind === "edit" ? EDITED_FILE.exec(textOf(result))?.[1] : undefined;
  return edited === undefined || baseName(edited) === baseName(target);
}

type Read = Omit<ToolCall, "id"> & { endedAt?: string };

export function readCall(name: string, args: Json, result: Json | undefined, cwd: string | undefined): Read {
  const asked = { kind: "tool", name, input: args, ...describe(name, args, "", cwd) } as const;
  if (!result || !mayAnswer(asked, result)) return { ...asked, outcome: "unknown" };
  const [times = "", endedAt] = TIMES.exec(textOf(result)) ?? [];
  const text = textOf(result).slice(times.length).trimStart();
  const output = name === "run_command" ? text.replace(OUTPUT_HEADING, "") : text;
  const spawned = asked.toolKind === "subagent" ? /"conversationId":\s*"([^"]+)"/.exec(output)?.[1] : undefined;
  const outcome = outcomeOf(name, result, output);
  return { ...asked, ...describe(name, args, output, cwd), output, outcome, spawned, endedAt };
}

const WHOLE_FILE = /^(1:[^]*)\nThe above content shows the entire, complete file contents/m;

/** Each line has its number before it. The last is what follows the file's last newline. */
export function wholeFileIn({ name }: ToolCall, output: string): string | undefined {
  const lines = name === "view_file" ? WHOLE_FILE.exec(output)?.[1]?.split("\n") : undefined;
  if (!lines?.every((line, at) => line.startsWith(`${String(at + 1)}:`))) return undefined;
  return lines.map((line) => line.replace(/^\d+: ?/, "")).join("\n");
}
