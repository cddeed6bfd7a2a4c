// What a person types during a turn waits in a queue. Older versions then hand it to the model without a record of its own.
import { filled, type Json } from "../json";
import type { Recorder } from "../recorder";
import { readUserContent } from "./messages";

interface Queued {
  text?: string;
  timestamp?: string;
  /** Of its records, which reading it back needs. */
  spans: number[];
}

export interface Queue {
  waiting: Queued[];
  /** Those that the model will see with its next request. */
  handedOver: Queued[];
}

const MOST_WAITING = 50;

/** "dequeue" starts a turn, which has its record. "popAll" takes the text back to be edited. */
export function readQueueOperation(record: Json, timestamp: string | undefined, queue: Queue, out: Recorder): void {
  const spans = [out.offset, out.length];
  if (record.operation === "enqueue") {
    queue.waiting = [...queue.waiting.slice(1 - MOST_WAITING), { text: filled(record.content), timestamp, spans }];
    return;
  }
  const [first] = queue.waiting.splice(0, record.operation === "popAll" ? Infinity : 1);
  if (first && record.operation === "remove") {
    queue.handedOver = [...queue.handedOver.slice(1 - MOST_WAITING), { ...first, spans: [...first.spans, ...spans] }];
  }
}

/** Call it before each of the model's responses. */
export function deliverQueued(queue: Queue, out: Recorder): void {
  for (const { text, timestamp, spans } of queue.handedOver.splice(0)) {
    // Notices of background work wait in the same queue.
    if (text === undefined || text.startsWith("<")) continue;
    const { basis } = out;
    out.basis = spans;
    readUserContent(
      {},
      text,
      { uuid: `queued@${timestamp ?? ""}`, timestamp, subagent: undefined, cwd: undefined },
      out,
    );
    out.basis = basis;
  }
}
