import path from "node:path";
import type { Survival } from "../../model/analytics/insights";
import { slicesOf } from "../../model/analytics/spend";
import { type CountedTree, survivalOf, type SurvivalProgress } from "../../model/analytics/survival";
import { slashed } from "../../model/paths";
import type { SessionFilter } from "../../model/session";
import { exists } from "../../repository/disk";
import type { StoredSession } from "../../store/sessions";
import type { Engine } from "../engine";
import { withOwnProblems, withWarnings } from "./file-versions";
import { tallied } from "./spend";
import { SurvivingFiles } from "./surviving-files";

/** Counts one request at a time, so that a second finds the first one's files in the cache. */
export class SurvivalQueue {
  progress?: SurvivalProgress;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly engine: Engine) {}

  ask(of: string | SessionFilter, folders: string[], signal?: AbortSignal): Promise<Survival> {
    const answer = this.last.then(() => this.count(of, folders, signal)).finally(() => (this.progress = undefined));
    this.last = answer.catch(() => undefined);
    return answer;
  }

  private async count(of: string | SessionFilter, folders: string[], signal?: AbortSignal): Promise<Survival> {
    const engine = withOwnProblems(this.engine);
    // Only the choice of sessions is a question: writes to the index wait for questions.
    const { catalog, entries } = await engine.answer(
      async (catalog) => ({
        catalog,
        entries: await tallied(engine, catalog, of),
      }),
      signal,
    );
    const progress = (this.progress = { done: 0, total: 0 });
    const roots = await this.rootsOf(folders, entries);
    const trees: CountedTree[] = [];
    for (const root of roots) {
      signal?.throwIfAborted();
      const files = await new SurvivingFiles(engine, catalog, root, progress).count();
      trees.push({ root, files, branch: engine.places.branchAt(root) });
    }
    const inRoots = await engine.places.sessionsIn(roots);
    for (const { works } of trees.flatMap(({ files }) => files)) for (const work of works) inRoots.add(work.sessionId);
    const chosen = entries
      .filter(({ session }) => inRoots.has(session.id))
      .map((entry) => [entry.session.id, { session: entry.session, costs: slicesOf([entry], "model") }] as const);
    const branches = new Map(catalog.entries.map(({ session }) => [session.id, session.branch]));
    return withWarnings(
      engine,
      survivalOf(trees, new Map(chosen), (id) => branches.get(id)),
    );
  }

  /** One checkout of each repository: of these folders, else of these sessions. */
  private async rootsOf(folders: string[], entries: StoredSession[]): Promise<string[]> {
    const { places } = this.engine;
    const wanted = new Set(folders.map((folder) => path.resolve(folder)));
    for (const { session } of folders.length === 0 ? entries : []) {
      const root = await places.nearestRoot(session.id, session.cwd);
      if (root !== undefined) wanted.add(root);
    }
    const roots = new Map<string, string>();
    for (const folder of [...wanted].filter((one) => exists(slashed(one)))) {
      const { gitRoot, repository } = places.describe(folder);
      const root = (await places.viewFrom(folder)).realOf(gitRoot ?? folder);
      const key = repository ?? places.forGit(root)?.checkout.commonDir ?? root;
      if (!roots.has(key)) roots.set(key, root);
    }
    return [...roots.values()];
  }
}
