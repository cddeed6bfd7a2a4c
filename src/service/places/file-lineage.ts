// Follows a file back through its earlier names. docs/repositories.md has the rules.
import { exists, statOf } from "../../repository/disk";
import type { AccessRow } from "../../store/accesses";
import type { Engine } from "../engine";
import { type Move, Moves, renamesIn } from "./moves";

type Moment = Pick<AccessRow, "id" | "time">;

/** The order of recording decides within one command, and where a time is missing. */
function inOrder(a: Moment, b: Moment): number {
  // Git's renames have no place in that order, and are taken for the later.
  const unknown = a.id < 0 || b.id < 0 ? 0 : NaN;
  return (a.time ?? unknown) - (b.time ?? unknown) || a.id - b.id;
}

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
    const departures = (await this.moves.from(name)).map((move) => this.dated(move, rows));
    const start = await this.lastVacating(departures, rows, end);
    // A move writes the old name and then the new one. It counts once.
    const isOldSide = (row: AccessRow) => departures.some(({ id, event }) => row.event === event && row.id === id - 1);
    for (const row of rows) if (isBetween(row, start, end) && !(end && isOldSide(row))) this.found.set(row.id, row);

    const arrivals = [...(await this.moves.to(name)), ...(this.isFile ? [] : await this.moves.into(name))];
    for (const move of arrivals) {
      const key = `${String(move.id)} ${move.from}`;
      if (!isBetween(move, start, end) || this.followed.has(key)) continue;
      this.followed.add(key);
      const paths = await this.engine.places.recordedPathsOf(move.from, this.isFile || move.earliest !== undefined);
      const earlier = this.engine.index.accesses.ofPaths(paths);
      await this.follow(move.from, earlier, this.dated(move, earlier));
    }
  }

  /** One of git's renames came before a new file was made under the old name, whose accesses these are. */
  private dated(move: Move, rows: readonly AccessRow[]): Move {
    const { earliest } = move;
    if (earliest === undefined) return move;
    const writes = rows.filter((row) => row.write && (row.time ?? 0) >= earliest && isBetween(row, undefined, move));
    const changes = this.engine.index.accesses.changesOf(writes);
    const creation = writes.find(({ id }) => changes.get(id)?.kind === "create");
    return creation ? { ...move, time: creation.time } : move;
  }

  /** The move that took an earlier file away, and left its name to this one. */
  private async lastVacating(departures: Move[], rows: readonly AccessRow[], end?: Move): Promise<Move | undefined> {
    const earlier = departures.filter((move) => isBetween(move, undefined, end));
    for (const move of earlier.sort(inOrder).reverse()) {
      const next = rows.find((row) => row.write && row.outcome === "ok" && isBetween(row, move, end));
      const kind = next && this.engine.index.accesses.changesOf([next]).get(next.id)?.kind;
      if (kind === "create" || kind === "overwrite" || kind === "move") return move;
      // Otherwise it may have been undone, made in a branch that was never merged, or made in two checkouts.
      const isTakenAgain = end ? end.to !== move.to : exists(move.from);
      if (isTakenAgain && (move.earliest !== undefined || (await this.livesOn(move)))) return move;
    }
    return undefined;
  }

  /** Whether what was moved is on disk, by that name or a later one. */
  private async livesOn(move: Move): Promise<boolean> {
    const seen = new Set([move.from]);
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
  const view = await places.viewFrom(path);
  const name = view.realOf(path);
  const lineage = new Lineage(
    engine,
    new Moves(index.accesses.moves(), await renamesIn(engine, view), view),
    statOf(name)?.isFile() ?? false,
  );
  await lineage.follow(name, rows);
  return [...lineage.found.values()].sort((a, b) => (a.time ?? 0) - (b.time ?? 0) || a.event - b.event || a.id - b.id);
}
