import type { Behind, SpendDimension } from "../../model/analytics/insights";
import type { Prices } from "../../model/analytics/prices";
import { repriced, sharesOf } from "../../model/analytics/spend";
import type { Tally } from "../../model/analytics/tally";
import type { SessionFilter } from "../../model/session";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";

type Tallied = StoredSession & { tally: Tally };

/** One session by its id, or all that a filter keeps, with their tallies at the prices in force. */
export function tallied({ index, catalog }: Context, of: string | SessionFilter, prices: Prices): Tallied[] {
  const entries = catalog.chosen(of);
  const tallies = index.tallies.of(entries.map(({ row }) => row));
  const sessions = entries.flatMap((entry) => {
    const tally = tallies.get(entry.row);
    return tally ? { ...entry, tally } : [];
  });
  return repriced(sessions, prices);
}

export function behind(
  sessions: readonly Tallied[],
  { dimension, key, limit }: { dimension: SpendDimension; key: string; limit?: number },
): Behind {
  const shares = sharesOf(sessions, dimension, key);
  return {
    total: shares.length,
    sessions: shares.slice(0, limit).map(({ of, spend }) => ({ session: of.session, ...spend })),
  };
}
