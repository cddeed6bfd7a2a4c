import path from "node:path";
import type { Survival } from "../../model/analytics/insights";
import type { Prices } from "../../model/analytics/prices";
import { slicesOf } from "../../model/analytics/spend";
import { type CountedTree, survivalOf, type SurvivalProgress } from "../../model/analytics/survival";
import { slashed } from "../../model/paths";
import type { SessionFilter } from "../../model/session";
import { exists } from "../../repository/disk";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { withWarnings } from "./file-versions";
import { tallied } from "./spend";
import { SurvivingFiles } from "./surviving-files";

export interface SurvivalRequest {
  of: string | SessionFilter;
  /** With none, the sessions' own checkouts are counted. */
  folders: string[];
  prices: Prices;
}

/** One checkout of each repository: of these folders, else of these sessions. */
function rootsOf({ places, catalog }: Context, folders: string[], entries: StoredSession[]): string[] {
  const wanted =
    folders.length > 0
      ? folders.map((folder) => path.resolve(folder))
      : entries.flatMap((entry) => catalog.presentRootOf(entry) ?? []);
  const roots = new Map<string, string>();
  for (const folder of new Set(wanted.filter((one) => exists(slashed(one))))) {
    const checkout = places.checkoutOf(folder);
    const root = checkout?.root ?? places.realOf(folder);
    const key = checkout?.repository ?? checkout?.commonDir ?? root;
    if (!roots.has(key)) roots.set(key, root);
  }
  return [...roots.values()];
}

async function count(context: Context, request: SurvivalRequest, progress: SurvivalProgress): Promise<Survival> {
  const { catalog, places, signal } = context;
  const entries = tallied(context, request.of, request.prices);
  const roots = rootsOf(context, request.folders, entries);
  const trees: CountedTree[] = [];
  for (const root of roots) {
    signal?.throwIfAborted();
    const files = await new SurvivingFiles(context, root, progress).count();
    trees.push({ root, files, branch: places.branchAt(root) });
  }
  const authors = new Set(
    trees.flatMap(({ files }) => files).flatMap(({ works }) => works.map((work) => work.sessionId)),
  );
  const inRoots = new Set(catalog.rows({ workspace: roots }));
  const chosen = entries
    .filter(({ row, session }) => inRoots.has(row) || authors.has(session.id))
    .map((entry) => [entry.session.id, { session: entry.session, costs: slicesOf([entry], "model") }] as const);
  const branches = new Map(catalog.select({ ids: [...authors] }).map(({ session }) => [session.id, session.branch]));
  return withWarnings(
    context,
    survivalOf(trees, new Map(chosen), (id) => branches.get(id)),
  );
}

/** Counts one request at a time, so that a second finds the first one's files in the cache. */
export class SurvivalQueue {
  progress?: SurvivalProgress;
  private last: Promise<unknown> = Promise.resolve();

  ask(context: Context, request: SurvivalRequest): Promise<Survival> {
    const answer = this.last
      .then(() => count(context, request, (this.progress = { done: 0, total: 0 })))
      .finally(() => (this.progress = undefined));
    this.last = answer.catch(() => undefined);
    return answer;
  }
}
