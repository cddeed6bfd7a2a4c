// Blames a whole working tree, a file at a time, and keeps each file's result in the index.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import pMap from "p-map";
import { CLOCK_MS } from "../../blame/committed";
import { worksIn } from "../../blame/survival";
import type { CountedFile, SurvivalProgress, Work } from "../../model/analytics/survival";
import { splitLines } from "../../model/changes";
import { batchesOf, groupBy } from "../../model/collections";
import { parseIndexed } from "../../model/errors";
import { foldedName, pathBelow } from "../../model/paths";
import { BranchHistory } from "../../repository/branch-history";
import { childOf, lineage } from "../../repository/disk";
import { isGenerated, treeFiles } from "../../repository/tree-files";
import type { AccessRow } from "../../store/accesses";
import type { Context } from "../context";
import { accessesOfFile } from "../places/file-lineage";
import { Moves } from "../places/moves";
import { authorsOf, isBinary, isTooLarge, weighed } from "./blame";
import { FILES_AT_ONCE } from "./blame-many";
import { FILES_PER_BATCH, HeadVersions } from "./file-versions";
import { type Write, writesAmong } from "./writes";

interface Remembered extends CountedFile {
  /** Of the file and its edits. */
  stamp: string;
  /** Of the branches in which its missing lines were looked for. */
  tips?: string;
}

/** A file that has no count in the index, or a stale one. */
interface Uncounted {
  label: string;
  /** Absolute. */
  file: string;
  edits: Write[];
  /** What it was called when it was written. */
  names: string[];
  stamp: string;
}

/** Raise it when lines are counted or blamed otherwise. */
const METHOD = 4;
/** Their names must fit a command line on Windows. */
const FILES_PER_LOG = 100;

const digestOf = (value: unknown) => createHash("sha1").update(JSON.stringify(value)).digest("base64");

export class SurvivingFiles {
  private readonly files: Remembered[] = [];
  /** By access id. */
  private readonly labels = new Map<number, string>();
  private readonly counted = new Set<number>();
  private history?: BranchHistory;

  constructor(
    private readonly context: Context,
    private readonly root: string,
    private readonly progress: SurvivalProgress,
  ) {}

  async count(): Promise<CountedFile[]> {
    const { context, root } = this;
    const { writes, mayBeWritten, mayHaveMoved } = await this.survey();
    const usesGit = context.places.forGit(root) !== undefined;
    const since = writes.reduce((first, { time = first }) => Math.min(first, time), Date.now());
    if (usesGit) this.history = new BranchHistory(context.git, root, since - CLOCK_MS);
    // The latest first, so that a file that was renamed and then deleted counts under its last name.
    const known = new Set(writes.toReversed().flatMap(({ id }) => this.labels.get(id) ?? []));
    const { listed, gone } = await treeFiles(usesGit ? context.git : undefined, root, [...known]);
    this.progress.total += listed.length + gone.length;

    for (const batch of batchesOf(listed, FILES_PER_BATCH)) await this.countListed(batch, mayBeWritten);
    const byLabel = groupBy(writes, ({ id }) => this.labels.get(id));
    const folders = new Set([...known].flatMap((label) => lineage(label).slice(1)));
    for (const label of gone) {
      await setImmediate();
      const accesses = folders.has(label) ? undefined : await this.accessesOfGone(label, byLabel, mayHaveMoved(label));
      const uncounted = accesses && this.recall(label, accesses);
      if (uncounted) await this.countFile(uncounted);
      this.progress.done++;
    }
    await this.findMissing();
    return this.files;
  }

  private async countListed(labels: string[], mayBeWritten: (label: string) => boolean): Promise<void> {
    const lookAt = async (label: string) => {
      this.context.signal?.throwIfAborted();
      const file = childOf(this.root, label);
      const stats = await fs.promises.lstat(file).catch(() => undefined);
      if (!stats?.isFile() || isTooLarge(stats.size)) return undefined;
      return this.recall(label, mayBeWritten(label) ? await accessesOfFile(this.context, file) : [], stats);
    };
    const uncounted = (await pMap(labels, lookAt, FILES_AT_ONCE)).filter((file) => file !== undefined);
    this.progress.done += labels.length - uncounted.length;
    const versions = new HeadVersions(this.context, uncounted);
    const countOne = async (file: Uncounted) => {
      await this.countFile(file, versions);
      this.progress.done++;
    };
    await pMap(uncounted, countOne, FILES_AT_ONCE);
  }

  /** Names the writes to all of the repository's checkouts as this one would. */
  private async survey() {
    const { places, index } = this.context;
    const view = places.viewFrom(childOf(this.root, ".git"));
    const { renames } = await Moves.seenFrom(this.context, view);
    const writes: AccessRow[] = [];
    for (const recorded of places.recordedPathsOf(this.root)) {
      await setImmediate();
      const rows = index.accesses.ofPaths([recorded]).filter(({ write }) => write);
      const label = rows.length > 0 && pathBelow(this.root, view.nameOf(recorded.path));
      if (!label) continue;
      for (const row of rows) {
        this.labels.set(row.id, label);
        writes.push(row);
      }
    }
    writes.sort((a, b) => (a.time ?? 0) - (b.time ?? 0) || a.id - b.id);
    // A file keeps its own name when its folder moves.
    const names = new Set([...this.labels.values(), ...renames.map(({ to }) => to)].map(foldedName));
    const moved = new Set([...index.accesses.moves.among(writes), ...renames].map(({ to }) => foldedName(to)));
    return {
      writes,
      mayBeWritten: (label: string) => names.has(foldedName(label)),
      mayHaveMoved: (label: string) => lineage(label).some((name) => moved.has(foldedName(name))),
    };
  }

  /** Those that no other name has counted, and the deletions of its folders. */
  private async accessesOfGone(label: string, writes: ReadonlyMap<unknown, AccessRow[]>, mayHaveMoved: boolean) {
    const [named = [], ...ofFolders] = lineage(label).map((name) => writes.get(name) ?? []);
    // Following a name that is not on disk is slow.
    const all = mayHaveMoved ? await accessesOfFile(this.context, childOf(this.root, label)) : named;
    const own = all.filter(({ id }) => !this.counted.has(id));
    return own.length > 0 ? [...own, ...ofFolders.flat()] : [];
  }

  /** Takes the file's count from the index if that is up to date. If not, gives what is needed to count it. */
  private recall(label: string, accesses: AccessRow[], stats?: fs.Stats): Uncounted | undefined {
    this.context.catalog.load(accesses.flatMap(({ write, session }) => (write ? session : [])));
    const rows = accesses.filter(({ write, session }) => write && this.context.catalog.at(session));
    for (const { id } of rows) this.counted.add(id);
    const writes = rows.map(({ id, key, session, outcome }) => [id, key, session, outcome]);
    const stamp = digestOf([METHOD, stats?.size, stats?.mtimeMs, stats?.ctimeMs, !this.history, writes]);
    const known = parseIndexed(this.context.index.cached(this.keyOf(label)) ?? "null") as Remembered | null;
    if (known?.stamp === stamp) {
      this.files.push(known);
      return undefined;
    }
    const names = [...new Set([label, ...rows.flatMap(({ id }) => this.labels.get(id) ?? [])])];
    const edits = rows.length > 0 ? writesAmong(this.context, rows) : [];
    return { label, file: childOf(this.root, label), edits, names, stamp };
  }

  /** Without `versions`, the file is gone. */
  private async countFile(uncounted: Uncounted, versions?: HeadVersions): Promise<void> {
    const { label, file, edits, names, stamp } = uncounted;
    const text = versions ? await fs.promises.readFile(file, "utf8").catch(() => undefined) : "";
    if (text === undefined) return;
    const isCode = !isBinary(text) && !isGenerated(text);
    const lines = isCode ? splitLines(text).filter((line) => /\S/.test(line)).length : 0;
    const works = isCode && edits.length > 0 ? await this.worksOf(uncounted, text, versions) : [];
    const counted = { label, names, lines, works, stamp };
    this.files.push(counted);
    this.remember(counted);
  }

  private async worksOf({ file, edits: recorded }: Uncounted, text: string, versions?: HeadVersions): Promise<Work[]> {
    const committed = versions ? await versions.linesOf(file) : [];
    await setImmediate();
    const { edits } = weighed(this.context, { file, text, edits: recorded, committed });
    const { authors, times } =
      text === "" ? { authors: [], times: [] } : authorsOf(this.context, { file, text, edits, committed });
    const withModels = edits.map((edit) => ({ ...edit, model: edit.row.model, eventKey: edit.row.key }));
    return worksIn(text, withModels, authors, times);
  }

  /** Looks in git's history for the lines that are not in the working tree. */
  private async findMissing(): Promise<void> {
    const { history } = this;
    const branches = history && (await this.context.git.optional(history.tips()));
    if (!history || branches === undefined) return;
    const tips = digestOf(branches);
    const open = this.files.filter((file) => file.tips !== tips && file.works.some(({ missing }) => missing > 0));
    for (let start = 0; start < open.length; start += FILES_PER_LOG) {
      const files = open.slice(start, start + FILES_PER_LOG);
      const names = files.flatMap((file) => file.names);
      const [here, elsewhere] = await Promise.all([
        history.addedLines("here", names),
        history.addedLines("elsewhere", names),
      ]);
      if (!here || !elsewhere) continue;
      for (const file of files) {
        const isIn = (added: typeof here, line: string) => file.names.some((name) => added.get(name)?.has(line));
        for (const work of file.works) {
          const neverHere = work.samples.filter((line) => !isIn(here, line));
          const isMost = (count: number) => count * 2 > work.samples.length;
          if (isMost(neverHere.filter((line) => isIn(elsewhere, line)).length)) work.committed = "elsewhere";
          else work.committed = isMost(work.samples.length - neverHere.length) ? "here" : undefined;
        }
        this.remember({ ...file, tips });
      }
    }
  }

  private keyOf(label: string): string {
    return `survival:${childOf(this.root, label)}`;
  }

  /** A count that may lack some of git's evidence is made again next time. */
  private remember(file: Remembered): void {
    if (this.context.git.problems.length > 0) return;
    this.context.index.cache(this.keyOf(file.label), JSON.stringify(file));
  }
}
