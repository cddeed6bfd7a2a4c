// A transcript that is too large for one blob is kept in several.
import { isObject, type Json, list, parseJson } from "../../agents/json";

const NEWLINE = Buffer.from("\n");

function documentIn(chunk: Buffer): Json | undefined {
  const value = parseJson(chunk.toString());
  return isObject(value) && Array.isArray(value.messages) ? value : undefined;
}

/** A log is cut between lines, and loses the newline there. Of a document, each chunk is a whole one with some messages. */
export function joinChunks(chunks: readonly Buffer[]): Buffer {
  const [first, ...others] = chunks;
  if (!first || others.length === 0) return first ?? Buffer.alloc(0);
  const head = documentIn(first);
  if (!head) return Buffer.concat([first, ...others.flatMap((chunk) => [NEWLINE, chunk])]);
  const messages = [head, ...others.map(documentIn)].flatMap((document) => {
    if (!document) throw new Error("one of its chunks is damaged");
    return list(document.messages);
  });
  return Buffer.from(JSON.stringify({ ...head, messages }));
}
