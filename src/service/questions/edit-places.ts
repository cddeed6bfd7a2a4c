// In which checkout and on which branch an edit was made, and what ties it to a commit.
import type { Checkout } from "../../model/checkouts";
import { memo } from "../../model/collections";
import { exists } from "../../repository/disk";
import type { Commit } from "../../repository/line-origins";
import { Reflog } from "../../repository/reflog";
import type { Context } from "../context";
import type { Write } from "./writes";

export interface Place {
  /** Of the checkout. */
  root?: string;
  branch?: string;
}

/** What ties an edit to a line, the weakest first. */
export const TIE = { none: 0, isHere: 1, madeLikeCommit: 2, madeCommit: 3 };

/** A checkout that is not on disk may be this one by another path, as in a container, if it was on the same branch. */
export function isOtherCheckout(place: Place, than: Place): boolean {
  if (place.root === undefined || place.root === than.root) return false;
  return (than.root !== undefined && exists(place.root)) || isOtherBranch(place, than);
}

const isOtherBranch = (a: Place, b: Place) => a.branch !== undefined && b.branch !== undefined && a.branch !== b.branch;

function isSamePlace(a: Place, b: Place): boolean {
  const isNamed = (a.root !== undefined && a.root === b.root) || (a.branch !== undefined && a.branch === b.branch);
  return isNamed && !isOtherBranch(a, b) && !isOtherCheckout(a, b);
}

/** The places of some writes, seen from one checkout. */
export class EditPlaces {
  readonly here: Place;
  private readonly checkout: Checkout | undefined;
  private log?: Reflog;

  constructor(
    private readonly context: Context,
    path: string,
    private readonly writes: readonly Write[],
  ) {
    this.checkout = context.places.checkoutOf(path);
    this.here = { root: this.checkout?.root, branch: context.places.branchAt(path) };
  }

  of({ row, entry }: Write): Place {
    const rootOf = this.rootsOn(String(entry.origin));
    const root = rootOf(row.path);
    // An agent records the branch of its own folder, also when it edits in another worktree.
    const isAtHome = entry.session.cwd === undefined || rootOf(entry.session.cwd) === root;
    return { root, branch: isAtHome ? row.branch : undefined };
  }

  isHere(write: Write): boolean {
    // Outside git there is only one place.
    return !this.checkout || isSamePlace(this.of(write), this.here);
  }

  get reflog(): Reflog | undefined {
    const branches = () => this.writes.flatMap(({ row }) => row.branch ?? []);
    return (this.log ??= this.checkout && new Reflog(this.checkout, branches()));
  }

  /** Undefined if it was not made in this clone, or long ago. */
  ofCommit(commit: Commit): Place | undefined {
    return this.reflog?.originalOf(commit);
  }

  tieTo(write: Write, commit: Commit): number {
    const { commits = [] } = write.entry.session;
    if (commits.some(({ id }) => commit.id.startsWith(id))) return TIE.madeCommit;
    const place = this.ofCommit(commit);
    if (place && isSamePlace(this.of(write), place)) return TIE.madeCommit;
    // A rebase, a cherry-pick and a squash change the id. A forge adds the pull request's number to the subject.
    const subject = commit.subject.replace(/ \(#\d+\)$/, "");
    return commits.some((made) => made.subject === subject) ? TIE.madeLikeCommit : TIE.none;
  }

  private readonly rootsOn = memo((origin) =>
    memo((path) => this.context.places.recordedCheckoutOf(path, Number(origin))?.root),
  );
}
