// Where the user's sessions are shared, as far as this machine's clones know.
import { normalize } from "node:path";
import type { Checkout } from "../../model/checkouts";
import type { SharedPlace } from "../../model/team";
import { exists } from "../../repository/disk";
import { identityIn } from "../../repository/git-commit";
import { localRefs } from "../../repository/git-transfer";
import { mayHaveSessionRefs } from "../../repository/session-refs";
import { BACKSTORY_REFS } from "./names";
import { filesById, highestLevel, type OwnRef } from "./own-refs";
import { remotesOf, type SharingContext } from "./remotes";
import { ownRefsOn } from "./team";

export function placesOf(refs: readonly OwnRef[], { root }: Checkout, remote: string): SharedPlace[] {
  return [...filesById(refs)].flatMap(([id, files]) => {
    const level = highestLevel(files);
    return level ? { id, level, root: normalize(root), remote } : [];
  });
}

export async function placesIn(context: SharingContext, checkout: Checkout): Promise<SharedPlace[]> {
  const { git } = context;
  const hasRefs = (await localRefs(git, checkout.root, [BACKSTORY_REFS])).size > 0;
  const author = hasRefs ? await identityIn(git, checkout.root) : undefined;
  if (!author) return [];
  const places: SharedPlace[][] = [];
  for (const { name } of await remotesOf(context, checkout)) {
    places.push(placesOf(await ownRefsOn(context, checkout, name, author).known(), checkout, name));
  }
  return places.flat();
}

/** One of each clone that is open, has been shared from, or has given sessions. */
function knownCheckouts({ places, state, index }: SharingContext): Checkout[] {
  const clones = index.origins.carriers().filter((one) => one.kind === "clone" && index.origins.of(one).length > 0);
  const folders = [...clones.map(({ path }) => path), ...state.sharingRoots()].filter(exists);
  const checkouts = [
    ...folders.flatMap((folder) => places.forGit(folder)?.checkout ?? []),
    ...places.workspaceCheckouts(),
  ];
  return [...new Map(checkouts.map((checkout) => [checkout.commonDir, checkout])).values()];
}

export async function sharedPlaces(context: SharingContext, ids?: readonly string[]): Promise<SharedPlace[]> {
  if (!context.git.allowed || ids?.length === 0) return [];
  const wanted = ids && new Set(ids);
  const places: SharedPlace[][] = [];
  for (const checkout of knownCheckouts(context).filter(({ commonDir }) => mayHaveSessionRefs(commonDir))) {
    places.push((await context.git.optional(placesIn(context, checkout))) ?? []);
  }
  return places.flat().filter(({ id }) => wanted?.has(id) ?? true);
}
