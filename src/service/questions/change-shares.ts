// Splits one file's change among the sessions that made it.
import { addersOf, joinNeighbours } from "../../blame/diff-authors";
import { type Reformatted, reformattedIn } from "../../blame/reformatted";
import { type DiffBlock, removersOf } from "../../blame/removals";
import type { BlameRange } from "../../model/blame";
import type { BlamedChange, Share } from "../../model/change-set";
import { entryOf } from "../../model/collections";
import { eventIdOf } from "../../model/indexed";
import { withoutSpace } from "../../model/text";
import type { CommittedLine } from "../../repository/commit-times";
import type { Write } from "./writes";

/** A file on the old side of a change. */
export interface BaseVersion {
  /** Undefined if git could not tell. */
  lines?: CommittedLine[];
  /** When the file was last committed. */
  lastChange: number;
}

interface FileChange {
  status: BlamedChange["status"];
  label: string;
  blocks: DiffBlock[];
  /** The blame of the whole new side. */
  ranges: BlameRange[];
  /** Oldest first. */
  writes: Write[];
  base: BaseVersion;
}

interface ShareOfWrites extends Omit<Share, "prompts" | "eventIds"> {
  writes: Set<Write>;
}

/** By line number. */
type LineWrites = Map<number, Write | undefined>;

/** Whether the old side cannot hold this write yet. */
const isNew = ({ lastChange }: BaseVersion, { time = Infinity }: Write) => time >= lastChange;

/** Whether the write came after the old side's line of this number was committed. */
const cameAfter = ({ lines }: BaseVersion, { time = Infinity }: Write, line: number) =>
  time >= (lines?.[line - 1]?.time ?? Infinity);

function findAdders({ blocks, ranges, writes, base }: FileChange): LineWrites {
  const byEvent = new Map(writes.map((write) => [`${write.sessionId} ${eventIdOf(write.row.key)}`, write]));
  const authors: LineWrites = new Map();
  for (const { start, end, sessionId, eventId } of ranges) {
    for (let line = start; line <= end; line++) authors.set(line, byEvent.get(`${sessionId} ${eventId}`));
  }
  return addersOf(blocks, authors, (write) => isNew(base, write));
}

/** The added lines that are committed ones, only formatted or moved: for each new number, the old one. */
function findCarriedLines(
  { blocks, base }: FileChange,
  adders: LineWrites,
  reformatted: Reformatted,
): Map<number, number> {
  const oldNumbers = new Map(blocks.flatMap(({ removed }) => removed.map((line) => [line.content, line.number])));
  const carried = new Map<number, number>();
  for (const { number, content } of blocks.flatMap(({ added }) => added)) {
    const adder = adders.get(number);
    const oldNumber = reformatted.added.get(number) ?? oldNumbers.get(content);
    if (oldNumber !== undefined && !(adder && cameAfter(base, adder, oldNumber))) carried.set(number, oldNumber);
  }
  return carried;
}

/** Blame gives a blank line the author of the code around it. If that code is committed, its author did not add the line. */
function releaseBlankLines({ blocks, base }: FileChange, adders: LineWrites): void {
  const isOld = (write: Write | undefined) => write !== undefined && !isNew(base, write);
  for (const { added } of blocks) {
    for (const { number, content } of added) if (content === "" && isOld(adders.get(number))) adders.delete(number);
    joinNeighbours(added, adders, (write) => write === undefined || isOld(write));
  }
}

function findRemovers({ blocks, writes, base }: FileChange, adders: LineWrites): LineWrites {
  const oldLines = (base.lines ?? []).map(({ text }) => withoutSpace(text));
  const removers = removersOf(blocks, writes, {
    cameAfter: (write, line) => cameAfter(base, write, line),
    isNew: (write) => isNew(base, write),
    oldLine: (line) => oldLines[line - 1],
    authorOf: (line) => adders.get(line),
  });
  for (const { removed } of blocks) joinNeighbours(removed, removers, (remover) => !remover);
  return removers;
}

/** The write that deleted, moved or made the file itself. */
function findFileWrite({ status, writes, base }: FileChange): Write | undefined {
  const recent = writes.filter((write) => isNew(base, write));
  if (status === "renamed") return recent.findLast(({ kind }) => kind === "move" || kind === "delete");
  const last = recent.at(-1);
  if (status === "deleted") return last?.kind === "delete" ? last : undefined;
  return status === "added" && last?.kind !== "delete" ? last : undefined;
}

/** Never empty. In the order in which the sessions' parts begin. */
export function sharesOf(change: FileChange): ShareOfWrites[] {
  const adders = findAdders(change);
  // A carried line keeps its author, but the change is that of whoever took it from its old place.
  const reformatted = reformattedIn(change.blocks, change.label);
  const carried = findCarriedLines(change, adders, reformatted);
  for (const line of carried.keys()) adders.delete(line);
  releaseBlankLines(change, adders);
  const removers = findRemovers(change, adders);
  const fileWrite = findFileWrite(change);
  const deletion = change.status === "deleted" ? fileWrite : undefined;
  const removerOf = (line: number) => removers.get(line) ?? deletion;

  const shares = new Map<string | boolean, ShareOfWrites>();
  function shareOf(write: Write | undefined, line?: number, isFormatting = false): ShareOfWrites {
    const sessionId = write?.sessionId;
    const share = entryOf(shares, sessionId ?? isFormatting, () => ({
      sessionId,
      ...(!write && isFormatting && { formattingOnly: true as const }),
      added: 0,
      removed: 0,
      line,
      writes: new Set<Write>(),
    }));
    if (write) share.writes.add(write);
    return share;
  }
  const hasBothSides = change.status === "modified" || change.status === "renamed";
  for (const block of change.blocks) {
    const { line, added, removed } = block;
    const isWhole = hasBothSides && reformatted.blocks.has(block);
    for (const { number } of added) {
      const oldNumber = carried.get(number);
      const write = oldNumber === undefined ? adders.get(number) : removerOf(oldNumber);
      shareOf(write, number, isWhole || reformatted.added.has(number)).added++;
    }
    for (const { number } of removed) {
      shareOf(removerOf(number), line, isWhole || reformatted.removed.has(number)).removed++;
    }
  }
  if (shares.size === 0 || change.status === "renamed" || deletion) shareOf(fileWrite);
  return [...shares.values()];
}
