import { groupBy } from "../../model/collections";
import { foldedName, isWindowsPath, pathBelow } from "../../model/paths";
import { childOf, lineage } from "../../repository/disk";
import { type GitRename, gitRenames } from "../../repository/git-renames";
import type { MoveRow } from "../../store/accesses";
import type { Engine } from "../engine";
import type { Viewpoint } from "./places";

export interface Move extends MoveRow {
  /** Only of git's renames, which happened between this and `time`. */
  earliest?: number;
}

/** Git's renames, with absolute names. One from before the first session has nothing to carry over. */
export async function renamesIn({ git, index }: Engine, { repository }: Viewpoint): Promise<GitRename[]> {
  if (!git.allowed || repository?.firstStart === undefined) return [];
  const { checkout, root, firstStart } = repository;
  const renames = (await git.optional(gitRenames(git, checkout, firstStart, index))) ?? [];
  return renames.map((rename) => ({ ...rename, from: childOf(root, rename.from), to: childOf(root, rename.to) }));
}

/** The moves of files and folders that transcripts and git record, by the names in one checkout. */
export class Moves {
  private readonly all: Move[];
  private readonly byName: Record<"from" | "to", Map<string, Move[]>>;

  constructor(
    recorded: readonly MoveRow[],
    gitsRenames: readonly GitRename[],
    private readonly view: Viewpoint,
  ) {
    // Negative ids keep their order, and meet no access's.
    const renames = gitsRenames.map(({ from, to, earliest, latest = Infinity }, i, { length }) => {
      return { id: i - length, event: -1, time: latest, earliest, from, to };
    });
    this.all = [...recorded, ...renames];
    this.byName = {
      from: groupBy(this.all, ({ from }) => foldedName(from)),
      to: groupBy(this.all, ({ to }) => foldedName(to)),
    };
  }

  /** Those that gave something this name, by itself or with its folder. `from` is its name before. */
  to(name: string): Promise<Move[]> {
    return this.matching(name, "to");
  }

  /** Those that took something away from this name. `to` is its name after. */
  from(name: string): Promise<Move[]> {
    return this.matching(name, "from");
  }

  /** Those that brought something into this folder from outside it. */
  async into(folder: string): Promise<Move[]> {
    const part = foldedName(folder);
    const likely = await this.named(this.all.filter(({ to }) => to.toLowerCase().includes(part)));
    return likely.filter(({ from, to }) => pathBelow(folder, to) && pathBelow(folder, from) === undefined);
  }

  private async matching(name: string, end: "from" | "to"): Promise<Move[]> {
    const found: Move[] = [];
    for (const moved of lineage(name)) {
      for (const recorded of this.byName[end].get(foldedName(moved)) ?? []) {
        const [move] = await this.named([recorded]);
        if (!move || !this.isSameName(move[end], moved, isWindowsPath(recorded[end]))) continue;
        const below = pathBelow(moved, name) ?? "";
        found.push({ ...move, from: childOf(move.from, below), to: childOf(move.to, below) });
      }
    }
    return found;
  }

  private isSameName(a: string, b: string, onWindows: boolean): boolean {
    if (a.toLowerCase() !== b.toLowerCase()) return false;
    return a === b || onWindows || this.view.realOf(a) === this.view.realOf(b);
  }

  /** A move from one checkout to the same place in another changes no name. */
  private async named(moves: readonly Move[]): Promise<Move[]> {
    const { nameOf } = this.view;
    const named: Move[] = [];
    for (const move of moves) {
      const isGits = move.earliest !== undefined;
      named.push(isGits ? move : { ...move, from: await nameOf(move.from), to: await nameOf(move.to) });
    }
    return named.filter(({ from, to }) => from !== to);
  }
}
