import { splitLines } from "../../model/changes";
import type { Json } from "../json";

/** A value that runs over several lines has no certain end, so only those that name a file or a search are taken. */
const PARAMETER =
  /^ {2}(path|file_path|target_file|target_directory|working_directory|pattern|glob_pattern|query): (.+)/;

interface Block extends Json {
  text?: string;
  input?: Json;
}

function blockOpenedBy(line: string): Block | undefined {
  const [, marker, rest = ""] = /^\[(Thinking|Tool call|Tool result)\] ?(.*)/.exec(line) ?? [];
  if (marker === "Thinking") return { type: "thinking", text: rest };
  if (marker === "Tool call") return { type: "tool_use", name: rest.trim(), input: {} };
  return marker ? { type: "text" } : undefined;
}

/** The older `.txt` transcript, as the records of the newer one. */
export function plainRecords(text: string): Json[] {
  const records: { role: string; message: { content: Block[] } }[] = [];
  for (const line of splitLines(text)) {
    const role = /^(user|assistant|A):\s*$/.exec(line)?.[1];
    const record = records.at(-1);
    const block = record?.message.content.at(-1);
    const opened = record?.role === "assistant" ? blockOpenedBy(line) : undefined;
    const [, name, value] = PARAMETER.exec(line) ?? [];
    if (role)
      records.push({ role: role === "user" ? role : "assistant", message: { content: [{ type: "text", text: "" }] } });
    else if (opened) record?.message.content.push(opened);
    else if (block?.text !== undefined) block.text += `\n${line}`;
    else if (block?.input && name) block.input[name] ??= value;
  }
  return records;
}
