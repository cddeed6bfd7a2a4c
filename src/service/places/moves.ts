import { CLOCK_MS } from "../../blame/committed";
import { groupBy } from "../../model/collections";
import { folded, foldedName, isWindowsPath, pathBelow, slashed } from "../../model/paths";
import { childOf, lineage } from "../../repository/disk";
import { type GitRename, gitRenames } from "../../repository/git-renames";
import type { AccessRow } from "../../store/accesses";
import type { MoveRow, RecordedMoves } from "../../store/moves";
import { LOCAL_ORIGIN } from "../../store/source-tables";
import type { Context } from "../context";
import type { Viewpoint } from "./places";

interface RecordedMove extends MoveRow {
  source: "transcript";
}

/** Git knows only that it happened between `earliest` and `time`. */
interface Rename extends Pick<GitRename, "from" | "to" | "earliest"> {
  source: "git";
  time: number;
  /** Its place among git's renames, oldest first. */
  order: number;
}

export type Move = RecordedMove | Rename;

/** A commit, and when it was made. */
export interface CommitAt {
  commit: string;
  time: number;
}

type End = "from" | "to";

/** The moves of files and folders that transcripts and git record, by the names in one checkout. */
export class Moves {
  private readonly renamesByName: Record<End, Map<string, Rename[]>>;

  private constructor(
    private readonly recorded: RecordedMoves,
    readonly renames: readonly Rename[],
    private readonly view: Viewpoint,
    /** A later move has changed no name yet. */
    private readonly until = Infinity,
  ) {
    this.renamesByName = {
      from: groupBy(renames, ({ from }) => foldedName(from)),
      to: groupBy(renames, ({ to }) => foldedName(to)),
    };
  }

  /** With the renames that lead up to a commit, or by default to what is staged. */
  static async seenFrom({ git, index, catalog }: Context, view: Viewpoint, at?: CommitAt): Promise<Moves> {
    const commit = at?.commit;
    const until = at && at.time + CLOCK_MS;
    const { repository } = view;
    const withoutGit = new Moves(index.accesses.moves, [], view, until);
    if (!git.allowed || !repository) return withoutGit;
    const { checkout, root } = repository;
    const find = async () => {
      // A rename from before the first session has nothing to carry over.
      const firstStart = catalog.firstStart({ workspace: [checkout.root] });
      if (firstStart === undefined) return withoutGit;
      const found = await gitRenames(git, checkout, { since: firstStart, commit }, index);
      const renames = found.map(({ from, to, earliest, latest = Infinity }, order): Rename => {
        return { source: "git", from: childOf(root, from), to: childOf(root, to), earliest, time: latest, order };
      });
      return new Moves(index.accesses.moves, renames, view, until);
    };
    return (await git.optional(git.once(`moves ${root} ${commit ?? ""}`, find))) ?? withoutGit;
  }

  /** Those that gave something this name, by itself or with its folder. `from` is its name before. */
  to(name: string): Move[] {
    return this.matching(name, "to");
  }

  /** Those that took something away from this name. `to` is its name after. */
  from(name: string): Move[] {
    return this.matching(name, "from");
  }

  /** Those that brought something into this folder from outside it, given the accesses below the folder. */
  into(folder: string, accesses: readonly AccessRow[]): Move[] {
    const moves: Move[] = [];
    for (const row of this.recorded.among(accesses)) moves.push(this.inCheckout(row));
    return [...moves, ...this.renames].filter(
      ({ from, to }) => pathBelow(folder, to) && pathBelow(folder, from) === undefined,
    );
  }

  private matching(name: string, end: End): Move[] {
    const found: Move[] = [];
    for (const moved of lineage(name)) {
      const below = pathBelow(moved, name) ?? "";
      for (const move of this.exactly(moved, end)) {
        found.push({ ...move, from: childOf(move.from, below), to: childOf(move.to, below) });
      }
    }
    return found;
  }

  /** Those that have just this name at one end. */
  private exactly(name: string, end: End): Move[] {
    const recorded: Move[] = [];
    for (const row of this.recorded.named(end, name)) {
      if ((row.time ?? 0) >= this.until) continue;
      const move = this.inCheckout(row);
      // A move from one checkout to the same place in another changes no name.
      if (move.from !== move.to && this.isSameName(move[end], name, isWindowsPath(row[end]))) recorded.push(move);
    }
    const renames = this.renamesByName[end].get(foldedName(name)) ?? [];
    return [...recorded, ...renames.filter((one) => this.isSameName(one[end], name, isWindowsPath(one[end])))];
  }

  private isSameName(a: string, b: string, onWindows: boolean): boolean {
    if (folded(a) !== folded(b)) return false;
    return a === b || onWindows || this.view.realOf(a) === this.view.realOf(b);
  }

  private inCheckout(row: MoveRow): RecordedMove {
    const { view } = this;
    const nameOf = (recorded: string) => {
      const name = view.nameOf(recorded);
      const isInCheckout = view.repository && pathBelow(view.repository.root, name) !== undefined;
      // The links on this disk say nothing of another machine's paths.
      return isInCheckout || row.origin === LOCAL_ORIGIN ? name : slashed(recorded);
    };
    return { ...row, source: "transcript", from: nameOf(row.from), to: nameOf(row.to) };
  }
}
