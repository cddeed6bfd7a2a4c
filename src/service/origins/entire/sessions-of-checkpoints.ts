// From the id in a commit's trailer to the sessions behind the commit.
import type { Checkout } from "../../../model/checkouts";
import { mayHaveSessionRefs } from "../../../repository/session-refs";
import { sessionRefsOf } from "../refs";
import { contentsOf } from "./contents";
import { type CloneObjects, Objects } from "./objects";
import { Skipped } from "./skipped";
import { checkpointsIn, storesAmong, tipsOf } from "./stores";

/** By checkpoint, the ids of its sessions, with or without a transcript. One that the clone lacks has none. */
export async function sessionsOfCheckpoints(
  { git, index }: Pick<CloneObjects, "git" | "index">,
  { root, commonDir }: Pick<Checkout, "root" | "commonDir">,
  checkpoints: readonly string[],
): Promise<Map<string, string[]>> {
  const found = new Map(checkpoints.map((id) => [id, new Array<string>()]));
  if (found.size === 0 || !mayHaveSessionRefs(commonDir)) return found;
  const clone = { git, index, root, commonDir };
  const { objects, all } = await git.once(`entire checkpoints ${commonDir}`, async () => {
    const skipped = new Skipped();
    const stores = storesAmong(await sessionRefsOf(git, root), skipped);
    const reader = new Objects(clone, tipsOf(stores));
    return { objects: reader, all: await checkpointsIn(reader, stores, skipped) };
  });
  const wanted = all.filter(({ id }) => found.has(id));
  const trees = wanted.map(({ tree }) => tree);
  const contents = await contentsOf(clone, objects, trees);
  for (const { id, tree } of wanted) {
    const ids = contents.get(tree)?.sessions.map(({ sessionId }) => sessionId) ?? [];
    found.set(id, [...new Set([...(found.get(id) ?? []), ...ids])]);
  }
  return found;
}
