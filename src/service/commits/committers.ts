// From commits in git to the sessions that ran `git commit`, and back.
import type { Compared, MadeCommit } from "../../model/change-set";
import { entryOf, groupBy } from "../../model/collections";
import { type CommitRelation, relationOf, subjectsIn } from "../../model/commit-matches";
import { UserError } from "../../model/errors";
import { squashedRequest } from "../../model/forges";
import { present } from "../../model/text";
import { commitsBetween, commitsMentioning, type LoggedCommit } from "../../repository/commit-log";
import { commitNamed } from "../../repository/revisions";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";

/** A session's commits, each with the time of its call. One that has no time cannot be matched. */
function datedCommits({ index }: Context, { row, session }: StoredSession) {
  const times = new Map(index.gitCalls(row).map(({ eventId, time }) => [eventId, time]));
  return (session.commits ?? []).flatMap((made) => {
    const time = times.get(made.eventId);
    return time === undefined ? [] : { ...made, time, sessionId: session.id };
  });
}

type DatedCommit = ReturnType<typeof datedCommits>[number];

/** The commits that sessions made on the branch of a pull request, before it was squashed. */
function ofSquashedRequest(context: Context, root: string, pullRequest: number, committed: number): DatedCommit[] {
  const entries = context.catalog.select({ workspace: [root], pullRequest });
  const requests = entries.flatMap(({ session }) => session.pullRequests ?? []);
  const branch = requests.find((one) => one.number === pullRequest && one.branch)?.branch;
  const commits = branch === undefined ? [] : entries.flatMap((entry) => datedCommits(context, entry));
  return commits.filter((made) => made.branch === branch && !made.folder && made.time <= committed);
}

/** Oldest first. `branches` are those on which the change's edits were made. */
export async function commitsMadeFor(context: Context, compared: Compared, branches: ReadonlySet<string>) {
  const { git, index, catalog } = context;
  const { root } = compared;
  const logged = (await git.optional(commitsBetween(git, compared))) ?? [];
  if (logged.length === 0) return [];
  const rows = index.sessionsThatCommitted([...new Set(logged.flatMap(subjectsIn))]);
  const candidates = catalog.select({ workspace: [root], rows }).flatMap((entry) => datedCommits(context, entry));
  const bySubject = groupBy(candidates, ({ subject }) => subject);
  const knownRequests = index.requestsWithBranch();

  const found = new Map<string, MadeCommit>();
  function add(
    { id, subject, branch, sessionId, eventId, time }: DatedCommit,
    relation: CommitRelation,
    commit: string,
  ) {
    const timestamp = new Date(time).toISOString();
    entryOf(found, `${sessionId} ${id}`, () =>
      present<MadeCommit>({ id, subject, branch, sessionId, eventId, timestamp, relation, commit }),
    );
  }
  for (const commit of logged) {
    const matches = [...new Set(subjectsIn(commit))]
      .flatMap((subject) => bySubject.get(subject) ?? [])
      .map((made) => ({ made, relation: relationOf(commit, made, branches.has(made.branch ?? "")) }));
    // Of several commits with one subject, the id tells which this is.
    const same = matches.filter(({ relation }) => relation === "same");
    for (const { made, relation } of same.length > 0 ? same : matches) if (relation) add(made, relation, commit.id);
    const number = squashedRequest(commit.subject)?.number;
    if (same.length > 0 || number === undefined || !knownRequests.has(number)) continue;
    for (const made of ofSquashedRequest(context, root, number, commit.committed)) add(made, "squashed", commit.id);
  }
  return [...found.values()].sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp));
}

/** A session's commit as git has it here: itself, else what a rebase or a squash made of it. */
export async function findCommit(context: Context, sessionId: string, id: string) {
  const { git, catalog } = context;
  const entry = catalog.require(sessionId);
  const root = catalog.presentRootOf(entry);
  const made = datedCommits(context, entry).find((one) => one.id === id);
  if (root === undefined) throw new UserError("This session's repository is not on this machine.");
  if (await commitNamed(git, root, id)) return { root, revision: id };

  const request = entry.session.pullRequests?.find(({ branch }) => branch && branch === made?.branch);
  const texts = made && [made.subject.replace(/…$/, ""), ...(request ? [`(#${request.number})`] : [])];
  const logged = texts ? await commitsMentioning(git, root, texts, made.time - 1000) : [];
  const isSquash = ({ subject }: LoggedCommit) => request && squashedRequest(subject)?.number === request.number;
  const successor = made && logged.find((commit) => relationOf(commit, made, true) ?? isSquash(commit));
  if (successor) return { root, revision: successor.id.slice(0, Math.max(id.length, 10)) };
  throw new UserError(
    `${root} has neither the commit ${id} nor one that replaced it. It may be on a branch that has not been fetched.`,
  );
}
