import { type Checkout, sameRepository } from "../model/checkouts";
import { memo } from "../model/collections";
import { pathKey } from "../model/paths";
import { type Disk, exists, parentOf } from "./disk";
import { listedRoots, readCheckout } from "./git-files";

interface Memory {
  all(): ReadonlyMap<string, Checkout>;
  remember(checkouts: readonly Checkout[]): void;
}

/** The checkouts that need no weighing of evidence: on disk, in git's worktree list, or seen earlier. */
export class KnownCheckouts {
  private readonly listed = new Set<string>();

  constructor(
    private readonly disk: Disk,
    private readonly memory: Memory,
  ) {}

  private readonly onDisk = memo((folder) => {
    const checkout = readCheckout(folder, this.disk);
    if (checkout) this.memory.remember([checkout, ...this.deletedWorktreesOf(checkout)]);
    return checkout;
  });

  /** The innermost checkout that holds this real path. */
  readonly holding: (path: string) => Checkout | undefined = memo((path) => {
    const present = this.onDisk(path);
    if (present) return present;
    const parent = parentOf(path);
    const outer = parent === undefined ? undefined : this.holding(parent);
    const earlier = this.memory.all().get(pathKey(path));
    // A nested repository that lost its .git and kept its files has become part of the outer one.
    return earlier && (!outer || this.disk.isGone(path)) ? earlier : outer;
  });

  /** Gone with its git folder, and with no remote to know it by: it may be one that is elsewhere now. */
  mayHaveMoved({ root, commonDir, clonedFrom, remote }: Checkout): boolean {
    return !remote && !exists(clonedFrom ?? commonDir) && this.disk.isGone(root);
  }

  /** Every known checkout, present or gone. */
  all(): Checkout[] {
    return [...this.memory.all().values()];
  }

  of(repository: Checkout): Checkout[] {
    return this.all()
      .filter((checkout) => sameRepository(checkout, repository))
      .flatMap(({ root }) => {
        const now = this.holding(root);
        return now?.root === root && sameRepository(now, repository) ? [now] : [];
      });
  }

  /** Also looks at the worktrees that are there, so that they are remembered once they have gone. */
  private deletedWorktreesOf(checkout: Checkout): Checkout[] {
    if (this.listed.has(checkout.commonDir)) return [];
    this.listed.add(checkout.commonDir);
    return listedRoots(checkout.commonDir, this.disk)
      .filter((root) => root !== checkout.root && (!exists(root) || !this.onDisk(root)))
      .map((root) => ({ ...checkout, root }));
  }
}
