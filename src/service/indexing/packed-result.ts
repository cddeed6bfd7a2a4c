// A job's result on its way between threads. Its long texts travel as the UTF-8 that SQLite takes, and are never copied.
import type { StoredText } from "../../model/indexed";
import type { JobResult } from "./read-job";

export interface PackedResult {
  /** Much quicker than a structured clone of so many small objects. */
  json: string;
  texts: ArrayBuffer;
  /** Where each text ends. */
  ends: number[];
}

function replaceTexts({ update }: JobResult, replace: (text: StoredText) => StoredText): void {
  for (const event of update.events) {
    event.words = replace(event.words);
    for (const access of event.accesses) if (access.change !== undefined) access.change = replace(access.change);
  }
}

/** It uses `result` up. */
export function pack(result: JobResult): PackedResult {
  const texts: string[] = [];
  replaceTexts(result, (text) => {
    texts.push(text as string);
    return "";
  });
  const room = Buffer.allocUnsafeSlow(3 * texts.reduce((sum, text) => sum + text.length, 0));
  let end = 0;
  const ends = texts.map((text) => (end += room.write(text, end)));
  return { json: JSON.stringify(result), texts: room.buffer.slice(0, end), ends };
}

export function unpack({ json, texts, ends }: PackedResult): JobResult {
  const result = JSON.parse(json) as JobResult;
  let next = 0;
  replaceTexts(result, () => {
    const start = ends[next - 1] ?? 0;
    const end = ends[next++] ?? 0;
    return end > start ? new Uint8Array(texts, start, end - start) : "";
  });
  return result;
}
