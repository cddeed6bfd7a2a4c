// Where each commit was made. History does not tell, but a clone's reflogs do, for as long as git keeps them.
import type { Checkout } from "../model/checkouts";
import { groupBy } from "../model/collections";
import { Disk, readText } from "./disk";
import { branchOf, gitDirOf, listedRoots } from "./git-files";
import type { Commit } from "./line-origins";

/** A commit as it was first made or amended in this clone, before any rebase or cherry-pick. */
export interface LocalCommit extends Pick<Commit, "id" | "time" | "subject"> {
  /** Of its checkout, unless that has been removed. */
  root?: string;
  branch?: string;
}

const ENTRY = /^\w+ (\w+) [^\t\n]* (\d+) [+-]\d+\t(.*)$/gm;
const COMMITTED = /^commit(?: \((?:initial|amend)\))?: (.*)/;
const SWITCHED = /^checkout: moving from (\S+) to /;

/** Newest first. `lastBranch` is the one that the log ends on. */
function commitsIn(log: string, root: string | undefined, lastBranch: string | undefined): LocalCommit[] {
  const commits: LocalCommit[] = [];
  let branch = lastBranch;
  for (const [, id = "", seconds, message = ""] of [...(readText(log) ?? "").matchAll(ENTRY)].reverse()) {
    branch = SWITCHED.exec(message)?.[1] ?? branch;
    const subject = COMMITTED.exec(message)?.[1];
    if (subject !== undefined) commits.push({ id, time: Number(seconds) * 1000, subject, root, branch });
  }
  return commits;
}

/** The commits that were made in a clone's checkouts, and on some branches whose checkout may be gone. */
export class Reflog {
  private readonly commits: LocalCommit[];
  private readonly byId: Map<string, LocalCommit[]>;
  private readonly byTime: Map<number, LocalCommit[]>;

  constructor({ root, commonDir }: Checkout, branches: Iterable<string> = []) {
    const disk = new Disk();
    const ofCheckouts = [...new Set([root, ...listedRoots(commonDir, disk)])].flatMap((one) => {
      const gitDir = gitDirOf(one, disk);
      return gitDir === undefined ? [] : commitsIn(`${gitDir}/logs/HEAD`, one, branchOf(one, disk));
    });
    // A transcript may call its branch anything, and git allows no ".." in a name.
    const ofBranches = [...new Set(branches)]
      .filter((branch) => !branch.includes(".."))
      .flatMap((branch) => commitsIn(`${commonDir}/logs/refs/heads/${branch}`, undefined, branch));
    this.commits = [...ofCheckouts, ...ofBranches];
    this.byId = groupBy(this.commits, ({ id }) => id);
    this.byTime = groupBy(this.commits, ({ time }) => time);
  }

  /** The commit itself, or the one that it is a copy of: a rebase and a cherry-pick keep the author's date. */
  originalOf({ id, authored, subject }: Commit): LocalCommit | undefined {
    return this.byId.get(id)?.[0] ?? this.byTime.get(authored)?.find((one) => one.subject === subject);
  }

  /** By the opening of its id. */
  named(prefix: string): LocalCommit | undefined {
    return this.commits.find(({ id }) => id.startsWith(prefix));
  }

  /** What a commit that was later amended, squashed or rebased was at some time. */
  formAt({ authored, subject }: Commit, time: number): LocalCommit | undefined {
    return this.lastBefore(time, (one) => one.time === authored || (one.time > authored && one.subject === subject));
  }

  /** The last commit that was made on a branch up to some time. */
  lastOn(branch: string | undefined, time: number): LocalCommit | undefined {
    return branch === undefined ? undefined : this.lastBefore(time, (one) => one.branch === branch);
  }

  private lastBefore(time: number, fits: (commit: LocalCommit) => boolean): LocalCommit | undefined {
    return this.commits.filter((one) => one.time <= time && fits(one)).sort((a, b) => b.time - a.time)[0];
  }
}
