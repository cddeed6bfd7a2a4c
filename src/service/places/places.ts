import { normalize as native } from "node:path";
import { type Checkout, sameRepository } from "../../model/checkouts";
import type { RecordedPath } from "../../model/indexed";
import type { PathMappings } from "../../model/path-mappings";
import { baseName, pathBelow, slashed } from "../../model/paths";
import { childOf, exists, parentOf, statOf } from "../../repository/disk";
import type { Git } from "../../repository/git";
import { branchOf } from "../../repository/git-files";
import { GitHistory } from "../../repository/git-history";
import { RememberedCheckouts } from "../../store/checkouts";
import type { Records } from "./records";
import { RepositoryPlaces } from "./repository-places";
import { Survey } from "./survey";

/** A file or folder by its name in a repository, which is the same in every checkout. */
interface Place {
  repository: RepositoryPlaces;
  root: string;
  relative: string;
}

/** One checkout, as the place from which all others are seen. */
export interface Viewpoint {
  /** What a path that was recorded in any checkout is called in this one. It may be slow. */
  nameOf: (recorded: string) => Promise<string>;
  realOf: (path: string) => string;
  /** Unless the path is in no repository. */
  repository?: {
    /** The one that git is asked in. */
    checkout: Checkout;
    /** Of the checkout that `nameOf` gives names in, which may be gone. */
    root: string;
    /** No session of this repository started before this ISO time. Undefined if there is none. */
    firstStart?: string;
  };
}

/** Which repository a session or a recorded path belongs to. docs/repositories.md has the method. */
export class Places {
  private readonly memory: RememberedCheckouts;
  private readonly repositories = new Map<string, RepositoryPlaces>();
  private current?: Survey;

  constructor(
    private readonly records: Records,
    private readonly git: Git,
    private readonly options: { store: string; workspace: string[]; pathMappings?: PathMappings },
  ) {
    this.memory = new RememberedCheckouts(options.store);
  }

  /** What answers depend on besides the index and the disk. */
  get basis(): string {
    return JSON.stringify([this.options, this.git.allowed]);
  }

  /** Drops what a change to the index or the disk may have made stale. */
  invalidate(): void {
    if (this.current) this.memory.reload();
    this.current = undefined;
    this.repositories.clear();
  }

  /** What the disk, or the memory of a folder seen earlier, says of a session's folder. It starts no process. */
  describe(cwd: string): { gitRoot?: string; repository?: string } {
    const checkout = this.checkoutOf(cwd);
    const folder = this.survey.disk.real(cwd);
    const linked = [...this.repositories.values()].find(({ startFolders }) => startFolders.has(folder));
    const repository = checkout?.repository ?? linked?.checkout.repository;
    return { ...(checkout && { gitRoot: native(checkout.root) }), ...(repository && { repository }) };
  }

  /** Has `describe` name this repository ("owner/name") also for the vanished folders that evidence ties to it. */
  async link(repository: string): Promise<void> {
    const { checkouts } = this.survey;
    for (const { folder } of this.survey.starts()) checkouts.holding(folder);
    const named = checkouts.all().find((one) => one.repository?.toLowerCase() === repository.toLowerCase());
    if (named) await this.repositoryOf(named).sessions();
  }

  /** The sessions that started or wrote in any checkout of these folders' repositories; outside one, in the folder. */
  async sessionsIn(folders: string[]): Promise<Set<string>> {
    const ids: string[][] = [];
    for (const folder of folders) {
      const checkout = this.checkoutOf(folder);
      ids.push(checkout ? [...(await this.repositoryOf(checkout).sessions())] : this.sessionsUnder(folder));
    }
    return new Set(ids.flat());
  }

  /** The recorded paths that mean this absolute file, or lie below this folder, in any checkout of its repository. */
  async recordedPathsOf(path: string, wasFile = false): Promise<RecordedPath[]> {
    const { disk } = this.survey;
    const real = this.survey.realFolder(path);
    const stats = statOf(real);
    const found: RecordedPath[][] = [];
    for (const name of stats?.isFile() ? this.namesOfFile(path) : [real]) {
      const place = await this.placeOf(name, stats?.isDirectory() ? name : parentOf(name));
      if (!place) {
        found.push(...this.survey.spellingsOf(name).map((spelling) => this.records.pathsUnder(spelling)));
        found.push(this.records.pathsNamed(baseName(name)).filter((one) => disk.inRealFolder(one.path) === name));
        continue;
      }
      const { repository, relative } = place;
      // What is gone may have been a file or a folder.
      if (!wasFile && !stats?.isFile()) found.push(await repository.pathsInFolder(relative));
      if (relative && (wasFile || !stats?.isDirectory())) found.push(await repository.pathsOfFile(relative));
    }
    return [...new Map(found.flat().map((recorded) => [recorded.id, recorded])).values()];
  }

  /** From the checkout that holds or held this path. */
  async viewFrom(path: string): Promise<Viewpoint> {
    const { disk } = this.survey;
    const real = this.survey.realFolder(path);
    const place = await this.placeOf(real, parentOf(real));
    const nameOf = async (recorded: string) => {
      const name = disk.inRealFolder(recorded);
      const root = await place?.repository.rootOf(parentOf(name) ?? name);
      const relative = root === undefined ? undefined : pathBelow(root, name);
      return place && relative ? childOf(place.root, relative) : name;
    };
    const starts = this.records.origins().flatMap(({ startTime }) => startTime ?? []);
    const firstStart = starts.length > 0 ? starts.reduce((a, b) => (a < b ? a : b)) : undefined;
    const repository = place && { checkout: place.repository.checkout, root: place.root, firstStart };
    return { nameOf, realOf: disk.real, repository };
  }

  /** For each of a session's files, a short name and where it is now: in the workspace's checkout if it is there. */
  async locate(paths: string[], cwd: string | undefined): Promise<{ label: string; localPath?: string }[]> {
    const located = [];
    for (const path of paths) {
      const real = this.survey.disk.inRealFolder(path);
      const place = await this.placeOf(real, parentOf(real), cwd);
      const label = place?.relative ?? (cwd === undefined ? undefined : pathBelow(cwd, path));
      const localPath = (place ? this.copiesOf(place, path) : [slashed(path), real]).find(exists);
      located.push({ label: label === "" ? "." : (label ?? path), ...(localPath && { localPath: native(localPath) }) });
    }
    return located;
  }

  /** A file's name in the checkout that holds it, if git may be asked about it. */
  forGit(path: string): { checkout: Checkout; relative: string } | undefined {
    const real = this.survey.disk.real(path);
    const checkout = this.git.allowed ? this.survey.checkouts.holding(real) : undefined;
    const relative = checkout && pathBelow(checkout.root, real);
    return checkout && relative !== undefined ? { checkout, relative } : undefined;
  }

  branchAt(folder: string): string | undefined {
    const checkout = this.checkoutOf(folder);
    return checkout && branchOf(checkout.root, this.survey.disk);
  }

  /** For a session whose folder is gone: the root of a checkout of its repository that is there. */
  async nearestRoot(sessionId: string, cwd: string | undefined): Promise<string | undefined> {
    const own = cwd === undefined ? undefined : this.checkoutOf(cwd);
    const ownRoot = own && this.repositoryOf(own).checkout.root;
    if (ownRoot && exists(ownRoot)) return native(ownRoot);
    for (const checkout of this.survey.workspace) {
      if ((await this.repositoryOf(checkout).sessions()).has(sessionId)) return native(checkout.root);
    }
    return undefined;
  }

  /** Of a session's repository, if it is on this machine and git may run. */
  async historyOf(sessionId: string, cwd: string | undefined): Promise<GitHistory | undefined> {
    const root = this.git.allowed ? await this.nearestRoot(sessionId, cwd) : undefined;
    return root === undefined ? undefined : new GitHistory(this.git, root);
  }

  private get survey(): Survey {
    return (this.current ??= new Survey(this.records, this.memory, this.options.workspace, this.options.pathMappings));
  }

  private checkoutOf(folder: string): Checkout | undefined {
    return this.survey.checkouts.holding(this.survey.realFolder(folder));
  }

  private repositoryOf(checkout: Checkout): RepositoryPlaces {
    // Evidence is weighed against files, so a checkout that is gone hands over to one that is there.
    const present = [checkout, ...(exists(checkout.root) ? [] : this.survey.checkouts.of(checkout))];
    const chosen = present.find(({ root }) => exists(root)) ?? checkout;
    const repository = this.repositories.get(chosen.root) ?? new RepositoryPlaces(this.survey, chosen, this.git);
    this.repositories.set(chosen.root, repository);
    return repository;
  }

  private async placeOf(path: string, folder: string | undefined, cwd?: string): Promise<Place | undefined> {
    if (folder === undefined) return undefined;
    const { checkouts, workspace } = this.survey;
    const likely = [checkouts.holding(path), cwd === undefined ? undefined : this.checkoutOf(cwd), ...workspace];
    for (const checkout of likely.filter((one) => one !== undefined)) {
      const repository = this.repositoryOf(checkout);
      const root = checkout.root === path ? path : await repository.rootOf(folder);
      const relative = root === undefined ? undefined : pathBelow(root, path);
      if (root !== undefined && relative !== undefined) return { repository, root, relative };
    }
    return undefined;
  }

  /** A file, the link by which it was asked for, and the links to it in its own folder. */
  private namesOfFile(path: string): Set<string> {
    const { disk } = this.survey;
    const real = disk.real(path);
    const links = disk.linksIn(parentOf(real) ?? real).filter((link) => disk.real(link) === real);
    return new Set([real, disk.inRealFolder(path), ...links]);
  }

  private copiesOf({ repository, relative }: Place, recorded: string): string[] {
    const { checkouts, workspace } = this.survey;
    const open = workspace.filter((checkout) => sameRepository(checkout, repository.checkout));
    const inWorkspace = open.map(({ root }) => this.asOpened(childOf(root, relative)));
    const elsewhere = checkouts.of(repository.checkout).map(({ root }) => childOf(root, relative));
    return [...inWorkspace, slashed(recorded), ...elsewhere];
  }

  /** In the spelling of the workspace's folder, or the editor would take it for a second file. */
  private asOpened(path: string): string {
    for (const folder of this.options.workspace) {
      const relative = pathBelow(this.survey.disk.real(folder), path);
      if (relative !== undefined) return childOf(slashed(folder), relative);
    }
    return path;
  }

  private sessionsUnder(folder: string): string[] {
    const real = this.survey.realFolder(folder);
    const started = this.survey.startsUnder(real).flatMap(({ origins }) => origins.map(({ id }) => id));
    return [...started, ...this.survey.spellingsOf(real).flatMap((spelling) => this.records.writersUnder(spelling))];
  }
}
