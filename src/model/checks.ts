// The test, lint and build commands that sessions ran.
import { groupBy } from "./collections";

/** A `check` is a task that may do any of the others, such as `make check`. */
export type CheckKind = "test" | "lint" | "build" | "check";

/**
 * - `hidden`: it ran, but the command line's exit status is another command's, as after `| tail` or `|| true`.
 * - `inFailedLine`: the command line failed, at this command, before it or after it.
 * - `conditional`: nothing tells whether it ran.
 * - `unfinished`: it was left running or was stopped, or its end is not recorded.
 */
export type CheckOutcome = "passed" | "failed" | "hidden" | "inFailedLine" | "conditional" | "unfinished";

export interface CheckRun {
  kind: CheckKind;
  /** Its own words, without the pipes and redirections around it. */
  command: string;
  /** It names some tests, files or packages. */
  isPartial?: true;
  outcome: CheckOutcome;
  /** Where the outcome is unknown: the output reads like that of a failure. */
  outputShowsFailure?: true;
}

/** A run as evidence for some changes. */
export interface Check extends CheckRun {
  /** Where it ran, if that is below the checkout's root. */
  folder?: string;
  sessionId: string;
  eventId: string;
  timestamp: string;
  /** The labels of the changed files that were edited after it. */
  editedAfter: string[];
  /** Where the outcome is unknown: that of an earlier run of the same command, with no edit between the two. */
  earlierOutcome?: CheckOutcome;
}

const ONLY_AFFECTS_OUTPUT = / (?:-v+|-q|--verbose|--quiet|--silent|-(?:count|timeout)[= ]\w+)(?= |$)/g;

const identityOf = ({ command, folder }: Check) => `${folder ?? ""}\n${command.replace(ONLY_AFFECTS_OUTPUT, "")}`;
const isKnown = (outcome: CheckOutcome) => outcome === "passed" || outcome === "failed";

function withEarlierOutcome(check: Check, runs: readonly Check[], versionOf: (check: Check) => string): Check {
  const earlier = isKnown(check.outcome) ? undefined : runs.findLast(({ outcome }) => isKnown(outcome));
  return earlier && versionOf(earlier) === versionOf(check) ? { ...check, earlierOutcome: earlier.outcome } : check;
}

/**
 * The last run of each command, oldest first, as `runs` are. Agents make many partial runs on their way, so one is kept
 * only if it is the last of its kind, or if it failed and neither an edit nor a whole run came after it.
 * `versionOf` is equal for runs between which nothing was edited.
 */
export function lastChecks(runs: readonly Check[], versionOf: (check: Check) => string): Check[] {
  const byCommand = groupBy(runs, identityOf);
  const last = runs.flatMap((run) => {
    const same = byCommand.get(identityOf(run));
    return same?.at(-1) === run ? withEarlierOutcome(run, same, versionOf) : [];
  });
  return last.filter((check, at) => {
    if (!check.isPartial) return true;
    const later = last.slice(at + 1).filter(({ kind }) => kind === check.kind);
    const stillFails = (check.outcome === "failed" || check.outputShowsFailure) && check.editedAfter.length === 0;
    return later.length === 0 || (stillFails && later.every(({ isPartial }) => isPartial));
  });
}
