// A job's result on its way between threads. Its words travel as the UTF-8 that SQLite takes, and are never copied.
import type { JobResult } from "./read-job";

export interface PackedResult {
  /** Much quicker than a structured clone of so many small objects. */
  json: string;
  words: ArrayBuffer;
  /** For each event, where its words end. */
  ends: number[];
}

/** It uses `result` up. */
export function pack(result: JobResult): PackedResult {
  const { events } = result.update;
  const texts = events.map(({ words }) => words as string);
  const room = Buffer.allocUnsafeSlow(3 * texts.reduce((sum, text) => sum + text.length, 0));
  let end = 0;
  const ends = texts.map((text) => (end += room.write(text, end)));
  for (const event of events) event.words = "";
  return { json: JSON.stringify(result), words: room.buffer.slice(0, end), ends };
}

export function unpack({ json, words, ends }: PackedResult): JobResult {
  const result = JSON.parse(json) as JobResult;
  result.update.events.forEach((event, i) => {
    const [start = 0, end = 0] = [ends[i - 1], ends[i]];
    if (end > start) event.words = new Uint8Array(words, start, end - start);
  });
  return result;
}
