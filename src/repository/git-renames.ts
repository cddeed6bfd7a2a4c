import type { Checkout } from "../model/checkouts";
import { parseIndexed } from "../model/errors";
import { childOf, Disk, statOf } from "./disk";
import type { Git } from "./git";
import { checkoutStamps } from "./git-files";
import { commitTime, headOf } from "./revisions";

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

/** The renames in the history of a checkout's HEAD, as they are cached. */
interface Committed {
  stamp: string;
  /** What limited the search besides HEAD: the time from which it looked, and a shallow clone's depth. */
  limits: string;
  head?: string;
  renames: GitRename[];
}

/** Git's default limit on the files that it compares, whatever diff.renameLimit says. */
export const FIND_RENAMES = ["-M", "-l1000"];
const ONLY_RENAMES = [...FIND_RENAMES, "--diff-filter=R", "--name-status", "-z"];
const TIMES_OR_RENAME = /@(\d+) (\d+)\0|R\d+\0([^\0]+)\0([^\0]+)\0/g;

/** Oldest first. A commit's times are cut to the second. */
function parsed(output: string, span: Pick<GitRename, "earliest" | "latest"> = { earliest: 0 }): GitRename[] {
  const renames: GitRename[] = [];
  for (const [, authored, committed, from, to] of output.matchAll(TIMES_OR_RENAME)) {
    if (from && to) renames.push({ from, to, ...span });
    else span = { earliest: Number(authored) * 1000, latest: Number(committed) * 1000 + 999 };
  }
  return renames.reverse();
}

class RenameFinder {
  constructor(
    private readonly git: Git,
    private readonly root: string,
    private readonly since: string,
    private readonly store: Cache,
  ) {}

  /** Git starts only if HEAD has changed, and then reads only the new commits if it can. */
  async ofHead(stamps: { head: string; depth: string }): Promise<Committed> {
    const key = `committed renames:${this.root}`;
    const limits = `${this.since} ${stamps.depth}`;
    const cached = parseIndexed(this.store.cached(key) ?? "null") as Committed | null;
    const known = cached?.limits === limits ? cached : undefined;
    if (known?.stamp === stamps.head) return known;
    const head = await headOf(this.git, this.root);
    const found = { stamp: stamps.head, limits, head, renames: head ? await this.upTo(head, known) : [] };
    this.store.cache(key, JSON.stringify(found));
    return found;
  }

  /** Those in a commit's history. Of what it shares with a history that is known, nothing is read again. */
  async upTo(commit: string, known?: Committed): Promise<GitRename[]> {
    if (known?.head === commit) return known.renames;
    if (known?.head === undefined) return this.log([commit]);
    // The known commit may be gone, after a rebase and a garbage collection.
    const isThere = await this.git.run(this.root, ["cat-file", "--batch-check=ok"], { input: `${known.head}\n` });
    if (isThere !== "ok\n") return this.log([commit]);
    const [gained, lost] = await Promise.all([
      this.log([commit, `^${known.head}`]),
      this.log([known.head, `^${commit}`]),
    ]);
    const lostKeys = new Set(lost.map((rename) => JSON.stringify(rename)));
    return [...known.renames.filter((rename) => !lostKeys.has(JSON.stringify(rename))), ...gained];
  }

  private async log(revisions: string[]): Promise<GitRename[]> {
    const args = ["log", `--since=${this.since}`, "--format=@%at %ct", ...ONLY_RENAMES, ...revisions, "--"];
    return parsed(await this.git.run(this.root, args));
  }
}

async function findStaged(git: Git, root: string, head: string): Promise<GitRename[]> {
  const output = await git.run(root, ["diff-index", "--cached", ...ONLY_RENAMES, head, "--"]);
  return output ? parsed(output, { earliest: (await commitTime(git, root, head)) + 1000 }) : [];
}

/** Git starts only if HEAD or what is staged has changed. */
export async function stagedRenames(git: Git, root: string, head: string, store: Cache): Promise<GitRename[]> {
  const key = `staged renames:${root}`;
  const stamp = JSON.stringify([head, checkoutStamps(root, new Disk())?.index]);
  let known = parseIndexed(store.cached(key) ?? "null") as { stamp: string; renames: GitRename[] } | null;
  if (known?.stamp !== stamp) {
    known = { stamp, renames: await findStaged(git, root, head) };
    store.cache(key, JSON.stringify(known));
  }
  // A new file that has the old name came after the rename.
  const bornAt = (name: string) => statOf(childOf(root, name))?.birthtimeMs || undefined;
  return known.renames.map((rename) => ({ ...rename, latest: bornAt(rename.from) }));
}

/** From an ISO time on, oldest first: those in a commit's history, or by default those of HEAD and the staged ones. */
export async function gitRenames(
  git: Git,
  { root }: Checkout,
  { since, commit }: { since: string; commit?: string },
  store: Cache,
): Promise<GitRename[]> {
  const stamps = checkoutStamps(root, new Disk());
  if (!stamps) return [];
  const finder = new RenameFinder(git, root, since, store);
  const committed = await finder.ofHead(stamps);
  if (commit !== undefined) return finder.upTo(commit, committed);
  return committed.head === undefined
    ? []
    : [...committed.renames, ...(await stagedRenames(git, root, committed.head, store))];
}
