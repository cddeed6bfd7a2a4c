// What git knows of files that sessions wrote, as evidence for blame.
import path from "node:path";
import { CLOCK_MS } from "../../blame/committed";
import type { Edit } from "../../blame/edits";
import type { Checkout } from "../../model/checkouts";
import { groupBy } from "../../model/collections";
import { type CommittedLine, CommitTimes } from "../../repository/commit-times";
import { headOf } from "../../repository/revisions";
import type { Context } from "../context";

export interface EditedFile {
  /** Absolute. */
  file: string;
  edits: readonly Pick<Edit, "time">[];
}

/** The texts of all the files that git is asked about together are in memory at once. */
const FILES_PER_BATCH = 500;

export function batchesOf<T>(files: readonly T[]): T[][] {
  const count = Math.ceil(files.length / FILES_PER_BATCH);
  return Array.from({ length: count }, (_, i) => files.slice(i * FILES_PER_BATCH, (i + 1) * FILES_PER_BATCH));
}

/** A line's time only ever rules out an edit that came after it, so commits before the earliest edit are all alike. */
export const historyNeededFor = (edits: EditedFile["edits"]): number =>
  edits.reduce((first, { time = Infinity }) => Math.min(first, time), Infinity) - CLOCK_MS;

/** The same, with a git that collects the problems of one answer. */
export const withOwnProblems = (engine: Context): Context => ({ ...engine, git: engine.git.forQuestion() });

export function withWarnings<Answer extends { warnings?: string[] }>({ git }: Context, answer: Answer): Answer {
  return git.problems.length > 0 ? { ...answer, warnings: git.problems } : answer;
}

/** Some files as HEAD has them, each in its own checkout. */
export class HeadVersions {
  private readonly byFile = new Map<string, { relative: string; times: () => Promise<CommitTimes | undefined> }>();

  constructor(
    private readonly engine: Context,
    files: readonly EditedFile[],
  ) {
    const placed = files.flatMap(({ file, edits }) => {
      const place = edits.length > 0 ? engine.places.forGit(file) : undefined;
      return place ? { ...place, file, since: historyNeededFor(edits) } : [];
    });
    for (const group of groupBy(placed, ({ checkout }) => checkout.root).values()) {
      const since = new Map<string, number>();
      // A link and its target are one file to git.
      for (const one of group) since.set(one.relative, Math.min(one.since, since.get(one.relative) ?? Infinity));
      let shared: Promise<CommitTimes | undefined> | undefined;
      const times = () => (shared ??= this.timesIn(group[0].checkout, since));
      for (const { file, relative } of group) this.byFile.set(file, { relative, times });
    }
  }

  /** None for a file that was never committed. Undefined if git cannot tell, which is noted. */
  linesOf(file: string, { dated = true } = {}): Promise<CommittedLine[] | undefined> {
    return this.engine.git.optional(this.read(file, dated));
  }

  private async read(file: string, dated: boolean): Promise<CommittedLine[]> {
    const { git, places } = this.engine;
    // This throws the reason, for a file that git would have been asked about.
    if (!git.allowed && places.checkoutOf(path.dirname(file)) !== undefined) await git.executable();
    const known = this.byFile.get(file);
    const times = await known?.times();
    if (!known || !times) return [];
    return dated ? times.linesOf(known.relative) : times.undatedLinesOf(known.relative);
  }

  private async timesIn(checkout: Checkout, since: Map<string, number>): Promise<CommitTimes | undefined> {
    const head = await headOf(this.engine.git, checkout.root);
    return head === undefined ? undefined : new CommitTimes(this.engine.git, checkout, head, since);
  }
}
