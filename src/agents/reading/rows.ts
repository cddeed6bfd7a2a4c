// For sessions that are kept as many small records: a database's rows, or a file each.
import { createHash } from "node:crypto";
import { messageOf } from "../../model/errors";
import { isObject, type Json, parseJson } from "../json";
import { type Recorder, withTornLine } from "../recorder";
import type { Files } from "./bytes";

/** Short, and equal for equal values: a stamp, or the identity of a record that a fork copies under a new id. */
export const digest = (...values: unknown[]): string =>
  createHash("sha1").update(JSON.stringify(values)).digest("base64url");

function skip(out: Recorder, name: string, why: string): void {
  out.stats.skippedLines++;
  out.warn(`${name}: ${why}`);
}

/** Counts the record, and reports it if it is no JSON object. */
export function parseRow(out: Recorder, name: string, text: string | undefined): Json | undefined {
  out.stats.totalLines++;
  const record = parseJson(text);
  if (isObject(record)) return record;
  skip(out, name, "not a JSON record");
  return undefined;
}

/** If `read` throws, that costs this record only. */
export function readRow(out: Recorder, name: string, read: () => void): void {
  try {
    read();
  } catch (error) {
    // Trouble with the database itself is no fault of the record.
    if (error instanceof Error && "code" in error) throw error;
    skip(out, name, messageOf(error));
  }
}

/** The session at the top of a chain of subagents. */
export function topmost(id: string, parentOf: (id: string) => string | undefined): string {
  const seen = new Set([id]);
  let top = id;
  for (let parent; (parent = parentOf(top)) !== undefined && !seen.has(parent); top = parent) seen.add(parent);
  return top;
}

/** A part's name: the session's id, and after a slash that of its subagent. */
export const partName = (id: string, top: string): string => (top === id ? id : `${top}/${id}`);

export function namedByPart(part = ""): { id: string; top: string } {
  return { id: part.slice(part.indexOf("/") + 1), top: part.split("/", 1)[0] ?? part };
}

/** For JSON lines that can only be understood whole. */
export function readAllLines(file: string, files: Files, out: Recorder, take: (record: Json) => void): void {
  const { torn } = files.withBytes(file, (bytes) => out.readLines(bytes, { offset: 0, line: 1 }, take));
  Object.assign(out.stats, withTornLine(out.stats, torn));
}
