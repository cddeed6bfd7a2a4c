// Whether a commit in git is, or took the place of, one that a session made.
import { squashedRequest } from "./forges";
import { isSameCommit } from "./git-actions";
import { oneLine } from "./text";

export type CommitRelation = "same" | "rebased" | "squashed";

interface InGit {
  id: string;
  authored: number;
  committed: number;
  subject: string;
  body: string;
}

interface Made {
  id: string;
  subject: string;
  isAmend?: true;
  /** When its call began. */
  time: number;
}

/** A session's commit keeps this much of its subject. */
export const LONGEST_SUBJECT = 200;
/** A call may wait for permission, or run the tests, before it commits. */
const LONGEST_CALL_MS = 30 * 60_000;
const CLOCK_SLACK_MS = 60_000;

/** Its own subject, and those that a squash lists: by GitHub after "*", by `git merge --squash` indented. */
export function subjectsIn({ subject, body }: InGit): string[] {
  const listed = [...body.matchAll(/^(?:\* | {4})(\S.*)/gm)].map(([, line = ""]) => line);
  return [subject, squashedRequest(subject)?.title ?? subject, ...listed].map((one) => oneLine(one, LONGEST_SUBJECT));
}

/**
 * A subject such as "Fix lint" recurs, so it counts only with more evidence: the author's date, which a rebase keeps, or
 * `isOfItsWork`, which says that the session's commit was on the branch that this change was made on.
 */
export function relationOf(commit: InGit, made: Made, isOfItsWork: boolean): CommitRelation | undefined {
  const subjects = subjectsIn(commit);
  const hasSubject = subjects[0] === made.subject;
  if (hasSubject && isSameCommit(commit.id, made.id)) return "same";
  if (made.time > commit.committed + CLOCK_SLACK_MS) return undefined;
  const delay = commit.authored - made.time;
  if (hasSubject && delay > -CLOCK_SLACK_MS && delay < LONGEST_CALL_MS) return "rebased";
  // An amend keeps the date of the commit before it.
  if (hasSubject) return made.isAmend && isOfItsWork && delay < 0 ? "rebased" : undefined;
  const namesIt = commit.body.startsWith(`commit ${made.id}`) || commit.body.includes(`\ncommit ${made.id}`);
  return namesIt || (isOfItsWork && subjects.includes(made.subject)) ? "squashed" : undefined;
}
