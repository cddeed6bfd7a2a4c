import { normalize as native } from "node:path";
import { type Checkout, namesOf, remotesOf, sameRepository } from "../../model/checkouts";
import { groupBy } from "../../model/collections";
import type { RecordedPath } from "../../model/indexed";
import { baseName, isWindowsPath, parentOf, pathBelow, pathKey, slashed } from "../../model/paths";
import { childOf, type Disk, exists, lineage, statOf } from "../../repository/disk";
import { branchOf } from "../../repository/git-files";
import type { KnownCheckouts } from "../../repository/known-checkouts";
import type { PlacedPath, Placements } from "../../store/placements";
import type { SessionScope } from "../../store/sessions";
import { LOCAL_ORIGIN } from "../../store/source-tables";

/** A file or folder by its name in a repository, which is the same in every checkout. */
export interface RepositoryPath {
  checkout: Checkout;
  relative: string;
}

/** What a session's paths are relative to, and on which machine. */
export interface RecordedIn {
  cwd?: string;
  origin?: number;
}

/** One checkout, as the place from which all others are seen. */
export interface Viewpoint {
  /** What a path that was recorded in any checkout is called in this one. */
  nameOf: (recorded: string) => string;
  realOf: (path: string) => string;
  /** Unless the path is in no repository. */
  repository?: {
    /** The one that git is asked in. */
    checkout: Checkout;
    /** Of the checkout that `nameOf` gives names in, which may be gone. */
    root: string;
  };
}

const realPathOf = ({ realFolder, path }: PlacedPath) => childOf(realFolder, baseName(path));

/** Which repository a path belongs to, for one question: from the index's placements and the disk as it is now. */
export class Places {
  private readonly disk: Disk;
  private readonly workspace: readonly string[];
  private readonly allowsGit: boolean;

  constructor(
    private readonly placements: Placements,
    private readonly known: KnownCheckouts,
    { workspace, allowsGit }: { workspace: readonly string[]; allowsGit: boolean },
  ) {
    this.disk = known.disk;
    this.workspace = workspace;
    this.allowsGit = allowsGit;
  }

  /** What answers depend on besides the index and the disk. */
  get basis(): string {
    return JSON.stringify([this.placements.settings, this.workspace]);
  }

  /** With mappings applied and links resolved. */
  realOf(path: string): string {
    return this.disk.real(path);
  }

  /** The checkout that holds or held this path. */
  checkoutOf(path: string): Checkout | undefined {
    return this.checkoutAt(this.disk.real(path));
  }

  /** The same for a path that a transcript of this origin names. */
  recordedCheckoutOf(path: string, origin: number): Checkout | undefined {
    return origin === LOCAL_ORIGIN ? this.checkoutOf(path) : this.checkoutAt(slashed(path), origin);
  }

  /** These folders' repositories with all their checkouts; outside a repository, the folder and what is below it. */
  scopeOf(folders: readonly string[]): SessionScope {
    const checkouts = folders.flatMap((folder) => this.checkoutOf(folder) ?? []);
    return {
      repositories: checkouts.flatMap((checkout) => this.placements.rowsOf(checkout)),
      folders: folders.filter((folder) => !this.checkoutOf(folder)).map((folder) => pathKey(this.disk.real(folder))),
      remotes: checkouts.flatMap(remotesOf),
      names: checkouts.flatMap(namesOf),
    };
  }

  /**
   * The recorded paths that mean this absolute file, or lie below this folder, in any checkout of its repository. Outside
   * any repository, it is a path on the disk of `origin`.
   */
  recordedPathsOf(path: string, wasFile = false, origin = LOCAL_ORIGIN): RecordedPath[] {
    if (origin !== LOCAL_ORIGIN && !this.checkoutOf(path))
      return [...this.pathsAt(origin, path), ...(wasFile ? [] : this.placements.pathsUnder(origin, path))];
    const real = this.disk.real(path);
    const isFile = statOf(real)?.isFile() ?? false;
    // What is gone may have been a file or a folder.
    const found = (isFile ? this.namesOfFile(path) : [real]).flatMap((name) => [
      ...this.pathsMeaning(name),
      ...(isFile || wasFile ? [] : this.pathsBelow(name)),
    ]);
    return [...new Map(found.map(({ id, path: recorded }) => [id, { id, path: recorded }])).values()];
  }

  /** The files that sessions wrote in any checkout of this one's repository, by their names from the root. */
  writtenFilesOf(checkout: Checkout): Map<string, RecordedPath[]> {
    const written = this.placements.writtenPaths(this.placements.rowsOf(checkout));
    return groupBy(written, (recorded) => pathBelow(recorded.root ?? "", realPathOf(recorded)) ?? "");
  }

  /** From the checkout that holds or held this path. */
  viewFrom(path: string): Viewpoint {
    const checkout = this.checkoutOf(path);
    const nameOf = (recorded: string) => {
      const relative = checkout && this.nameIn(checkout, slashed(recorded));
      return checkout && relative ? childOf(checkout.root, relative) : this.disk.inRealFolder(recorded);
    };
    const repository = checkout && { checkout: this.presentCheckoutOf(checkout) ?? checkout, root: checkout.root };
    return { nameOf, realOf: this.disk.real, repository };
  }

  /** A short name for a session's file, and where it is now: in the workspace's checkout if it is there. */
  locate(path: string, { cwd, origin = LOCAL_ORIGIN }: RecordedIn): { label: string; localPath?: string } {
    const isLocal = origin === LOCAL_ORIGIN;
    const real = isLocal ? this.disk.inRealFolder(path) : slashed(path);
    const named = this.repositoryPathOf(real, origin);
    const label = named?.relative ?? (cwd === undefined ? undefined : pathBelow(cwd, path)) ?? path;
    const asRecorded = isLocal ? [slashed(path), real] : [];
    const localPath = (named ? this.copiesOf(named, asRecorded) : asRecorded).find(exists);
    return { label: label || ".", ...(localPath && { localPath: native(localPath) }) };
  }

  /** A file's name in the checkout that holds it, if git may be asked about it. */
  forGit(path: string): RepositoryPath | undefined {
    const real = this.disk.real(path);
    const checkout = this.allowsGit ? this.known.holding(real) : undefined;
    const relative = checkout && pathBelow(checkout.root, real);
    return checkout && relative !== undefined ? { checkout, relative } : undefined;
  }

  branchAt(folder: string): string | undefined {
    const checkout = this.checkoutOf(folder);
    return checkout && branchOf(checkout.root, this.disk);
  }

  /** A checkout that is on disk, of the repository that a session's folder belongs to. */
  presentCheckoutFor({ cwd, origin = LOCAL_ORIGIN }: RecordedIn): Checkout | undefined {
    if (cwd === undefined) return undefined;
    const own = this.recordedCheckoutOf(cwd, origin);
    return own && this.presentCheckoutOf(own, origin);
  }

  /** The checkouts that the open folders are in. */
  workspaceCheckouts(): Checkout[] {
    return this.workspace.flatMap((folder) => this.known.holding(this.disk.real(folder)) ?? []);
  }

  /** The innermost: one that the disk knows, or one below it that evidence has found. */
  private checkoutAt(real: string, origin = LOCAL_ORIGIN): Checkout | undefined {
    const isLocal = origin === LOCAL_ORIGIN;
    const holder = isLocal ? this.known.holding(real) : undefined;
    for (const folder of lineage(real)) {
      if (isLocal && exists(folder) && statOf(folder)?.isDirectory() && !this.disk.isGone(folder)) break;
      const inferred = this.placements.inferredCheckoutAt(origin, folder);
      if (inferred) return inferred;
      if (folder === holder?.root) break;
    }
    return holder;
  }

  private repositoryPathOf(real: string, origin = LOCAL_ORIGIN): RepositoryPath | undefined {
    const checkout = this.checkoutAt(real, origin);
    const relative = checkout && pathBelow(checkout.root, real);
    return checkout && relative !== undefined ? { checkout, relative } : undefined;
  }

  /** A recorded path's name in this repository, if it lay in one of its checkouts, of any origin. */
  private nameIn(repository: Checkout, recorded: string): string | undefined {
    const placed = this.placements.placementIn(this.placements.rowsOf(repository), parentOf(recorded) ?? recorded);
    if (placed) return pathBelow(placed.root, childOf(placed.real, baseName(recorded)));
    const named = this.repositoryPathOf(this.disk.inRealFolder(recorded));
    return named && sameRepository(named.checkout, repository) ? named.relative : undefined;
  }

  /** This one if it is on disk; else the workspace's or any other of its repository. */
  private presentCheckoutOf(checkout: Checkout, origin = LOCAL_ORIGIN): Checkout | undefined {
    if (origin === LOCAL_ORIGIN && this.known.present([checkout]).length > 0) return checkout;
    const open = this.workspaceCheckouts().filter((other) => sameRepository(other, checkout));
    return this.known.present([...open, ...this.known.of(checkout)])[0];
  }

  /** The recorded paths that name this very file or folder. */
  private pathsMeaning(real: string): PlacedPath[] {
    const { placements } = this;
    const named = this.repositoryPathOf(real);
    if (!named) return this.pathsAt(LOCAL_ORIGIN, real);
    const repositories = placements.rowsOf(named.checkout);
    if (named.relative === "")
      return placements.rootsOf(repositories).flatMap(({ origin, root }) => this.pathsAt(origin, root));
    return placements
      .pathsNamed(repositories, parentOf(named.relative) ?? "", baseName(real))
      .filter((recorded) => this.isSameName(named, recorded));
  }

  private pathsAt(origin: number, real: string): PlacedPath[] {
    const isSame = (recorded: PlacedPath) =>
      isWindowsPath(recorded.path) || realPathOf(recorded) === real || this.disk.real(realPathOf(recorded)) === real;
    return this.placements.pathsNamedIn(origin, parentOf(real) ?? real, baseName(real)).filter(isSame);
  }

  private pathsBelow(real: string): PlacedPath[] {
    const named = this.repositoryPathOf(real);
    if (!named) return this.placements.pathsUnder(LOCAL_ORIGIN, real);
    return this.placements
      .pathsBelow(this.placements.rowsOf(named.checkout), named.relative)
      .filter((recorded) => this.isSameName(named, recorded));
  }

  /** The index finds names in any letter case and Unicode form. Another is the same name only on Windows, or if the disk says so. */
  private isSameName({ checkout, relative }: RepositoryPath, recorded: PlacedPath): boolean {
    const depth = relative === "" ? 0 : relative.split("/").length;
    const theirs = (pathBelow(recorded.root ?? "", realPathOf(recorded)) ?? "").split("/", depth).join("/");
    if (theirs === relative || isWindowsPath(recorded.path)) return true;
    const real = (name: string) => this.disk.real(childOf(checkout.root, name));
    return real(theirs) === real(relative);
  }

  /** A file, the link by which it was asked for, and the links to it in its own folder. */
  private namesOfFile(path: string): string[] {
    const { disk } = this;
    const real = disk.real(path);
    const links = disk.linksIn(parentOf(real) ?? real).filter((link) => disk.real(link) === real);
    return [...new Set([real, disk.inRealFolder(path), ...links])];
  }

  /** Where a file may be, the most useful place first. */
  private copiesOf({ checkout, relative }: RepositoryPath, asRecorded: string[]): string[] {
    const open = this.workspaceCheckouts().filter((other) => sameRepository(other, checkout));
    const inWorkspace = open.map(({ root }) => this.asOpened(childOf(root, relative)));
    const elsewhere = this.known.of(checkout).map(({ root }) => childOf(root, relative));
    return [...inWorkspace, ...asRecorded, ...elsewhere];
  }

  /** In the spelling of the workspace's folder, or the editor would take it for a second file. */
  private asOpened(path: string): string {
    for (const folder of this.workspace) {
      const relative = pathBelow(this.disk.real(folder), path);
      if (relative !== undefined) return childOf(slashed(folder), relative);
    }
    return path;
  }
}
