// Of calls that run at once, Claude Code sometimes writes a result before the call that it answers.
import type { Source } from "../agent";
import { filled, isObject, type Json, object, objects, parseJson } from "../json";
import { slice } from "../reading/bytes";
import type { Recorder } from "../recorder";

/** Where the latest results are that found no call. A result can be long, so it is read again, not kept. */
export type EarlyResults = [callId: string, offset: number, length: number][];

const MOST_WAITING = 20;

/** Before a user's record is read. */
export function noteEarlyResults(record: Json, waiting: EarlyResults, out: Recorder): void {
  for (const block of objects(object(record.message).content)) {
    const callId = block.type === "tool_result" ? filled(block.tool_use_id) : undefined;
    if (callId === undefined || out.peekCall(callId)) continue;
    if (waiting.push([callId, out.offset, out.length]) > MOST_WAITING) waiting.shift();
  }
}

/** After an assistant's record is read: hands `read` each record whose call has now come. */
export function deliverEarlyResults(
  waiting: EarlyResults,
  { path, files }: Source,
  out: Recorder,
  read: (record: Json) => void,
): void {
  const here = [out.offset, out.length] as const;
  for (const due of waiting.filter(([callId]) => out.peekCall(callId))) {
    const [, offset, length] = due;
    waiting.splice(waiting.indexOf(due), 1);
    const record = parseJson(files.withBytes(path, (bytes) => slice(bytes, offset, length).toString()));
    out.at(offset, length);
    if (isObject(record)) read(record);
    out.at(...here);
  }
}
