/** A clone's git folder, and where it came from. Paths are real, with forward slashes. */
export interface Repository {
  /** The git folder that a clone shares with its worktrees. */
  commonDir: string;
  /** The `remoteKey` of the main remote. */
  remote?: string;
  /** The `remoteKey` of what a fork was made from. */
  upstream?: string;
  /** "owner/name" of the main remote. */
  repository?: string;
  /** The `commonDir` of the local folder that this one was cloned from. */
  clonedFrom?: string;
}

/** A working copy of a repository: a clone or one of its worktrees. */
export interface Checkout extends Repository {
  root: string;
}

export function sameRepository(a: Repository, b: Repository): boolean {
  if ((a.clonedFrom ?? a.commonDir) === (b.clonedFrom ?? b.commonDir) || a.commonDir === b.commonDir) return true;
  if (!a.remote || !b.remote) return false;
  return a.remote === b.remote || a.remote === b.upstream || a.upstream === b.remote;
}

/** The `remoteKey`s by which a transcript may name this repository. */
export const remotesOf = ({ remote, upstream }: Repository): string[] =>
  [remote, upstream].filter((key) => key !== undefined);

/** The names by which a transcript may know it where it records no remote: each ending of a remote's path. */
export function namesOf(repository: Repository): string[] {
  return remotesOf(repository).flatMap((remote) => {
    const [, ...segments] = remote.split("/");
    return segments.map((_, first) => segments.slice(first).join("/"));
  });
}

/** What another of the user's machines says of one of its checkouts. `root` is spelled as its transcripts spell it. */
export interface DeclaredCheckout extends Omit<Checkout, "commonDir" | "repository"> {
  /** The commits without a parent, by which a repository is known that has no remote on a network. */
  firstCommits?: string[];
}
