import { groupBy } from "../model/collections";
import { baseName, isWindowsPath, pathBelow } from "../model/paths";
import { childOf, lineage } from "../repository/disk";
import type { MoveRow } from "../store/accesses";

export type Move = MoveRow;

const foldedName = (path: string) => baseName(path).toLowerCase();

/** The moves of files and folders, as they bear on the names in one checkout. */
export class Moves {
  private readonly byName: Record<"from" | "to", Map<string, Move[]>>;

  /** `nameOf` gives a recorded path's name in that checkout. It may be slow, so it is asked about likely moves only. */
  constructor(
    private readonly all: readonly Move[],
    private readonly nameOf: (recorded: string) => Promise<string>,
  ) {
    this.byName = {
      from: groupBy(all, ({ from }) => foldedName(from)),
      to: groupBy(all, ({ to }) => foldedName(to)),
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
  into(folder: string): Promise<Move[]> {
    const part = foldedName(folder);
    const likely = this.all.filter(({ to }) => to.toLowerCase().includes(part));
    return this.named(likely).then((moves) =>
      moves.filter(({ from, to }) => pathBelow(folder, to) && pathBelow(folder, from) === undefined),
    );
  }

  private async matching(name: string, end: "from" | "to"): Promise<Move[]> {
    const found: Move[] = [];
    for (const moved of lineage(name)) {
      const below = pathBelow(moved, name) ?? "";
      for (const recorded of this.byName[end].get(foldedName(moved)) ?? []) {
        const fold = (path: string) => (isWindowsPath(recorded[end]) ? path.toLowerCase() : path);
        for (const move of await this.named([recorded])) {
          if (fold(move[end]) !== fold(moved)) continue;
          found.push({ ...move, from: childOf(move.from, below), to: childOf(move.to, below) });
        }
      }
    }
    return found;
  }

  /** A move from one checkout to the same place in another changes no name. */
  private async named(moves: readonly Move[]): Promise<Move[]> {
    const named: Move[] = [];
    for (const move of moves)
      named.push({ ...move, from: await this.nameOf(move.from), to: await this.nameOf(move.to) });
    return named.filter(({ from, to }) => from !== to);
  }
}
