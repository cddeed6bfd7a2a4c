import { type Checkout, sameRepository } from "../model/checkouts";
import { groupBy, memo } from "../model/collections";
import { parentOf, pathKey } from "../model/paths";
import { compareText } from "../model/text";
import { type Disk, exists, lineage } from "./disk";
import { listedRoots, readCheckout } from "./git-files";

interface Memory {
  all(): ReadonlyMap<string, Checkout>;
  remember(checkouts: readonly Checkout[]): void;
}

/** The checkouts that need no weighing of evidence: on disk, in git's worktree list, or seen earlier. */
export class KnownCheckouts {
  private readonly listed = new Set<string>();
  private rememberedByClone?: Map<string, Checkout[]>;

  constructor(
    readonly disk: Disk,
    private readonly memory: Memory,
  ) {}

  private readonly onDisk = memo((folder) => {
    const checkout = readCheckout(folder, this.disk);
    if (checkout) this.memory.remember([checkout, ...this.deletedWorktreesOf(checkout)]);
    return checkout;
  });

  /** To be called before `holding`, whose answers depend on the worktrees that the checkouts seen so far list. */
  lookAt(folders: readonly string[]): void {
    for (const folder of folders) for (const path of lineage(this.disk.real(folder))) this.onDisk(path);
  }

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

  /** Those of these checkouts that are on disk. */
  present(checkouts: readonly Checkout[]): Checkout[] {
    return checkouts.filter(({ root, commonDir }) => this.onDisk(root)?.commonDir === commonDir);
  }

  /** One checkout that is on disk for each known clone: one of the `preferred`, else the main one. */
  clones(preferred: readonly Checkout[]): Checkout[] {
    const isMain = ({ root, commonDir }: Checkout) => Number(parentOf(commonDir) === root);
    const others = this.all().sort((a, b) => isMain(b) - isMain(a) || compareText(a.root, b.root));
    const byClone = groupBy([...preferred, ...others], ({ commonDir }) => commonDir);
    return [...byClone.values()].flatMap((checkouts) => checkouts.find((one) => this.present([one]).length > 0) ?? []);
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
    const listed = listedRoots(checkout.commonDir, this.disk).filter(
      (root) => root !== checkout.root && (!exists(root) || !this.onDisk(root)),
    );
    return [...listed, ...this.goneUnderAnotherRemote(checkout)].map((root) => ({ ...checkout, root }));
  }

  /** The roots of this clone's worktrees that went before its remote was changed. They take the new name too. */
  private goneUnderAnotherRemote({ commonDir, remote }: Checkout): string[] {
    this.rememberedByClone ??= groupBy(this.all(), (one) => one.commonDir);
    const outdated = (this.rememberedByClone.get(commonDir) ?? []).filter((one) => one.remote !== remote);
    return outdated.map(({ root }) => root).filter((root) => this.disk.isGone(root));
  }
}
