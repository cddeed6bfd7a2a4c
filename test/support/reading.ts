import assert from "node:assert/strict";
import type { Format } from "../../src/agents/agent";
import { readStep, type Step } from "../../src/agents/reading/read-source";
import { saysLess } from "../../src/model/events";
import { put } from "./scratch";

/** As a value comes back from the index. */
export const stored = (value) => JSON.parse(JSON.stringify(value));

/** What is known of a log after its file has had each of these sizes. */
export function readGrowing(format: Format, path: string, bytes: Buffer, sizes: number[], budget = Infinity) {
  const events = new Map();
  let step: Step | undefined;
  for (const size of sizes) {
    put(path, bytes.subarray(0, size));
    do {
      const from = step && stored(step.checkpoint);
      step = readStep(format, { path }, from, budget);
      assert.equal(step.continues, from !== undefined);
      for (const { event } of step.recorded) {
        if (!events.has(event.id) || !saysLess(event, events.get(event.id))) events.set(event.id, event);
      }
    } while (!step.atEnd);
  }
  return stored({ events: [...events.values()], meta: step?.meta, stats: step?.stats });
}
