import type { Checkout } from "../model/checkouts";
import { childOf, Disk, statOf } from "./disk";
import type { Git } from "./git";
import { checkoutStamps } from "./git-files";
import { objectNamed } from "./revisions";

/** By names below the root. Git knows only a span of time for it, which for a staged one has no end yet. */
export interface GitRename {
  from: string;
  to: string;
  earliest: number;
  latest?: number;
}

interface Cache {
  cached(key: string): string | undefined;
  cache(key: string, value: string): void;
}

const ONLY_RENAMES = ["-M", "--diff-filter=R", "--name-status", "-z", "--no-ext-diff", "--no-textconv", "--no-color"];
const TIMES_OR_RENAME = /@(\d+) (\d+)\0|R\d+\0([^\0]+)\0([^\0]+)\0/g;

/** Oldest first. A commit's times are cut to the second. */
function parsed(output = "", span: Pick<GitRename, "earliest" | "latest"> = { earliest: 0 }): GitRename[] {
  const renames: GitRename[] = [];
  for (const [, authored, committed, from, to] of output.matchAll(TIMES_OR_RENAME)) {
    if (from && to) renames.push({ from, to, ...span });
    else span = { earliest: Number(authored) * 1000, latest: Number(committed) * 1000 + 999 };
  }
  return renames.reverse();
}

async function committed(git: Git, root: string, since: string): Promise<GitRename[]> {
  return parsed(await git.run(root, ["log", `--since=${since}`, "--format=@%at %ct", ...ONLY_RENAMES, "HEAD", "--"]));
}

async function staged(git: Git, root: string): Promise<GitRename[]> {
  const output = await git.run(root, ["diff-index", "--cached", ...ONLY_RENAMES, "HEAD", "--"]);
  if (!output) return [];
  const lastCommit = Number(await git.run(root, ["log", "-1", "--format=%ct"])) || 0;
  return parsed(output, { earliest: (lastCommit + 1) * 1000 });
}

/** Those in HEAD's history from a time on, then the staged ones. Git starts only if HEAD or its index has changed. */
export async function gitRenames(git: Git, { root }: Checkout, since: string, store: Cache): Promise<GitRename[]> {
  const stamps = checkoutStamps(root, new Disk());
  if (!stamps) return [];
  async function remembered(name: string, stamp: string, find: () => Promise<GitRename[]>) {
    const key = `${name} renames:${root}`;
    const known = JSON.parse(store.cached(key) ?? "{}") as { stamp?: string; renames: GitRename[] };
    if (known.stamp === stamp) return known.renames;
    const renames = (await objectNamed(git, root, "HEAD")) ? await find() : [];
    store.cache(key, JSON.stringify({ stamp, renames }));
    return renames;
  }
  const [old, pending] = await Promise.all([
    remembered("committed", `${stamps.head} ${since}`, () => committed(git, root, since)),
    remembered("staged", `${stamps.head} ${stamps.index}`, () => staged(git, root)),
  ]);
  // A new file that has the old name came after the rename.
  const bornAt = (name: string) => statOf(childOf(root, name))?.birthtimeMs || undefined;
  return [...old, ...pending.map((rename) => ({ ...rename, latest: bornAt(rename.from) }))];
}
