// A transcript file has no results, times or ids: every call in it is only an attempt.
import path from "node:path";
import { isAbsolutePath } from "../../model/paths";
import type { WholeFormat } from "../agent";
import { filled, type Json, object, objects } from "../json";
import type { Files } from "../reading/bytes";
import { digest, readAllLines, readRow } from "../reading/rows";
import type { Recorder } from "../recorder";
import { describeCall } from "./calls";
import { plainRecords } from "./plain-text";

const IN_PROJECT = /^(.*[\\/]([^\\/]+))[\\/]agent-transcripts[\\/]/;
const SUBAGENT_FILE = /([^\\/]+)[\\/]subagents[\\/][^\\/]+$/;
const LONGEST_PATH = 4096;

const blocksOf = ({ message }: Json): Json[] => {
  const { content } = object(message);
  return typeof content === "string" ? [{ type: "text", text: content }] : objects(content);
};

/** The CLI notes there which folder the person trusted. */
function sideFiles(file: string): string[] {
  const project = IN_PROJECT.exec(file)?.[1];
  return project ? [path.join(project, ".workspace-trusted")] : [];
}

const slugOf = (text: string) => (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");

/** The project folder's name is its path with the separators lost. A path that a call names brings them back. */
function folderOf(file: string, files: Files, records: Json[]): string | undefined {
  const [trusted] = sideFiles(file);
  if (!trusted) return undefined;
  const slug = slugOf(IN_PROJECT.exec(file)?.[2] ?? "");
  const named = records.flatMap(blocksOf).flatMap(({ type, name, input }) => {
    if (type !== "tool_use") return [];
    const touched = describeCall(filled(name) ?? "", input, undefined).files.map((touch) => touch.path);
    return [...touched, filled(object(input).working_directory) ?? ""];
  });
  for (const candidate of new Set(named.filter((one) => isAbsolutePath(one) && one.length < LONGEST_PATH))) {
    for (const { index } of candidate.matchAll(/[\\/]|$/g)) {
      if (index > 0 && slugOf(candidate.slice(0, index)) === slug) return candidate.slice(0, index);
    }
  }
  return filled(object(files.sideJson(trusted)).workspacePath);
}

function recordsIn(file: string, files: Files, out: Recorder): Json[] {
  if (/\.txt$/i.test(file)) return plainRecords(files.text(file));
  const records: Json[] = [];
  readAllLines(file, files, out, (record) => records.push(record));
  return records;
}

/** What the person typed is in `<user_query>`, with what Cursor attached around it. */
function splitUserText(text: string): { typed: string; injected: string } {
  const opening = "<user_query>";
  const closing = "</user_query>";
  const start = text.indexOf(opening);
  const end = text.lastIndexOf(closing);
  if (start >= 0 && end > start) {
    const injected = text.slice(0, start) + text.slice(end + closing.length);
    return { typed: text.slice(start + opening.length, end).trim(), injected: injected.trim() };
  }
  return /^<[a-z]+_[a-z_]+>/.test(text) ? { typed: "", injected: text } : { typed: text, injected: "" };
}

function readUser(record: Json, id: string, subagent: string | undefined, out: Recorder): void {
  const texts = blocksOf(record).flatMap(({ text }) => filled(text) ?? []);
  const { typed, injected } = splitUserText(texts.join("\n\n").trim());
  if (injected) out.add({ kind: "context", id: `${id}#context`, subagent, text: injected });
  if (typed) out.add({ kind: subagent ? "context" : "prompt", id, subagent, text: typed });
}

function readBlock(block: Json, id: string, subagent: string | undefined, out: Recorder): void {
  if (block.type === "tool_use") {
    const name = filled(block.name) ?? "unknown";
    const input = block.input;
    out.add({
      kind: "tool",
      id,
      subagent,
      name,
      input,
      outcome: "unknown",
      ...describeCall(name, input, out.meta.cwd),
    });
  } else if (block.type === "text" || block.type === "thinking") {
    const text = filled(block.text ?? block.thinking)
      ?.replaceAll("[REDACTED]", "")
      .trim();
    if (text) out.add({ kind: block.type === "text" ? "reply" : "thinking", id, subagent, text });
  } else out.unknownType(block.type);
}

function readRecord(record: Json, id: string, subagent: string | undefined, out: Recorder): void {
  if (record.role === "user") readUser(record, id, subagent, out);
  else if (record.role === "assistant") {
    for (const [index, block] of blocksOf(record).entries()) readBlock(block, `${id}#${String(index)}`, subagent, out);
  } else if (record.type !== "turn_ended") out.unknownType(record.role ?? record.type);
  else if (record.status === "aborted") out.add({ kind: "interruption", id, subagent, text: "Interrupted" });
  else if (record.status === "error") {
    out.add({ kind: "error", id, subagent, text: filled(record.error) ?? "The turn failed" });
  }
}

/** Read whole, since the session's folder may show only in its last call. Without results, the files are small. */
export const transcriptFormat: WholeFormat = {
  name: "cursor-transcript",
  version: 1,
  owns: (relative) => /^[^/]+\/agent-transcripts\/.+\.(?:jsonl|txt)$/i.test(relative),
  recognises: ({ records }) =>
    records.some(
      ({ type, role, message }) =>
        type === undefined && (role === "user" || role === "assistant") && object(message).content !== undefined,
    ),
  sideFiles,
  replacedBy: (file) => (file.endsWith(".txt") ? file.replace(/txt$/, "jsonl") : undefined),
  isAppendOnly: (file) => !/\.txt$/i.test(file),
  read({ path: file, files }, out) {
    const name = path.parse(file).name;
    const parent = SUBAGENT_FILE.exec(file)?.[1];
    const records = recordsIn(file, files, out);
    out.meta.sessionId = parent ?? name;
    if (parent) out.meta.isSubagent = true;
    out.meta.cwd = folderOf(file, files, records);
    // A record has neither id nor time. It goes by what it says, since a file that is begun anew repeats positions.
    const repeats = new Map<string, number>();
    for (const [index, record] of records.entries()) {
      readRow(out, `record ${String(index + 1)}`, () => {
        const content = digest(record);
        const repeat = repeats.get(content) ?? 0;
        repeats.set(content, repeat + 1);
        readRecord(record, `cursor:${parent ?? ""}/${name}@${content}.${String(repeat)}`, parent && name, out);
      });
    }
  },
};
