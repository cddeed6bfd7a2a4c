import { splitLines } from "../model/changes";
import type { Checkout } from "../model/checkouts";
import { keepRecent } from "../model/collections";
import { type Blob, blobsAt, textsOf } from "./blobs";
import type { Git } from "./git";
import { GitError } from "./git-error";
import { shallowCommitsOf } from "./git-files";
import { GitHistory } from "./git-history";
import {
  blamedOrigins,
  type Commit,
  commitIdsSince,
  commitsThatDelete,
  type FileCommit,
  fileCommits,
  fitsLogInput,
  followedOrigins,
  isStraight,
  lineChanges,
} from "./line-origins";
import { type LocalCommit, Reflog } from "./reflog";
import { commitTime } from "./revisions";

/** A line of a file in some commit. */
export interface CommittedLine {
  text: string;
  /** When it was committed, in milliseconds since 1970. 0 for any time before the one that was asked from. */
  time: number;
  /** Git cannot see further back, so it may have been committed earlier. */
  mayBeOlder?: boolean;
  /** Unless it is older than the time that was asked from, or git was not asked. */
  commit?: Commit;
  /** Its commit was amended, squashed or rebased, and nothing tells whether it had the line from this time on. */
  mayDateFrom?: number;
}

const LARGEST_FILE_MIB = 8;
/** Reading the history for all files takes up to three processes, and blaming one takes one. */
const MOST_BLAMED_ALONE = 3;
const MOST_REMEMBERED = 32;
const MOST_REMEMBERED_TEXTS = 4;

/** Typing asks again and again about the same few files. A key names a commit, so no entry goes stale. */
const remembered = new Map<string, Commit[]>();
const rememberedBlobs = new Map<string, Map<string, Blob>>();
const rememberedTexts = new Map<string, Map<string, string>>();

function lazily<T>(compute: () => Promise<T>): () => Promise<T> {
  let value: Promise<T> | undefined;
  return () => (value ??= compute());
}

/** When the lines of some files, as one commit has them, were committed. Git is asked about all the files together. */
export class CommitTimes {
  private readonly root: string;
  private readonly shallowCommits: Set<string>;
  private log?: Reflog;

  constructor(
    private readonly git: Git,
    private readonly checkout: Checkout,
    private readonly commit: string,
    /** By name from the root: the time before which commits need not be told apart. */
    private readonly since: ReadonlyMap<string, number>,
  ) {
    this.root = checkout.root;
    this.shallowCommits = shallowCommitsOf(checkout.commonDir);
  }

  /** None if the commit lacks the file. If git has the text but fails on the history, that is noted. */
  async linesOf(file: string): Promise<CommittedLine[]> {
    const texts = await this.textLinesOf(file);
    if (texts.length === 0) return [];
    const origins = await this.git.optional(this.originsOf(file, texts.length));
    if (!origins) return this.undatedLinesOf(file);
    const lines = texts.map((text, line): CommittedLine => {
      const origin = origins[line];
      if (!origin || origin.time < this.sinceOf(file)) return { text, time: 0 };
      return { text, time: origin.time, commit: origin, mayBeOlder: this.shallowCommits.has(origin.id) };
    });
    if (lines.some(({ mayBeOlder }) => mayBeOlder)) {
      this.git.note(`${this.root} is a shallow clone, so git cannot date some lines. Run "git fetch --unshallow".`);
    }
    return lines;
  }

  async has(file: string): Promise<boolean> {
    return (await this.blobs()).has(file);
  }

  /** Without reading any history: a line is only known to be no newer than the commit. */
  async undatedLinesOf(file: string): Promise<CommittedLine[]> {
    const [texts, time] = await Promise.all([this.textLinesOf(file), commitTime(this.git, this.root, this.commit)]);
    return texts.map((text) => (time < this.sinceOf(file) ? { text, time: 0 } : { text, time, mayBeOlder: true }));
  }

  /** When the file became what it is in the commit. */
  async lastChangeOf(file: string): Promise<number> {
    if (!fitsLogInput(file)) {
      return Number(await this.git.run(this.root, ["log", "-1", "--format=%ct", this.commit, "--", file])) * 1000;
    }
    const blob = (await this.blobs()).get(file);
    return (await this.histories()).get(file)?.find(({ after }) => after === blob?.id)?.time ?? 0;
  }

  /**
   * The file as it was committed at a moment, where commits of this history have since taken the place of that one.
   * `unknown` are those of the `later` commits that are known to date from before the moment, but not with which lines.
   */
  async replacedVersionsOf(file: string, moment: { time: number; branch?: string }, later: readonly Commit[]) {
    const reflog = this.reflog();
    const versions: CommittedLine[][] = [];
    const isRead = async (form: LocalCommit | undefined) => {
      const text = form && (await this.git.optional(this.textIn(form.id, file)));
      if (form && text !== undefined) versions.push(splitLines(text).map((line) => ({ text: line, time: form.time })));
      return text !== undefined;
    };
    const unknown = new Set<Commit>();
    for (const commit of later.filter(({ authored }) => authored < moment.time)) {
      if (!(await isRead(reflog.formAt(commit, moment.time)))) unknown.add(commit);
    }
    // A squash merge keeps nothing of the commits that it replaces, not even a date.
    const last = reflog.lastOn(moment.branch, moment.time);
    if (
      last &&
      (await this.git.optional(this.ownCommits()))?.has(last.id) === false &&
      last.time >= this.sinceOf(file)
    ) {
      await isRead(last);
    }
    return { versions, unknown };
  }

  reflog(): Reflog {
    return (this.log ??= new Reflog(this.checkout));
  }

  private textIn(commit: string, file: string): Promise<string | undefined> {
    return this.git.once(`text ${commit} ${file}`, () => new GitHistory(this.git, this.root).textAt(commit, file));
  }

  private readonly ownCommits = lazily(() =>
    commitIdsSince(this.git, this.root, this.commit, Math.min(...this.since.values())),
  );

  private sinceOf(file: string): number {
    return this.since.get(file) ?? 0;
  }

  private async textLinesOf(file: string): Promise<string[]> {
    const blob = (await this.blobs()).get(file);
    if (!blob) return [];
    const text = (await this.texts()).get(blob.id);
    if (text === undefined) {
      const message = `As committed, ${file} is larger than ${LARGEST_FILE_MIB} MiB, the most that is blamed. Use "git blame".`;
      throw new GitError("tooLarge", message);
    }
    // Git ends a line only at "\n".
    return text === "" ? [] : text.replace(/\n$/, "").split("\n");
  }

  private async originsOf(file: string, lineCount: number): Promise<(Commit | undefined)[]> {
    const followable = this.since.size > MOST_BLAMED_ALONE ? await this.followable() : undefined;
    const commits = followable?.commitsByFile.get(file);
    if (followable && commits) return followedOrigins(lineCount, commits, followable.changes);

    const since = this.sinceOf(file);
    const key = JSON.stringify([this.root, this.commit, file, since, [...this.shallowCommits]]);
    const origins = remembered.get(key) ?? (await blamedOrigins(this.git, this.root, this.commit, file, since));
    return keepRecent(remembered, key, origins, MOST_REMEMBERED);
  }

  private readonly blobs = lazily(() =>
    this.recalled(rememberedBlobs, () => blobsAt(this.git, this.root, this.commit, [...this.since.keys()])),
  );

  private readonly texts = lazily(async () => {
    const blobs = [...(await this.blobs()).values()].filter(({ size }) => size <= LARGEST_FILE_MIB * 2 ** 20);
    return this.recalled(rememberedTexts, () => textsOf(this.git, this.root, blobs));
  });

  /** Only what was read for a single file is kept. */
  private async recalled<T>(memory: Map<string, T>, read: () => Promise<T>): Promise<T> {
    if (this.since.size > 1) return read();
    const key = JSON.stringify([this.root, this.commit, ...this.since.keys()]);
    return keepRecent(memory, key, memory.get(key) ?? (await read()), MOST_REMEMBERED_TEXTS);
  }

  /** Of each file that the commit has: its commits since its own time. */
  private readonly histories = lazily(async () => {
    const files = [...(await this.blobs()).keys()].filter(fitsLogInput);
    if (files.length === 0) return new Map<string, FileCommit[]>();
    const earliest = files.reduce((first, file) => Math.min(first, this.sinceOf(file)), Infinity);
    const all = await fileCommits(this.git, this.root, this.commit, files, earliest);
    return new Map(files.map((file) => [file, all.get(file)?.filter(({ time }) => time >= this.sinceOf(file)) ?? []]));
  });

  /** The files whose lines can be followed without `git blame`, and what their commits changed. */
  private readonly followable = lazily(async () => {
    const blobs = await this.blobs();
    const straight = [...(await this.histories())].filter(([file, commits]) =>
      isStraight(commits, blobs.get(file)?.id ?? ""),
    );
    const idsOf = (kind: FileCommit["kind"]) =>
      new Set(straight.flatMap(([, commits]) => commits.filter((one) => one.kind === kind).map(({ id }) => id)));
    const deleting = await commitsThatDelete(this.git, this.root, idsOf("added"));
    const mayBeRenamed = (commits: FileCommit[]) =>
      commits.some(({ id, kind }) => kind === "added" && deleting.has(id));
    const commitsByFile = new Map(straight.filter(([, commits]) => !mayBeRenamed(commits)));

    const modified = straight.filter(([, commits]) => commits.some(({ kind }) => kind === "modified"));
    const files = modified.map(([file]) => file);
    try {
      return { commitsByFile, changes: await lineChanges(this.git, this.root, idsOf("modified"), files) };
    } catch (error) {
      // One blob that a partial clone lacks, or one huge patch, must not cost all the other files their times.
      if (!(error instanceof GitError) || !["failed", "tooLarge"].includes(error.kind)) throw error;
      for (const file of files) commitsByFile.delete(file);
      return { commitsByFile, changes: new Map<string, never>() };
    }
  });
}
