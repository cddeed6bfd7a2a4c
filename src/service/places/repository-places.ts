import { type Checkout, sameRepository } from "../../model/checkouts";
import type { RecordedPath } from "../../model/indexed";
import { baseName, isWindowsPath, pathBelow, pathKey } from "../../model/paths";
import { childOf, entriesOf, lineage, parentOf } from "../../repository/disk";
import type { Git } from "../../repository/git";
import type { Start, Survey } from "./survey";
import { VanishedCheckouts } from "./vanished-checkouts";

const MOST_PROBES = 100;

/** One repository across all its checkouts, present and gone. Paths are real unless they are `RecordedPath`s. */
export class RepositoryPlaces {
  /** Its folders in which sessions started, vanished ones too. `sessions` fills it. */
  readonly startFolders = new Set<string>();
  private readonly vanished: VanishedCheckouts;
  private allRoots?: Promise<string[]>;
  private allSessions?: Promise<Set<string>>;

  constructor(
    private readonly survey: Survey,
    readonly checkout: Checkout,
    git: Git,
  ) {
    this.vanished = new VanishedCheckouts(survey, checkout, git);
  }

  /** The root of the checkout of this repository that holds or held a folder. */
  async rootOf(folder: string): Promise<string | undefined> {
    return (await this.vanished.rootAbove(folder)) ?? this.knownRootOf(folder);
  }

  sessions(): Promise<Set<string>> {
    return (this.allSessions ??= this.findSessions());
  }

  async pathsOfFile(relative: string): Promise<RecordedPath[]> {
    const found: RecordedPath[] = [];
    for (const recorded of this.survey.records.pathsNamed(baseName(relative))) {
      if (await this.rootWhere(recorded, relative)) found.push(recorded);
    }
    return found;
  }

  async pathsInFolder(relative: string): Promise<RecordedPath[]> {
    const roots = new Set(await this.roots());
    for (const root of await this.rootsOnlyWrittenTo([...roots], relative)) roots.add(root);
    return [...roots].flatMap((root) => this.pathsUnder(childOf(root, relative)).filter(this.isOwnedBy(root)));
  }

  private knownRootOf(folder: string): string | undefined {
    const checkout = this.survey.checkouts.holding(folder);
    return checkout && sameRepository(checkout, this.checkout) ? checkout.root : undefined;
  }

  /** The root of the checkout in which a recorded path is the file `relative`. */
  private async rootWhere(recorded: RecordedPath, relative: string): Promise<string | undefined> {
    const path = this.survey.disk.inRealFolder(recorded.path);
    const name = path.slice(-relative.length);
    if (path.at(-relative.length - 1) !== "/" || !this.isSameName(name, relative, isWindowsPath(recorded.path)))
      return undefined;
    const root = path.slice(0, -relative.length - 1);
    const holder = this.survey.checkouts.holding(parentOf(path) ?? path);
    if (holder && pathBelow(root, holder.root) !== undefined) {
      if (holder.root !== root) return undefined;
      if (sameRepository(holder, this.checkout)) return root;
    }
    return (await this.vanished.wasRoot(root)) ? root : undefined;
  }

  private isSameName(name: string, relative: string, onWindows: boolean): boolean {
    if (name === relative) return true;
    if (name.toLowerCase() !== relative.toLowerCase()) return false;
    const real = (one: string) => this.survey.disk.real(childOf(this.checkout.root, one));
    return onWindows || real(name) === real(relative);
  }

  /** The known checkouts, and the vanished ones in which a session started. */
  private roots(): Promise<string[]> {
    return (this.allRoots ??= (async () => {
      const roots = [this.checkout.root];
      for (const { folder } of this.survey.starts()) roots.push((await this.rootOf(folder)) ?? this.checkout.root);
      roots.push(...this.survey.checkouts.of(this.checkout).map(({ root }) => root));
      return [...new Map(roots.map((root) => [pathKey(root), root])).values()];
    })());
  }

  /** Checkouts in which no session started show only in the recorded paths themselves. */
  private async rootsOnlyWrittenTo(roots: string[], relative: string): Promise<string[]> {
    const found: (string | undefined)[] = [];
    const files = entriesOf(childOf(this.checkout.root, relative)).filter((entry) => entry.isFile());
    const probes = new Set(files.map(({ name }) => (relative ? `${relative}/${name}` : name)));
    const candidates = new Set<string>();
    for (const root of roots) {
      for (const { path } of this.pathsUnder(root)) {
        const name = pathBelow(root, this.survey.disk.inRealFolder(path)) ?? "";
        if (relative === "" ? name !== "" : name.startsWith(`${relative}/`)) probes.add(name);
        const end = `${name}/`.indexOf(`/${relative}/`);
        if (end > 0) candidates.add(childOf(root, name.slice(0, end)));
      }
    }
    for (const folder of candidates) found.push(await this.rootOf(folder));
    for (const name of [...probes].slice(0, MOST_PROBES)) {
      for (const recorded of this.survey.records.pathsNamed(baseName(name))) {
        found.push(await this.rootWhere(recorded, name));
      }
    }
    return found.filter((root) => root !== undefined);
  }

  private pathsUnder(folder: string): RecordedPath[] {
    return this.survey.spellingsOf(folder).flatMap((spelling) => this.survey.records.pathsUnder(spelling));
  }

  /** The longest root wins: what lies in a nested repository belongs to that one. */
  private isOwnedBy(root: string): (recorded: RecordedPath) => boolean {
    const { disk, checkouts } = this.survey;
    const strangers = this.survey.startsUnder(root).filter((start) => this.wasAnotherRepository(start));
    return ({ path }) => {
      const real = disk.inRealFolder(path);
      if (strangers.some(({ folder }) => pathBelow(folder, real) !== undefined)) return false;
      const holder = checkouts.holding(parentOf(real) ?? real);
      return !holder || !pathBelow(root, holder.root) || sameRepository(holder, this.checkout);
    };
  }

  private wasAnotherRepository({ folder, origins }: Start): boolean {
    const { disk, checkouts } = this.survey;
    if (!origins.some((origin) => this.vanished.recordsAnotherRemote(origin))) return false;
    const isOurs = origins.some((origin) => this.vanished.recordsThisRemote(origin));
    return !isOurs && disk.isGone(folder) && checkouts.holding(folder)?.root !== folder;
  }

  private async findSessions(): Promise<Set<string>> {
    const { records } = this.survey;
    const ids = new Set(records.origins().flatMap((one) => (this.vanished.recordsThisRemote(one) ? [one.id] : [])));
    for (const start of this.survey.starts()) {
      const isOurs = this.knownRootOf(start.folder) ?? (await this.rootOf(start.folder));
      if (!isOurs || this.wasAnotherRepository(start)) continue;
      this.startFolders.add(start.folder);
      for (const { id } of start.origins) ids.add(id);
    }
    if (records.origins().every(({ id }) => ids.has(id))) return ids;
    const roots = new Set(await this.roots());
    for (const root of roots) {
      const isCovered = lineage(root).some((outer) => outer !== root && roots.has(outer));
      if (!isCovered) for (const id of this.visitingWriters(root, ids)) ids.add(id);
    }
    return ids;
  }

  /** Sessions that started elsewhere and wrote a file of this checkout. */
  private visitingWriters(root: string, counted: ReadonlySet<string>): string[] {
    const { records } = this.survey;
    const writers = this.survey.spellingsOf(root).flatMap((spelling) => records.writersUnder(spelling));
    if (writers.every((id) => counted.has(id))) return [];
    const paths = this.pathsUnder(root);
    const own = paths.filter(this.isOwnedBy(root));
    if (own.length === paths.length) return writers;
    // A folder that a search named is recorded too, and would bring in the writers of all below it.
    const folders = new Set(paths.flatMap(({ path }) => lineage(pathKey(path)).slice(1)));
    return own.flatMap(({ path }) => (folders.has(pathKey(path)) ? [] : records.writersUnder(path)));
  }
}
