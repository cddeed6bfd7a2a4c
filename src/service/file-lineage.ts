// Follows a file back through its earlier names. docs/repositories.md has the rules.
import { exists, statOf } from "../repository/disk";
import type { AccessRow } from "../store/accesses";
import type { Engine } from "./engine";
import { type Move, Moves } from "./moves";

type Moment = Pick<AccessRow, "id" | "time">;

/** The order of recording decides within one command, and where a time is missing. */
const inOrder = (a: Moment, b: Moment) => (a.time ?? NaN) - (b.time ?? NaN) || a.id - b.id;
const isBetween = (moment: Moment, since?: Moment, until?: Moment) =>
  (!since || inOrder(since, moment) < 0) && (!until || inOrder(moment, until) < 0);

class Lineage {
  readonly found = new Map<number, AccessRow>();
  private readonly followed = new Set<string>();

  constructor(
    private readonly engine: Engine,
    private readonly moves: Moves,
    private readonly isFile: boolean,
  ) {}

  /** Takes the accesses to what had this name last, or had it until the move `end`, and goes on to its earlier names. */
  async follow(name: string, rows: readonly AccessRow[], end?: Move): Promise<void> {
    const start = await this.lastVacated(name, rows, end);
    // A move writes both names, and counts once.
    const isOldSide = (row: AccessRow) => row.event === end?.event && row.id === end.id - 1;
    for (const row of rows) if (isBetween(row, start, end) && !isOldSide(row)) this.found.set(row.id, row);
    const arrivals = [...(await this.moves.to(name)), ...(this.isFile ? [] : await this.moves.into(name))];
    for (const move of arrivals) {
      const key = `${String(move.id)} ${move.from}`;
      if (!isBetween(move, start, end) || this.followed.has(key)) continue;
      this.followed.add(key);
      const paths = await this.engine.places.recordedPathsOf(move.from, this.isFile);
      await this.follow(move.from, this.engine.index.accesses.ofPaths(paths), move);
    }
  }

  /** The move that took an earlier file away, and left its name to this one. */
  private async lastVacated(name: string, rows: readonly AccessRow[], end?: Move): Promise<Move | undefined> {
    const departures = (await this.moves.from(name)).filter((move) => isBetween(move, undefined, end));
    for (const move of departures.sort(inOrder).reverse()) {
      const next = rows.find((row) => row.write && row.outcome === "ok" && isBetween(row, move, end));
      const kind = next && this.engine.index.accesses.changesOf([next]).get(next.id)?.kind;
      if (kind === "create" || kind === "overwrite" || kind === "move") return move;
      // Otherwise it may have been undone, made in a branch that was never merged, or made in two checkouts.
      const isTakenAgain = end ? end.to !== move.to : exists(name);
      if (isTakenAgain && (await this.livesOn(move, name))) return move;
    }
    return undefined;
  }

  private async livesOn(move: Move, formerName: string): Promise<boolean> {
    const seen = new Set([formerName]);
    const reached = [move];
    for (const step of reached) {
      if (seen.has(step.to)) continue;
      if (exists(step.to)) return true;
      seen.add(step.to);
      reached.push(...(await this.moves.from(step.to)).filter((later) => isBetween(later, step)));
    }
    return false;
  }
}

/** The accesses to this absolute file, or to all below this folder, in any checkout and by any earlier name. In time order. */
export async function accessesOfFile(engine: Engine, path: string): Promise<AccessRow[]> {
  const { index, places } = engine;
  const rows = index.accesses.ofPaths(await places.recordedPathsOf(path));
  const { real, nameOf } = await places.viewFrom(path);
  const lineage = new Lineage(engine, new Moves(index.accesses.moves(), nameOf), statOf(real)?.isFile() ?? false);
  await lineage.follow(real, rows);
  return [...lineage.found.values()].sort((a, b) => (a.time ?? 0) - (b.time ?? 0) || a.event - b.event || a.id - b.id);
}
