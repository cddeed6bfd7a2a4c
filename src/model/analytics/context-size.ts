import { eventIdOf } from "../indexed";
import { present } from "../text";
import type { EventFacts } from "./effort-summary";
import type { ContextPoint } from "./insights";

/** All that the main conversation sent the model at each request. `events` are in time order. */
export function contextSizes(events: readonly EventFacts[]): ContextPoint[] {
  const points: ContextPoint[] = [];
  let eventId: string | undefined;
  let compacted: true | undefined;
  for (const { kind, key, time, subagent, isTotal, input = 0, cacheRead = 0, cacheWrite = 0 } of events) {
    if (subagent !== undefined) continue;
    if (kind === "compaction") compacted = true;
    const tokens = input + cacheRead + cacheWrite;
    if (kind !== "usage") eventId = eventIdOf(key);
    else if (time !== undefined && tokens > 0 && !isTotal) {
      points.push(present<ContextPoint>({ timestamp: new Date(time).toISOString(), tokens, eventId, compacted }));
      compacted = undefined;
    }
  }
  return points;
}
