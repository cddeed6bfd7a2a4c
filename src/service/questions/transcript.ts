import type { Transcript } from "../../model/events";
import { branchesOf, inReadingOrder } from "../../model/timeline/order";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";
import { readMoments } from "../read-back";
import { doctor } from "./doctor";

export async function transcript(engine: Engine, catalog: Catalog, id: string): Promise<Transcript> {
  const entry = catalog.require(id);
  const moments = inReadingOrder(branchesOf(engine.index.moments.ofSession(entry.row)));
  const events = readMoments(engine.index, moments);
  const { totalLines, skippedLines, orphanedToolCalls, warnings } = await doctor(engine, catalog, id);
  return { session: catalog.session(entry), events, stats: { totalLines, skippedLines, orphanedToolCalls, warnings } };
}
