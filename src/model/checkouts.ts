/** A working copy of a repository: a clone or one of its worktrees. Paths are real, with forward slashes. */
export interface Checkout {
  root: string;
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

export function sameRepository(a: Checkout, b: Checkout): boolean {
  if ((a.clonedFrom ?? a.commonDir) === (b.clonedFrom ?? b.commonDir) || a.commonDir === b.commonDir) return true;
  if (!a.remote || !b.remote) return false;
  return a.remote === b.remote || a.remote === b.upstream || a.upstream === b.remote;
}
