import { type Checkout, sameRepository } from "../../model/checkouts";
import { memo } from "../../model/collections";
import { baseName, pathBelow, pathKey } from "../../model/paths";
import { remoteKey, repositoryName } from "../../model/remotes";
import { lineage, parentOf } from "../../repository/disk";
import type { Git } from "../../repository/git";
import { historyStamp } from "../../repository/git-files";
import { GitHistory } from "../../repository/git-history";
import { filesBelow, FolderContent } from "./folder-content";
import type { SessionOrigin } from "./records";
import type { Start, Survey } from "./survey";

const PROVEN = "checkout";
const DAY_MS = 86_400_000;
/** Where people and tools keep worktrees inside a repository; a package does not lie there. */
const SET_APART = /(?:^|\/)(?:\.[^/]+|[^/]*worktrees?[^/]*)\//i;

const nameOf = ({ remote, repository }: SessionOrigin) => (repositoryName(remote ?? "") ?? repository)?.toLowerCase();

/** Weighs the evidence that a folder which is gone, and was never seen, was a checkout of one repository. */
export class VanishedCheckouts {
  private readonly history?: GitHistory;
  private readonly content: FolderContent;
  private readonly remotes: string[];
  private commits?: Promise<Set<string>>;
  private formerNames?: Set<string | undefined>;
  private repositoryStamp?: string;

  constructor(
    private readonly survey: Survey,
    private readonly repository: Checkout,
    private readonly git: Git,
  ) {
    this.remotes = [repository.remote, repository.upstream].flatMap((remote) => remote ?? []);
    this.history = git.allowed ? new GitHistory(git, repository.root) : undefined;
    this.content = new FolderContent(survey.records, repository.root, this.history, () =>
      survey.checkouts.all().flatMap((other) => (sameRepository(other, repository) ? [] : [other.root])),
    );
  }

  /** Whether exactly this real folder was the root of a checkout. */
  readonly wasRoot: (folder: string) => Promise<boolean> = memo(async (folder) => {
    if (!this.isUnexplained(folder) || this.recordsAnotherRepository(folder)) return false;
    const { records } = this.survey;
    const key = `vanished:${this.repository.commonDir}:${this.repository.remote ?? ""}:${pathKey(folder)}`;
    const verdict = records.cached(key);
    if (verdict === PROVEN) return true;
    const stamp = this.evidenceStamp(folder);
    if (verdict === stamp) return false;
    const proven = await this.git.optional(this.weigh(folder));
    if (proven === undefined) return false;
    records.cache(key, proven ? PROVEN : stamp);
    return proven;
  });

  /** The innermost vanished checkout that held this real folder. */
  async rootAbove(folder: string | undefined): Promise<string | undefined> {
    for (const candidate of folder === undefined ? [] : this.unexplainedFrom(folder)) {
      if (await this.wasRoot(candidate)) return candidate;
    }
    return undefined;
  }

  recordsThisRemote(origin: SessionOrigin): boolean {
    const remote = origin.remote && remoteKey(origin.remote);
    return remote ? this.remotes.includes(remote) : this.hasName(nameOf(origin));
  }

  /** By name alone, since an ssh alias hides the host. */
  recordsAnotherRemote(origin: SessionOrigin): boolean {
    const name = nameOf(origin);
    if (name === undefined || this.hasName(name)) return false;
    // Sessions in a checkout that is still there tell what the repository was called before.
    this.formerNames ??= new Set(
      this.survey.starts().flatMap(({ folder, origins }) => {
        const checkout = this.survey.checkouts.holding(folder);
        const isOurs = checkout && sameRepository(checkout, this.repository) && !this.survey.disk.isGone(folder);
        return isOurs ? origins.map(nameOf) : [];
      }),
    );
    return !this.formerNames.has(name);
  }

  private hasName(name: string | undefined): boolean {
    return name !== undefined && this.remotes.some((remote) => remote.endsWith(`/${name}`));
  }

  private isUnexplained(folder: string): boolean {
    return parentOf(folder) !== undefined && this.survey.disk.isGone(folder) && this.holderOf(folder)?.root !== folder;
  }

  private holderOf(folder: string): Checkout | undefined {
    const { checkouts } = this.survey;
    const holder = checkouts.holding(folder);
    const isInDoubt =
      holder?.root === folder && !sameRepository(holder, this.repository) && checkouts.mayHaveMoved(holder);
    return isInDoubt ? checkouts.holding(parentOf(folder) ?? folder) : holder;
  }

  private unexplainedFrom(folder: string): string[] {
    const folders = lineage(folder);
    const end = folders.findIndex((one) => !this.isUnexplained(one));
    return folders.slice(0, end);
  }

  /** The sessions for which this folder could have been the root. */
  private originsOf(start: Start, folder: string): SessionOrigin[] {
    return start.origins.filter(({ gitRoot }) => !gitRoot || this.isSameFolder(gitRoot, folder));
  }

  private isSameFolder(recorded: string, folder: string): boolean {
    return pathKey(this.survey.disk.real(recorded)) === pathKey(folder);
  }

  private recordsAnotherRepository(folder: string): boolean {
    const origins = this.survey.startsUnder(folder).flatMap((start) => this.originsOf(start, folder));
    return origins.some((one) => this.recordsAnotherRemote(one)) && !origins.some((one) => this.recordsThisRemote(one));
  }

  /** A "no" holds until this changes. The day stands in for what is too costly to watch, such as uncommitted files. */
  private evidenceStamp(folder: string): string {
    const { survey } = this;
    this.repositoryStamp ??= [historyStamp(this.repository.commonDir), !!this.history].join();
    const sessions = survey.startsUnder(folder).flatMap(({ origins }) => origins);
    const facts = sessions.flatMap(({ id, remote, commit, gitRoot }) => [id, remote, commit, gitRoot]).filter(Boolean);
    const paths = survey.spellingsOf(folder).map((spelling) => survey.records.pathsUnder(spelling).length);
    return [this.repositoryStamp, facts.length, paths, Math.floor(Date.now() / DAY_MS)].join();
  }

  private async weigh(folder: string): Promise<boolean> {
    const witnesses = await this.witnessesUnder(folder);
    if (witnesses.some(({ origin }) => origin.gitRoot)) return true;

    const holder = this.holderOf(folder);
    const isOurs = holder && sameRepository(holder, this.repository);
    // A repository above ours, such as a home folder's dotfiles, says nothing of what lies beside ours.
    if (holder && !isOurs && pathBelow(holder.root, this.repository.root) === undefined && witnesses.length === 0) {
      return false;
    }
    const outer = (await this.rootAbove(parentOf(folder))) ?? (isOurs ? holder.root : undefined);
    const inside = outer === undefined ? undefined : pathBelow(outer, folder);
    const isSetApart = inside !== undefined && SET_APART.test(inside);
    const files = filesBelow(this.survey.records, this.survey.spellingsOf(folder));

    // A session in a package records the same remote and commit as one in a worktree.
    const witnessed =
      (inside === undefined || isSetApart) && witnesses.some(({ cwd }) => this.bestRoot(cwd) === folder);
    if (!witnessed && this.content.fit(files.map(({ relative }) => relative)) === 0 && !this.isNamedAfter(folder)) {
      return false;
    }
    if (inside !== undefined && (await this.history?.everTracked(inside))) return false;
    if (witnessed) return true;
    const nearby = inside === undefined ? this.isNamedAfter(folder) : isSetApart || (await this.isUntracked(inside));
    return this.content.agrees(files, nearby);
  }

  /** The sessions that started there and recorded this repository's remote, or one of its commits. */
  private async witnessesUnder(folder: string): Promise<{ cwd: string; origin: SessionOrigin }[]> {
    const witnesses = [];
    for (const start of this.survey.startsUnder(folder)) {
      for (const origin of this.originsOf(start, folder)) {
        if (this.recordsThisRemote(origin) || (await this.hasCommit(origin.commit))) {
          witnesses.push({ cwd: start.folder, origin });
        }
      }
    }
    return witnesses;
  }

  private async hasCommit(commit: string | undefined): Promise<boolean> {
    if (!commit || !this.history) return false;
    this.commits ??= this.history.commitsAmong(this.survey.records.origins().flatMap((origin) => origin.commit ?? []));
    return (await this.commits).has(commit);
  }

  /** A session may have started in a subfolder: the root is where the names recorded below its folder fit best. */
  private readonly bestRoot = memo((cwd) => {
    const names = filesBelow(this.survey.records, this.survey.spellingsOf(cwd)).map(({ relative }) => relative);
    let best = { root: cwd, fit: this.content.fit(names) };
    for (const root of this.unexplainedFrom(cwd).slice(1)) {
      const subfolder = pathBelow(root, cwd) ?? "";
      const fit = this.content.fit([subfolder, ...names.map((name) => `${subfolder}/${name}`)]);
      if (fit > best.fit) best = { root, fit };
    }
    return best.root;
  });

  private async isUntracked(inside: string): Promise<boolean> {
    return (await this.history?.everTracked(inside.replace(/\/.*/, ""))) === false;
  }

  /** As in "shop-fix" or "worktrees/shop/fix". It only lowers how much content must agree. */
  private isNamedAfter(folder: string): boolean {
    const { root, repository } = this.repository;
    const names = [baseName(root), baseName(repository ?? root)].map((name) => name.toLowerCase());
    const ownParts = lineage(folder).filter((part) => pathBelow(part, root) === undefined);
    return ownParts.slice(0, 3).some((part) => {
      const words = `-${baseName(part).toLowerCase()}-`.replace(/[._ ]/g, "-");
      return /worktree/.test(words) || names.some((name) => words.includes(`-${name.replace(/[._ ]/g, "-")}-`));
    });
  }
}
