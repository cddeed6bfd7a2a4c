import type { Transcript } from "../../model/events";
import type { ParseStats } from "../../model/session";
import { branchesOf, inReadingOrder } from "../../model/timeline/order";
import type { Context } from "../context";
import { readMoments } from "../read-back";

export function transcript({ index, origins, catalog }: Context, id: string, stats: ParseStats): Transcript {
  const { row, session } = catalog.require(id);
  const events = readMoments({ index, origins }, inReadingOrder(branchesOf(index.moments.ofSession(row))));
  const { totalLines, skippedLines, orphanedToolCalls, warnings } = stats;
  return { session, events, stats: { totalLines, skippedLines, orphanedToolCalls, warnings } };
}
