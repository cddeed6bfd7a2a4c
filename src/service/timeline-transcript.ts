import type { SessionEvent, Transcript } from "../model/events";
import { branchesOf, inReadingOrder } from "../model/timeline-order";
import type { Catalog } from "./catalog";
import { doctor } from "./doctor";
import type { Engine } from "./engine";
import { readEvents } from "./read-back";

export function transcript(engine: Engine, catalog: Catalog, id: string): Transcript {
  const entry = catalog.require(id);
  const moments = inReadingOrder(branchesOf(engine.index.moments.ofSession(entry.row)));
  const rows = moments.map(({ row }) => row);
  const texts = readEvents(engine.index, rows);
  const events = moments.flatMap(({ row, inherited, subagent, spawned }): SessionEvent | [] => {
    const event = texts.get(row);
    if (!event) return [];
    // A record that is read by itself may not say which subagent it belongs to; the index knows.
    return { ...event, ...(subagent && { subagent }), ...(spawned && { spawned }), ...(inherited && { inherited }) };
  });
  const { totalLines, skippedLines, orphanedToolCalls, warnings } = doctor(engine, catalog, id);
  return { session: catalog.session(entry), events, stats: { totalLines, skippedLines, orphanedToolCalls, warnings } };
}
