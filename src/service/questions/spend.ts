import type { Behind, SpendDimension } from "../../model/analytics/insights";
import type { Prices } from "../../model/analytics/prices";
import { repriced, sharesOf, slicesOf } from "../../model/analytics/spend";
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

export function costliest(sessions: readonly Tallied[], limit: number): Behind {
  const byId = new Map(sessions.map(({ session }) => [session.id, session]));
  const slices = slicesOf(sessions, "session");
  const listed = slices.slice(0, limit).flatMap((slice) => {
    const session = byId.get(slice.key);
    return session ? { ...slice, session } : [];
  });
  return { total: slices.length, sessions: listed };
}
