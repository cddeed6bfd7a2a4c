import path from "node:path";
import pMap from "p-map";
import { type DiffBlock, diffBlocksOf } from "../../blame/removals";
import { type BlameRange, type LineRange, rangesWithin } from "../../model/blame";
import type { BlamedChange, Compared } from "../../model/change-set";
import type { Checkout } from "../../model/checkouts";
import { type ClaimedRange, sessionIdsOf } from "../../model/claims";
import { batchesOf, memo } from "../../model/collections";
import { UserError } from "../../model/errors";
import { eventIdOf } from "../../model/indexed";
import { baseName } from "../../model/paths";
import { commitsBetween } from "../../repository/commit-log";
import { CommitTimes } from "../../repository/commit-times";
import type { FileDiff } from "../../repository/file-diffs";
import type { Commit } from "../../repository/line-origins";
import { headOf } from "../../repository/revisions";
import { hasClaims } from "../claims/line-claims";
import { sessionsWithIds } from "../claims/named-sessions";
import type { Context } from "../context";
import { accessesOfFile } from "../places/file-lineage";
import { blameOf, madeBefore, textOnDisk } from "./blame";
import { blameOrRefusal, FILES_AT_ONCE } from "./blame-many";
import { type BaseVersion, sharesOf } from "./change-shares";
import { datedLines, textOf } from "./dated-lines";
import { EditPlaces, isOtherCheckout, TIE } from "./edit-places";
import { FILES_PER_BATCH, historyNeededFor } from "./file-versions";
import { correctionFor } from "./weighed-writes";
import { type Write, writesAmong } from "./writes";

interface WrittenChange {
  diff: FileDiff;
  /** Of the file as the new side has it. */
  edits: Write[];
  /** Those, the writes under its old name, and the deletions of its folders. Oldest first. */
  writes: Write[];
}

interface BlamedSides extends Omit<WrittenChange, "edits"> {
  blocks: DiffBlock[];
  base: BaseVersion;
  /** Of the whole new side. */
  allRanges: BlameRange[];
  /** Of the added lines. */
  ranges: BlameRange[];
  claims: ClaimedRange[];
}

/** Git's times for each side that is a commit. */
interface Sides {
  base?: CommitTimes;
  head?: CommitTimes;
  /** Notes or trailers may answer for a file that no session wrote. */
  mayHaveClaims: boolean;
}

const NOT_IN_BASE: BaseVersion = { lines: [], lastChange: 0 };

const oldNameOf = ({ label, fromLabel }: FileDiff) => fromLabel ?? label;
const eventIdsOf = (writes: Set<Write>) => [...new Set([...writes].map(({ row }) => eventIdOf(row.key)))];
const byTime = (a: Write, b: Write) => (a.time ?? 0) - (b.time ?? 0);

/** Empty for a file that is refused. */
function blamableText(file: string): string {
  try {
    return textOnDisk(file);
  } catch (error) {
    if (error instanceof UserError) return "";
    throw error;
  }
}

/** Tells who made each part of the changes between two versions of a checkout. */
export class ChangeBlamer {
  /** The ids of the sessions that added a line. */
  private readonly adders = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly compared: Compared & { checkout: Checkout; headTime: number },
  ) {}

  async blame(diffs: readonly FileDiff[]): Promise<BlamedChange[]> {
    const { git } = this.context;
    const { checkout, head } = this.compared;
    const mayHaveClaims = head !== undefined && (await git.optional(hasClaims(git, checkout, head))) === true;
    const blamed: BlamedChange[] = [];
    for (const batch of batchesOf(diffs, FILES_PER_BATCH)) {
      const changes = await pMap(batch, (diff) => this.withWrites(diff), FILES_AT_ONCE);
      const written = changes.filter(({ writes }) => writes.length > 0);
      const sides = this.sidesOf(mayHaveClaims ? changes : written, mayHaveClaims);
      const commits = written.length > 0 || mayHaveClaims ? await this.commits() : [];
      const found = await pMap(changes, (change) => this.withNewSide(change, sides, commits), FILES_AT_ONCE);
      for (const { ranges } of found) for (const { sessionId } of ranges) this.adders.add(sessionId);
      const mayCount = this.mayCountAmong(
        written.flatMap(({ writes }) => writes),
        commits,
      );
      blamed.push(...found.map((change) => this.blameChange({ ...change, writes: change.writes.filter(mayCount) })));
    }
    return blamed;
  }

  /** None for the working tree, or if git cannot tell. */
  private async commits(): Promise<Commit[]> {
    const { git } = this.context;
    const logged = (await git.optional(commitsBetween(git, this.compared))) ?? [];
    return logged.map(({ id, committed, authored, subject }) => ({ id, time: committed, authored, subject })).reverse();
  }

  /** A removal leaves no text to prove where it came from. One in another checkout counts if its session's work came here. */
  private mayCountAmong(writes: readonly Write[], commits: readonly Commit[]): (write: Write) => boolean {
    const places = new EditPlaces(this.context, this.compared.root, writes);
    const mayBeIn = (write: Write, commit: Commit) => {
      const place = places.ofCommit(commit);
      return !place || !isOtherCheckout(places.of(write), place) || places.tieTo(write, commit) === TIE.madeCommit;
    };
    return (write) => {
      if (write.isAbandoned) return false;
      if (this.adders.has(write.sessionId)) return true;
      if (this.compared.head === undefined) return !isOtherCheckout(places.of(write), places.here);
      return commits.length === 0 || commits.some((commit) => mayBeIn(write, commit));
    };
  }

  private sidesOf(changes: readonly WrittenChange[], mayHaveClaims: boolean): Sides {
    const { checkout, base, head } = this.compared;
    const timesAt = (commit: string | undefined, nameOf: (diff: FileDiff) => string) => {
      const since = new Map(changes.map(({ diff, writes }) => [nameOf(diff), historyNeededFor(writes)]));
      return commit === undefined ? undefined : new CommitTimes(this.context.git, checkout, commit, since);
    };
    return { base: timesAt(base, oldNameOf), head: timesAt(head, ({ label }) => label), mayHaveClaims };
  }

  private blameChange({ diff, blocks, base, writes, allRanges, ranges, claims }: BlamedSides): BlamedChange {
    const { hunks, ...names } = diff;
    const shares = sharesOf({ status: names.status, label: names.label, blocks, ranges: allRanges, writes, base }).map(
      ({ writes: own, ...share }) => ({ ...share, prompts: this.promptsOf(own), eventIds: eventIdsOf(own) }),
    );
    const ids = new Set([...ranges, ...shares].flatMap(({ sessionId }) => sessionId ?? []));
    const sessions = [...ids].map((id) => this.context.catalog.require(id).session);
    const named = sessionIdsOf(claims).filter((id) => !ids.has(id));
    sessions.push(...sessionsWithIds(this.context, named));
    return { path: this.pathOf(names.label), ranges, ...(claims.length > 0 && { claims }), ...names, shares, sessions };
  }

  private async baseVersionOf({ diff, writes }: WrittenChange, { base }: Sides): Promise<BaseVersion> {
    if (!base || diff.status === "added" || writes.length === 0) return NOT_IN_BASE;
    const { git } = this.context;
    const name = oldNameOf(diff);
    const [lines, lastChange] = await Promise.all([
      diff.hunks.length > 0 ? git.optional(datedLines(this.context, base, name, writes)) : [],
      git.optional(base.lastChangeOf(name)),
    ]);
    // Without git's word, any write may be in the base already.
    return { lines, lastChange: lastChange ?? Infinity };
  }

  private async withNewSide(change: WrittenChange, sides: Sides, commits: Commit[]): Promise<BlamedSides> {
    const { context } = this;
    const { diff, edits } = change;
    const file = this.pathOf(diff.label);
    const blocks = diffBlocksOf(diff.hunks);
    const additions = blocks.filter(({ added }) => added.length > 0);
    const base = await this.baseVersionOf(change, sides);
    const { head } = this.compared;
    const isBlamed = additions.length > 0 && (edits.length > 0 || sides.mayHaveClaims);
    const version = isBlamed ? await this.newSideOf(change, base, sides) : { text: "", committed: base.lines };
    const evidence = { file, edits, commits, ...version, revision: head, isPending: head === undefined };
    const corrected = correctionFor(context, evidence);
    const inTime = (writes: Write[]) => madeBefore(this.compared.headTime, writes.map(corrected));
    const blame = () => blameOf(context, { ...evidence, edits: inTime(edits) });
    const { ranges: allRanges = [], claims: allClaims = [] } = isBlamed ? await blameOrRefusal(file, blame) : {};
    const ofAdded = <Range extends LineRange>(all: Range[]) =>
      additions.flatMap(({ line, added }) => rangesWithin(all, line, line + added.length - 1));
    // A line that was only indented is still an older commit's.
    const claims = ofAdded(allClaims).filter(({ commit }) => commits.some(({ id }) => id === commit));
    return { diff, blocks, base, writes: inTime(change.writes), allRanges, ranges: ofAdded(allRanges), claims };
  }

  private async newSideOf({ diff, edits }: WrittenChange, base: BaseVersion, { head }: Sides) {
    const { git } = this.context;
    if (!head) return { text: blamableText(this.pathOf(diff.label)), committed: base.lines };
    const lines =
      edits.length > 0 ? datedLines(this.context, head, diff.label, edits) : head.undatedLinesOf(diff.label);
    const committed = (await git.optional(lines)) ?? [];
    const isDetached = this.compared.head !== (await git.optional(headOf(git, this.compared.checkout.root)));
    return { text: textOf(committed), committed, isDetached };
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
    return accessesOfFile(this.context, this.pathOf(label), version);
  }

  private pathOf(label: string): string {
    return path.join(this.compared.root, label);
  }
}
