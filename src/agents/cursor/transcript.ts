// A transcript file has no results or ids, and at most a time for each prompt: every call in it is only an attempt.
import path from "node:path";
import type { WholeFormat } from "../agent";
import { filled, type Json, object, objects } from "../json";
import type { Files } from "../reading/bytes";
import { digest, readAllLines, readRow } from "../reading/rows";
import type { Recorder } from "../recorder";
import { describeCall } from "./calls";
import { plainRecords } from "./plain-text";
import { folderAbove, folderOnDisk } from "./project-folder";
import { splitUserText } from "./user-text";

const IN_PROJECT = /^(.*[\\/]([^\\/]+))[\\/]agent-transcripts[\\/]/;
const SUBAGENT_FILE = /([^\\/]+)[\\/]subagents[\\/][^\\/]+$/;

const blocksOf = ({ message }: Json): Json[] => {
  const { content } = object(message);
  return typeof content === "string" ? [{ type: "text", text: content }] : objects(content);
};

/** The CLI notes there which folder the person trusted. */
function sideFiles(file: string): string[] {
  const project = IN_PROJECT.exec(file)?.[1];
  return project ? [path.join(project, ".workspace-trusted")] : [];
}

/** The project folder's name is its path with the separators lost. A path that a call names brings them back, or the disk. */
function folderOf(file: string, files: Files, records: Json[]): string | undefined {
  const [trusted] = sideFiles(file);
  if (!trusted) return undefined;
  const project = IN_PROJECT.exec(file)?.[2] ?? "";
  const named = records.flatMap(blocksOf).flatMap(({ type, name, input }) => {
    if (type !== "tool_use") return [];
    const touched = describeCall(filled(name) ?? "", input, undefined).files.map((touch) => touch.path);
    return [...touched, filled(object(input).working_directory) ?? ""];
  });
  return folderAbove(named, project) ?? filled(object(files.sideJson(trusted)).workspacePath) ?? folderOnDisk(project);
}

function recordsIn(file: string, files: Files, out: Recorder): Json[] {
  if (/\.txt$/i.test(file)) return plainRecords(files.text(file));
  const records: Json[] = [];
  readAllLines(file, files, out, (record) => records.push(record));
  return records;
}

function readUser(record: Json, id: string, subagent: string | undefined, out: Recorder): void {
  const texts = blocksOf(record).flatMap(({ text }) => filled(text) ?? []);
  const { typed, injected, time } = splitUserText(texts.join("\n\n").trim());
  // The calls that follow get no time from it: they may come after a commit that the prompt came before.
  const timestamp = out.time(time);
  if (injected) out.add({ kind: "context", id: `${id}#context`, timestamp, subagent, text: injected });
  if (typed) out.add({ kind: subagent ? "context" : "prompt", id, timestamp, subagent, text: typed });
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
    // A record has no id. It goes by what it says, since a file that is begun anew repeats positions.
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
