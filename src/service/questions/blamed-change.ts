import path from "node:path";
import pMap from "p-map";
import { CLOCK_MS } from "../../blame/committed";
import { diffBlocksOf } from "../../blame/removals";
import { rangesWithin } from "../../model/blame";
import type { BlamedChange, Compared } from "../../model/change-set";
import type { Checkout } from "../../model/checkouts";
import { memo } from "../../model/collections";
import { eventIdOf } from "../../model/indexed";
import { baseName } from "../../model/paths";
import { CommitTimes } from "../../repository/commit-times";
import type { FileDiff } from "../../repository/file-diffs";
import type { Context } from "../context";
import { accessesOfFile } from "../places/file-lineage";
import { blameOf, evidenceOfCommitted, textOnDisk, type Write, writesAmong } from "./blame";
import { blameOrRefusal, FILES_AT_ONCE } from "./blame-many";
import { type BaseVersion, sharesOf } from "./change-shares";
import { batchesOf, historyNeededFor } from "./file-versions";

interface WrittenChange {
  diff: FileDiff;
  /** Of the file as the new side has it. */
  edits: Write[];
  /** Those, the writes under its old name, and the deletions of its folders. Oldest first. */
  writes: Write[];
}

/** Git's times for each side that is a commit. */
interface Sides {
  base?: CommitTimes;
  head?: CommitTimes;
}

const NOT_IN_BASE: BaseVersion = { lines: [], lastChange: 0 };

const oldNameOf = ({ label, fromLabel }: FileDiff) => fromLabel ?? label;
const eventIdsOf = (writes: Set<Write>) => [...new Set([...writes].map(({ row }) => eventIdOf(row.key)))];
const byTime = (a: Write, b: Write) => (a.time ?? 0) - (b.time ?? 0);

/** Tells who made each part of the changes between two versions of a checkout. */
export class ChangeBlamer {
  constructor(
    private readonly context: Context,
    private readonly compared: Compared & { checkout: Checkout; headTime: number },
  ) {}

  async blame(diffs: readonly FileDiff[]): Promise<BlamedChange[]> {
    const blamed: BlamedChange[] = [];
    for (const batch of batchesOf(diffs)) {
      const changes = await pMap(batch, (diff) => this.withWrites(diff), FILES_AT_ONCE);
      const sides = this.sidesOf(changes.filter(({ writes }) => writes.length > 0));
      blamed.push(...(await pMap(changes, (change) => this.blameChange(change, sides), FILES_AT_ONCE)));
    }
    return blamed;
  }

  private sidesOf(changes: readonly WrittenChange[]): Sides {
    const { checkout, base, head } = this.compared;
    const timesAt = (commit: string | undefined, nameOf: (diff: FileDiff) => string) => {
      const since = new Map(changes.map(({ diff, writes }) => [nameOf(diff), historyNeededFor(writes)]));
      return commit === undefined ? undefined : new CommitTimes(this.context.git, checkout, commit, since);
    };
    return { base: timesAt(base, oldNameOf), head: timesAt(head, ({ label }) => label) };
  }

  private async blameChange(change: WrittenChange, sides: Sides): Promise<BlamedChange> {
    const { hunks, ...names } = change.diff;
    const blocks = diffBlocksOf(hunks);
    const additions = blocks.filter(({ added }) => added.length > 0);
    const base = await this.baseVersionOf(change, sides);
    const allRanges = additions.length > 0 ? await this.rangesOfNewSide(change, base, sides) : [];
    const ranges = additions.flatMap(({ line, added }) => rangesWithin(allRanges, line, line + added.length - 1));
    const shares = sharesOf({
      status: names.status,
      label: names.label,
      blocks,
      ranges: allRanges,
      writes: change.writes,
      base,
    }).map(({ writes, ...share }) => ({ ...share, prompts: this.promptsOf(writes), eventIds: eventIdsOf(writes) }));
    const ids = new Set([...ranges, ...shares].flatMap(({ sessionId }) => sessionId ?? []));
    const sessions = [...ids].map((id) => this.context.catalog.require(id).session);
    return { path: this.pathOf(names.label), ranges, ...names, shares, sessions };
  }

  private async baseVersionOf({ diff, writes }: WrittenChange, { base }: Sides): Promise<BaseVersion> {
    if (!base || diff.status === "added" || writes.length === 0) return NOT_IN_BASE;
    const { git } = this.context;
    const name = oldNameOf(diff);
    const [lines, lastChange] = await Promise.all([
      diff.hunks.length > 0 ? git.optional(base.linesOf(name)) : [],
      git.optional(base.lastChangeOf(name)),
    ]);
    // Without git's word, any write may be in the base already.
    return { lines, lastChange: lastChange ?? Infinity };
  }

  private async rangesOfNewSide({ diff, edits }: WrittenChange, base: BaseVersion, { head }: Sides) {
    if (edits.length === 0) return [];
    const { context } = this;
    const file = this.pathOf(diff.label);
    const { ranges } = await blameOrRefusal(file, async () => {
      if (!head) return blameOf(context, { file, text: textOnDisk(file), edits, committed: base.lines });
      const committed = (await context.git.optional(head.linesOf(diff.label))) ?? [];
      return blameOf(context, evidenceOfCommitted({ file, edits, committed }));
    });
    return ranges;
  }

  private promptsOf(writes: Set<Write>): string[] {
    const reasons = [...writes].sort(byTime).flatMap(({ row }) => this.context.index.accesses.reasonFor(row) ?? []);
    return [...new Set(reasons.map(({ prompt, approves }) => (approves ? `${prompt} → ${approves}` : prompt)))];
  }

  private async withWrites(diff: FileDiff): Promise<WrittenChange> {
    const { label, fromLabel, status } = diff;
    const edits = await this.writesAt(label, status !== "deleted");
    const found = [edits, fromLabel === undefined ? [] : await this.writesAt(fromLabel, false)];
    // A file that is gone may have gone with a folder.
    const gone = status === "deleted" ? label : (fromLabel ?? ".");
    for (let folder = path.posix.dirname(gone); folder !== "."; folder = path.posix.dirname(folder)) {
      found.push(await this.deletionsOf(folder));
    }
    const writes = [...new Map(found.flat().map((write) => [write.row.id, write])).values()];
    return { diff, edits, writes: writes.sort(byTime) };
  }

  private readonly deletionsOf = memo(async (folder) => {
    const accesses = (await this.accessesAt(folder, false)).filter((row) => baseName(row.path) === baseName(folder));
    return writesAmong(this.context, accesses).filter(({ kind }) => kind === "delete");
  });

  private async writesAt(label: string, isOnNewSide: boolean): Promise<Write[]> {
    return writesAmong(this.context, await this.accessesAt(label, isOnNewSide));
  }

  private async accessesAt(label: string, isOnNewSide: boolean) {
    const { head, headTime } = this.compared;
    const version = head === undefined ? undefined : { commit: head, time: headTime, hasFile: isOnNewSide };
    const accesses = await accessesOfFile(this.context, this.pathOf(label), version);
    return accesses.filter(({ time = 0 }) => time < headTime + CLOCK_MS);
  }

  private pathOf(label: string): string {
    return path.join(this.compared.root, label);
  }
}
