// Which repository here a folder of another machine belonged to, by what that machine says of its checkouts.
import { type Checkout, type DeclaredCheckout, remotesOf, sameRepository } from "../../model/checkouts";
import { entryOf } from "../../model/collections";
import { pathKey } from "../../model/paths";
import { GitHistory } from "../../repository/git-history";
import type { EvidenceSources } from "./checkout-evidence";

/** For one round of weighing. */
export class DeclaredCheckouts {
  private readonly byOrigin = new Map<number, Map<string, DeclaredCheckout>>();
  private readonly commits = new Map<string, Promise<boolean | undefined>>();

  /** `clones`: one checkout, that is on disk, of each repository known. */
  constructor(
    private readonly sources: EvidenceSources,
    private readonly clones: readonly Checkout[],
  ) {}

  /** Undefined unless exactly this folder was a checkout's root, and one repository here fits it. */
  async repositoryAt(origin: number, root: string): Promise<Checkout | undefined> {
    const load = () => new Map(this.sources.index.origins.checkoutsOf(origin).map((one) => [pathKey(one.root), one]));
    const declared = entryOf(this.byOrigin, origin, load).get(pathKey(root));
    if (!declared) return undefined;
    const fitting = [];
    for (const clone of this.clones) if (await this.fits(declared, clone)) fitting.push(clone);
    // Projects that were made from one template have the same first commit.
    const sameSource = fitting.filter((clone) => hasSameSource(declared, clone));
    const [first, ...others] = sameSource.length > 0 ? sameSource : fitting;
    return first && others.every((other) => sameRepository(other, first)) ? first : undefined;
  }

  /** A path means another folder on each machine, so a remote that is only a path counts when git cannot say more. */
  private async fits(declared: DeclaredCheckout, clone: Checkout): Promise<boolean> {
    const { remote, upstream, firstCommits = [] } = declared;
    if (remote && clone.remote) return remotesOf(clone).includes(remote) || upstream === clone.remote;
    const key = [clone.commonDir, ...firstCommits].join();
    const sharesHistory = await entryOf(this.commits, key, () => this.hasAnyOf(clone, firstCommits));
    return sharesHistory ?? (declared.clonedFrom !== undefined && declared.clonedFrom === clone.clonedFrom);
  }

  private async hasAnyOf(clone: Checkout, commits: readonly string[]): Promise<boolean | undefined> {
    const { git } = this.sources;
    if (!git.allowed || commits.length === 0) return undefined;
    const found = await git.optional(new GitHistory(git, clone.root).commitsAmong(commits));
    return found && found.size > 0;
  }
}

const hasSameSource = ({ remote, clonedFrom }: DeclaredCheckout, clone: Checkout) =>
  remote ? remote === clone.remote : clonedFrom !== undefined && clonedFrom === clone.clonedFrom;
