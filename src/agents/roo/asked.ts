// The calls in one of the model's messages, with their results. They are blocks, or in older tasks XML in its text.
import type { Image } from "../../model/events";
import { blocksOf, imagesOf } from "../cline/results";
import { answersIn, tagged, textsOf } from "../cline/task-answers";
import { filled, isoTime, type Json, object } from "../json";

export interface Asked {
  name: string;
  input: Json;
  timestamp?: string;
  result?: { text: string; isError?: boolean; images?: Image[] };
}

/** The parameters of each tool that can be called in XML. */
const PARAMETERS: Record<string, string> = {
  read_file: "path args start_line end_line",
  write_to_file: "path content",
  append_to_file: "path content",
  new_rule: "path content",
  apply_diff: "path diff args",
  insert_content: "path line content operations",
  search_and_replace: "path search replace use_regex ignore_case start_line end_line operations",
  edit_file: "target_file instructions code_edit",
  fast_edit_file: "target_file instructions code_edit",
  delete_file: "path",
  execute_command: "command cwd",
  search_files: "path regex file_pattern",
  list_files: "path recursive",
  list_code_definition_names: "path",
  codebase_search: "query path",
  browser_action: "action url coordinate text",
  use_mcp_tool: "server_name tool_name arguments",
  access_mcp_resource: "server_name uri",
  new_task: "mode message todos",
  switch_mode: "mode_slug reason",
  fetch_instructions: "task",
  update_todo_list: "todos",
  run_slash_command: "command args",
  generate_image: "prompt path image",
  attempt_completion: "result",
  ask_followup_question: "question",
};
const OPENING_TAG = new RegExp(`<(${Object.keys(PARAMETERS).join("|")})>\\s*(?=<)`);

/** A file's text may have any tag in it, so such a parameter runs to its last closing tag and is taken out first. */
const LONG = ["args", "content", "diff", "code_edit"];

function parametersIn(xml: string, names: readonly string[]): Json {
  const input: Json = {};
  let rest = xml;
  for (const name of [...LONG.filter((long) => names.includes(long)), ...names.filter((one) => !LONG.includes(one))]) {
    const value = tagged(rest, name);
    if (value === undefined) continue;
    input[name] = name === "content" ? value : value.trim();
    rest = rest.slice(0, rest.indexOf(`<${name}>`)) + rest.slice(rest.lastIndexOf(`</${name}>`) + name.length + 3);
  }
  return input;
}

/** Only the first call in a text is run. */
function writtenCall(text: string): Asked | undefined {
  const said = text.replace(/^\s*<think(?:ing)?>[^]*?<\/think(?:ing)?>/, "");
  const name = OPENING_TAG.exec(said)?.[1] ?? "";
  const index = said.search(OPENING_TAG);
  const end = said.indexOf(`</${name}>`, index);
  if (!name || end < 0) return undefined;
  return { name, input: parametersIn(said.slice(index, end), PARAMETERS[name]?.split(" ") ?? []) };
}

/** What the person wrote on approving a call comes before its result. */
const APPROVAL = /^(?:\{"status":"approved".*\s*|The user approved this operation[^]*?<\/feedback>\s*)/;

export function askedIn(history: readonly Json[], index: number): Asked[] {
  const { content, ts } = history[index] ?? {};
  const timestamp = isoTime(ts);
  const replies: Json[] = [];
  for (let at = index + 1; at < history.length; at++) {
    const { role, isSummary, content: blocks } = history[at] ?? {};
    if (role === "assistant" && isSummary !== true) break;
    if (role === "user") replies.push(...blocksOf(blocks));
  }
  const native = blocksOf(content).flatMap(({ type, id, name, input }): Asked[] => {
    if (type !== "tool_use") return [];
    const block = replies.find((reply) => reply.type === "tool_result" && reply.tool_use_id === id);
    const result = block && {
      text: textsOf(block.content).join("\n").replace(APPROVAL, ""),
      isError: block.is_error === true,
      images: imagesOf(blocksOf(block.content)),
    };
    return [{ name: filled(name) ?? "unknown", input: object(input), timestamp, result }];
  });
  const written = native.length === 0 && writtenCall(textsOf(content).join("\n"));
  if (!written) return native;
  const texts = answersIn(textsOf(replies))
    .filter(({ name }) => name === undefined || name === written.name)
    .map(({ text }) => text.replace(APPROVAL, ""));
  return [{ ...written, timestamp, result: texts.length > 0 ? { text: texts.join("\n\n").trim() } : undefined }];
}
