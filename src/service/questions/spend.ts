import type { Behind, SpendDimension } from "../../model/analytics/insights";
import { repriced, sharesOf } from "../../model/analytics/spend";
import type { Tally } from "../../model/analytics/tally";
import type { SessionFilter } from "../../model/session";
import type { StoredSession } from "../../store/sessions";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";

type Tallied = StoredSession & { tally: Tally };

/** One report asks several questions of the same sessions. A catalog lasts until the index changes. */
const loaded = new WeakMap<Catalog, Map<number, Tally>>();

/** One session by its id, or all that a filter keeps, with their tallies at the prices in force. */
export async function tallied(engine: Engine, catalog: Catalog, of: string | SessionFilter): Promise<Tallied[]> {
  const entries = await catalog.chosen(of);
  const tallies = loaded.get(catalog) ?? new Map<number, Tally>();
  loaded.set(catalog, tallies);
  const missing = entries.map(({ row }) => row).filter((row) => !tallies.has(row));
  for (const [row, tally] of engine.index.sessions.tallies(missing)) tallies.set(row, tally);
  const sessions = entries.flatMap((entry) => {
    const tally = tallies.get(entry.row);
    return tally ? { ...entry, tally } : [];
  });
  return repriced(sessions, engine.prices);
}

export function behind(
  catalog: Catalog,
  sessions: readonly Tallied[],
  { dimension, key, limit }: { dimension: SpendDimension; key: string; limit?: number },
): Behind {
  const shares = sharesOf(sessions, dimension, key);
  return {
    total: shares.length,
    sessions: shares.slice(0, limit).map(({ of, spend }) => ({ session: catalog.session(of), ...spend })),
  };
}
