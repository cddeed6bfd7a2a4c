// Where a clone has Entire's checkpoints: in folders on a branch, or each in a ref of its own.
import type { Ref } from "../layout";
import type { Objects } from "./objects";
import type { Skipped } from "./skipped";

export interface Checkpoint {
  id: string;
  tree: string;
  /** As git names it, for the user. */
  place: string;
}

export interface Stores {
  branches: Ref[];
  refs: (Ref & { checkpoint: string })[];
}

/** This leaves out the branches of working snapshots, and the withdrawn v2. */
const BRANCH = /^refs\/(?:heads|remotes\/.+)\/entire\/(?:checkpoints\/v1|sessions)$/;
const CHECKPOINT_REF = /^refs\/entire\/checkpoints\/(?!v2\/(?:main$|full\/))(.*)$/;
const IN_SHARD = /^\w\w\/([\da-f]{12}|[\dA-HJKMNP-TV-Z]{26})$/;
const SHARD = /^[\dA-Za-z]{2}$/;
const ID = /^(?:[\da-f]{12}|[\dA-HJKMNP-TV-Z]{26})$/;
/** Room for about 3,500 checkpoints in each of the 256 shards. */
const LARGEST_TREE = 128 * 1024;
const MOST_CHECKPOINTS = 200_000;

export function storesAmong(all: readonly Ref[], skipped: Skipped): Stores {
  const refs = all.flatMap((ref) => {
    const rest = CHECKPOINT_REF.exec(ref.name)?.[1];
    const checkpoint = IN_SHARD.exec(rest ?? "")?.[1];
    if (rest !== undefined && !checkpoint) skipped.add(ref.name, "it is not named as a checkpoint is");
    return checkpoint ? { ...ref, checkpoint } : [];
  });
  const branches = new Map(all.filter(({ name }) => BRANCH.test(name)).map((ref) => [ref.commit, ref]));
  return { branches: [...branches.values()], refs };
}

export const tipsOf = ({ branches, refs }: Stores): string[] => [...branches, ...refs].map(({ commit }) => commit);

async function onBranch(objects: Objects, name: string, tree: string, skipped: Skipped): Promise<Checkpoint[]> {
  const top = (await objects.trees([tree], LARGEST_TREE))(tree);
  if (typeof top === "string") {
    skipped.unread(name, top);
    return [];
  }
  // Entire's hosts add files of their own at the top, such as a README.
  const folders = top.filter(({ kind }) => kind === "folder");
  for (const odd of folders) if (!SHARD.test(odd.name)) skipped.add(`${name}:${odd.name}`, "it holds no checkpoints");
  const shards = folders.filter((folder) => SHARD.test(folder.name));
  const entriesOf = await objects.trees(
    shards.map(({ id }) => id),
    LARGEST_TREE,
  );
  const found: Checkpoint[] = [];
  for (const shard of shards) {
    const entries = entriesOf(shard.id);
    if (typeof entries === "string") skipped.unread(`${name}:${shard.name}`, entries);
    else if (found.length + entries.length > MOST_CHECKPOINTS) {
      skipped.add(name, `it has more than ${String(MOST_CHECKPOINTS)} checkpoints`);
      break;
    } else {
      for (const entry of entries) {
        const place = `${name}:${shard.name}/${entry.name}`;
        const id = shard.name + entry.name;
        if (entry.kind === "folder" && ID.test(id)) found.push({ id, tree: entry.id, place });
        else skipped.add(place, "it is not a checkpoint's folder");
      }
    }
  }
  return found;
}

/** The union of all stores. Branches may each have another state of a checkpoint; its own ref replaces them all. */
export async function checkpointsIn(objects: Objects, stores: Stores, skipped: Skipped): Promise<Checkpoint[]> {
  const rootOf = await objects.roots(tipsOf(stores));
  const treesOf = ({ name, commit }: Ref) => {
    const root = rootOf(commit);
    if (typeof root !== "string") return [root.tree];
    skipped.unread(name, root);
    return [];
  };
  const inRefs = stores.refs.flatMap((ref) =>
    treesOf(ref).map((tree) => ({ id: ref.checkpoint, tree, place: ref.name })),
  );
  const hasRef = new Set(inRefs.map(({ id }) => id));
  const onBranches = new Map<string, Checkpoint>();
  for (const branch of stores.branches) {
    for (const tree of treesOf(branch)) {
      for (const found of await onBranch(objects, branch.name, tree, skipped)) {
        if (!hasRef.has(found.id)) onBranches.set(`${found.id} ${found.tree}`, found);
      }
    }
  }
  return [...inRefs, ...onBranches.values()];
}
