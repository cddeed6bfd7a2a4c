// What git knows of the names and commits that sessions are about to share.
import { MOST_LEAD_MS } from "../../blame/clocks";
import { splitLines } from "../../model/changes";
import type { Checkout } from "../../model/checkouts";
import { parentOf, pathBelow } from "../../model/paths";
import { withoutSpace } from "../../model/text";
import { childOf, Disk, exists, statOf } from "../../repository/disk";
import { listedRoots } from "../../repository/git-files";
import { GitHistory } from "../../repository/git-history";
import { headOf } from "../../repository/revisions";
import { ignoredAmong, namesInHistory, subjectsSince, trackedNames } from "../../repository/tracked-files";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { HandRenames } from "../places/hand-renames";
import { RepositoryNames } from "./repository-names";

/** A forge adds the pull request's number. */
const plainSubject = (subject: string) => subject.replace(/ \(#\d+\)$/, "");

export class GitEvidence {
  /** Of all the clone's checkouts, with those that are gone. */
  readonly roots: string[];
  private readonly present: string[];
  private readonly staged = new Set<string>();
  /** With the folders above them, since a folder can be moved or deleted too. */
  private readonly tracked = new Set<string>();
  private readonly ignored = new Map<string, boolean>();
  private readonly committed = new Map<string, Set<string>>();
  private subjects = new Set<string>();

  private constructor(
    private readonly context: Context,
    readonly checkout: Checkout,
  ) {
    this.roots = [...new Set([checkout.root, ...listedRoots(checkout.commonDir, new Disk())])];
    this.present = this.roots.filter((root) => root === checkout.root || exists(childOf(root, ".git")));
  }

  /** Throws a GitError if git cannot tell. */
  static async about(context: Context, checkout: Checkout, entries: readonly StoredSession[]): Promise<GitEvidence> {
    const evidence = new GitEvidence(context, checkout);
    await evidence.learnTracked(entries);
    const first = entries.reduce((time, { session }) => Math.min(time, Date.parse(session.startTime)), Date.now());
    const subjects = await subjectsSince(context.git, checkout.root, new Date(Math.max(0, first - MOST_LEAD_MS)));
    evidence.subjects = new Set(subjects.map(plainSubject));
    return evidence;
  }

  /** Now, on another branch, or before or after a rename. */
  private tracks(name: string): boolean {
    return this.tracked.has(name);
  }

  /** True for a name that `learnIgnored` has not been given. */
  ignores(name: string): boolean {
    return name !== "." && !this.staged.has(name) && (this.ignored.get(name) ?? true);
  }

  /** The name, if git tracks that file and does not ignore it. */
  ifTracked(name: string | undefined): string | undefined {
    return name !== undefined && !this.ignores(name) && this.tracks(name) ? name : undefined;
  }

  /** The file's lines, without their spaces, in the last commit of any checkout. */
  async committedLines(name: string): Promise<Set<string>> {
    const known = this.committed.get(name);
    if (known) return known;
    const { git } = this.context;
    const lines = new Set<string>();
    for (const root of this.present) {
      const head = await headOf(git, root);
      const text = head && (await new GitHistory(git, root).textAt(head, name));
      for (const line of splitLines(text ?? "")) lines.add(withoutSpace(line));
    }
    this.committed.set(name, lines);
    return lines;
  }

  hasSubject(subject: string): boolean {
    return this.subjects.has(plainSubject(subject));
  }

  /** A rule of any checkout counts, since each branch has its own. */
  async learnIgnored(names: Iterable<string>): Promise<void> {
    const { git, places } = this.context;
    const unknown = [...new Set(names)].filter((name) => !this.ignored.has(name) && this.ignores(name));
    const found = new Set<string>();
    for (const root of this.present) {
      // Git refuses a name that leads through a link.
      const plain = unknown.filter((name) => pathBelow(root, places.realOf(childOf(root, name))) === name);
      for (const name of await ignoredAmong(git, root, plain)) found.add(name);
    }
    for (const name of unknown) this.ignored.set(name, found.has(name));
  }

  private track(name: string): void {
    for (let one: string | undefined = name; one && !this.tracked.has(one); one = parentOf(one)) this.tracked.add(one);
  }

  private async learnTracked(entries: readonly StoredSession[]): Promise<void> {
    const { git, index, places } = this.context;
    for (const root of this.present) for (const name of await trackedNames(git, root)) this.staged.add(name);
    for (const name of this.staged) this.track(name);

    // By the name that a file had, those that it was moved to. Any session may have moved it.
    const movedTo = new Map<string, string[]>();
    const follow = (recorded: string, names: RepositoryNames) => {
      const name = names.nameOf(recorded);
      if (name === undefined || name === "." || this.tracks(name) || movedTo.has(name)) return;
      const later: string[] = [];
      movedTo.set(name, later);
      for (let moved: string | undefined = name; moved; moved = parentOf(moved)) {
        for (const { from, to } of index.accesses.moves.named("from", moved)) {
          const next = childOf(to, pathBelow(moved, name) ?? "");
          // A folder that is moved into itself would give ever longer names.
          if (names.nameOf(from) !== moved || pathBelow(from, to) !== undefined) continue;
          later.push(...[names.nameOf(next) ?? []].flat());
          follow(next, names);
        }
      }
    };
    for (const { row, origin } of entries) {
      const names = new RepositoryNames(places, this.checkout, origin);
      for (const { path, write } of index.accesses.ofSession(row)) if (write) follow(path, names);
    }
    await this.learnIgnored(movedTo.keys());
    const open = [...movedTo.keys()].filter((name) => !this.ignores(name));
    for (const name of await namesInHistory(git, this.checkout.root, open)) this.track(name);
    await this.learnHandRenames(open.filter((name) => !this.tracks(name)));
    const leadsToTracked = (name: string) => !this.tracks(name) && movedTo.get(name)?.some((to) => this.tracks(to));
    for (let name; (name = open.find(leadsToTracked));) this.track(name);
  }

  /** A file that was renamed by hand before its first commit is known to git only by its new name. */
  private async learnHandRenames(untracked: readonly string[]): Promise<void> {
    const { index, places } = this.context;
    const { root } = this.checkout;
    const gone = new Set(untracked.filter((name) => !exists(childOf(root, name))));
    if (gone.size === 0) return;
    const renames = await HandRenames.in(this.context, this.checkout);
    for (const name of await trackedNames(this.context.git, root)) {
      const file = childOf(root, name);
      if (!statOf(file)?.isFile()) continue;
      const former = await renames.formerNameOf(name, index.accesses.ofPaths(places.recordedPathsOf(file)));
      if (former !== undefined && gone.has(former)) this.track(former);
    }
  }
}
