import path from "node:path";
import { CLOCK_MS } from "../../blame/committed";
import { addersOf, joinNeighbours } from "../../blame/diff-authors";
import { removersOf, type DiffBlock, diffBlocksOf } from "../../blame/removals";
import { type BlameRange, rangesWithin } from "../../model/blame";
import type { BlamedChange, Compared, Share } from "../../model/change-set";
import type { Checkout } from "../../model/checkouts";
import { entryOf, memo } from "../../model/collections";
import { eventIdOf } from "../../model/indexed";
import { baseName } from "../../model/paths";
import { type FileDiff, lastCommitTime } from "../../repository/file-diffs";
import type { AccessRow } from "../../store/accesses";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";
import { accessesOfFile } from "../places/file-lineage";
import { committedLinesOf, type Write, writesAmong } from "./blame";
import { blameOrRefusal } from "./blame-many";

/** Tells who made each part of the changes between two versions of a checkout. */
export class ChangeBlamer {
  constructor(
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly compared: Compared & { checkout: Checkout; headTime: number },
  ) {}

  async blame({ hunks, ...diff }: FileDiff): Promise<BlamedChange> {
    const { root, head } = this.compared;
    const [file, runs] = [path.join(root, diff.label), diffBlocksOf(hunks)];
    const writes = await this.writesOf(diff);
    const hasNewLines = writes.length > 0 && runs.some(({ added }) => added.length > 0);
    const blame = hasNewLines ? await blameOrRefusal(this.engine, this.catalog, file, { revision: head }) : undefined;
    const ranges = runs.flatMap(({ line, added }) =>
      added.length > 0 ? rangesWithin(blame?.ranges ?? [], line, line + added.length - 1) : [],
    );
    const shares = await this.sharesOf(diff, runs, blame?.ranges ?? [], writes);
    const ids = new Set([...ranges, ...shares].flatMap(({ sessionId }) => sessionId ?? []));
    const sessions = [...ids].map((id) => this.catalog.session(this.catalog.require(id)));
    return { path: file, ranges, ...diff, shares, sessions };
  }

  private async sharesOf(diff: Omit<FileDiff, "hunks">, runs: DiffBlock[], ranges: BlameRange[], writes: Write[]) {
    const { root, base } = this.compared;
    const former = diff.fromLabel ?? diff.label;
    const hasPast = base !== undefined && diff.status !== "added" && writes.length > 0;
    const [committed, lastCommitted] = hasPast
      ? await Promise.all([
          committedLinesOf(this.engine, path.join(root, former), base),
          lastCommitTime(this.engine.git, root, base, former),
        ])
      : [[], 0];
    const isNew = ({ time = Infinity }: Write) => time >= lastCommitted;
    const cameAfter = ({ time = Infinity }: Write, line: number) => time >= (committed[line - 1]?.time ?? Infinity);

    const byEvent = new Map(writes.map((write) => [`${write.sessionId} ${eventIdOf(write.row.key)}`, write]));
    const written = new Map<number, Write | undefined>();
    for (const { start, end, sessionId, eventId } of ranges) {
      for (let line = start; line <= end; line++) written.set(line, byEvent.get(`${sessionId} ${eventId}`));
    }
    const authors = addersOf(runs, written, isNew);
    // A committed line that is only indented or moved keeps its author, but the change is another's.
    const formerLines = new Map(runs.flatMap(({ removed }) => removed.map((line) => [line.content, line.number])));
    const carried = new Map<number, number>();
    for (const { number, content } of runs.flatMap(({ added }) => added)) {
      const [author, was] = [authors.get(number), formerLines.get(content)];
      if (was === undefined || (author && cameAfter(author, was))) continue;
      carried.set(number, was);
      authors.delete(number);
    }
    const removers = removersOf(runs, writes, { cameAfter, isNew, authorOf: (line) => authors.get(line) });
    for (const { removed } of runs) joinNeighbours(removed, removers, (remover) => !remover);
    const ofFile = wholeFileWrite(diff, writes.filter(isNew));
    const removerOf = (line: number) => removers.get(line) ?? (diff.status === "deleted" ? ofFile : undefined);

    const parts = new Map<string | undefined, Omit<Share, "prompts"> & { writes: Set<Write> }>();
    const partOf = (write: Write | undefined, line?: number) => {
      const sessionId = write?.sessionId;
      const part = entryOf(parts, sessionId, () => ({
        sessionId,
        added: 0,
        removed: 0,
        line,
        writes: new Set<Write>(),
      }));
      if (write) part.writes.add(write);
      return part;
    };
    for (const { line, added, removed } of runs) {
      for (const { number } of added) {
        const was = carried.get(number);
        partOf(was === undefined ? authors.get(number) : removerOf(was), number).added++;
      }
      for (const { number } of removed) partOf(removerOf(number), line).removed++;
    }
    if (parts.size === 0 || diff.status === "renamed" || (ofFile && diff.status === "deleted")) partOf(ofFile);
    return [...parts.values()].map(({ writes: own, ...part }): Share => ({ ...part, prompts: this.promptsOf(own) }));
  }

  private promptsOf(writes: Set<Write>): string[] {
    const reasons = [...writes].sort(byTime).flatMap(({ row }) => this.engine.index.accesses.reasonFor(row) ?? []);
    return [...new Set(reasons.map(({ prompt, approves }) => (approves ? `${prompt} → ${approves}` : prompt)))];
  }

  /** Under both its names, oldest first. A file that is gone may have gone with a folder. */
  private async writesOf({ label, fromLabel, status }: Omit<FileDiff, "hunks">): Promise<Write[]> {
    const found = [await this.writesAt(label), fromLabel === undefined ? [] : await this.writesAt(fromLabel)];
    const gone = status === "deleted" ? label : (fromLabel ?? ".");
    for (let folder = path.posix.dirname(gone); folder !== "."; folder = path.posix.dirname(folder)) {
      found.push(await this.deletionsOf(folder));
    }
    return [...new Map(found.flat().map((write) => [write.row.id, write])).values()].sort(byTime);
  }

  private readonly deletionsOf = memo(async (folder) => {
    const writes = await this.writesAt(folder, (row) => baseName(row.path) === baseName(folder));
    return writes.filter(({ kind }) => kind === "delete");
  });

  private async writesAt(label: string, keeps: (row: AccessRow) => boolean = () => true): Promise<Write[]> {
    const { root, headTime } = this.compared;
    const accesses = await accessesOfFile(this.engine, path.join(root, label));
    const rows = accesses.filter((row) => (row.time ?? 0) < headTime + CLOCK_MS && keeps(row));
    return writesAmong(this.engine, this.catalog, rows);
  }
}

const byTime = (a: Write, b: Write) => (a.time ?? 0) - (b.time ?? 0);

/** The write that deleted, moved or made the file itself. */
function wholeFileWrite({ status }: Pick<FileDiff, "status">, writes: Write[]): Write | undefined {
  if (status === "renamed") return writes.findLast(({ kind }) => kind === "move" || kind === "delete");
  const last = writes.at(-1);
  if (status === "deleted") return last?.kind === "delete" ? last : undefined;
  return status === "added" && last?.kind !== "delete" ? last : undefined;
}
