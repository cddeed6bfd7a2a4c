import type { Checkout } from "../../model/checkouts";
import { entryOf } from "../../model/collections";
import type { PathMappings } from "../../model/path-mappings";
import { pathKey, slashed } from "../../model/paths";
import { Disk, lineage } from "../../repository/disk";
import { KnownCheckouts } from "../../repository/known-checkouts";
import type { RememberedCheckouts } from "../../store/checkouts";
import type { Records, SessionOrigin } from "./records";

/** The sessions that started in one folder. */
export interface Start {
  /** The real path. */
  folder: string;
  origins: SessionOrigin[];
}

/** The disk and the sessions' folders at one moment, worked out when first needed. */
export class Survey {
  readonly disk: Disk;
  readonly checkouts: KnownCheckouts;
  readonly workspace: Checkout[];
  private readonly spellings = new Map<string, string[]>();
  private layout?: { starts: Start[]; below: Map<string, Start[]> };

  constructor(
    readonly records: Records,
    memory: RememberedCheckouts,
    workspace: readonly string[],
    mappings: PathMappings = {},
  ) {
    this.disk = new Disk(mappings);
    this.checkouts = new KnownCheckouts(this.disk, memory);
    // First, since their worktree lists tell what other folders were.
    this.workspace = workspace.flatMap((folder) => this.checkouts.holding(this.realFolder(folder)) ?? []);
    for (const recorded of Object.keys(mappings)) this.realFolder(recorded);
  }

  /** The real path. Notes each other spelling on the way, since transcripts may have used it. */
  realFolder(folder: string): string {
    for (const spelling of lineage(slashed(folder))) {
      const real = this.disk.real(spelling);
      if (real === spelling) break;
      if (!this.spellings.get(real)?.includes(spelling)) entryOf(this.spellings, real, () => []).push(spelling);
    }
    return this.disk.real(folder);
  }

  /** Every spelling seen of this real path, the workspace's first. */
  spellingsOf(path: string): string[] {
    this.starts();
    const linked = lineage(path).flatMap((folder) =>
      (this.spellings.get(folder) ?? []).map((spelling) => slashed(`${spelling}/${path.slice(folder.length)}`)),
    );
    return [...new Set([...linked, path])];
  }

  starts(): Start[] {
    return (this.layout ??= this.lay()).starts;
  }

  /** In this real folder or below it. */
  startsUnder(folder: string): Start[] {
    return (this.layout ??= this.lay()).below.get(pathKey(folder)) ?? [];
  }

  private lay() {
    const byCwd = new Map<string, SessionOrigin[]>();
    for (const origin of this.records.origins()) {
      const cwd = origin.cwd ?? origin.gitRoot;
      if (cwd) entryOf(byCwd, cwd, () => []).push(origin);
    }
    const starts = [...byCwd].map(([cwd, origins]) => ({ folder: this.realFolder(cwd), origins }));
    const below = new Map<string, Start[]>();
    for (const start of starts) {
      for (const folder of lineage(pathKey(start.folder))) entryOf(below, folder, () => []).push(start);
    }
    return { starts, below };
  }
}
