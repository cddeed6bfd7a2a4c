// A period's work by pull request or branch. Its sums are those of `stats`, since both add up the same parts.
import type { Prices } from "../../model/analytics/prices";
import { costliestFirst } from "../../model/analytics/spend";
import { groupBy } from "../../model/collections";
import type { SessionFilter } from "../../model/session";
import { compareText, present, timestampOf } from "../../model/text";
import type { ReportedCommit, ReportedSession, WorkItem, WorkReport } from "../../model/work-report";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { maskFor } from "../secrets/masking";
import { type SessionWork, sessionWork } from "./session-work";
import { selectionOf } from "./spend";
import { sumOfParts, type WorkPart, workOf } from "./work-parts";

type Told = WorkPart & SessionWork;

const inTimeOrder = (a: { timestamp?: string }, b: { timestamp?: string }) =>
  compareText(a.timestamp ?? "", b.timestamp ?? "");

function sumsOf(parts: readonly WorkPart[]) {
  const { key: _key, ...sums } = sumOfParts("", parts);
  return sums;
}

/** One call may make a branch and commit to it, before the transcript names that branch. */
function shareOut(parts: readonly WorkPart[], { asks, commits }: SessionWork): Told[] {
  const placeOf = ({ on, commit }: SessionWork["commits"][number]) =>
    !commit.folder && parts.some(({ branch }) => branch === commit.branch) ? commit.branch : on;
  return parts.map((part) => ({
    ...part,
    asks: asks.filter(({ on }) => on === part.branch),
    commits: commits.filter((made) => placeOf(made) === part.branch),
  }));
}

/** An amend takes the place of the commit that it is known to replace: the last one, if that has its subject. */
function lastingCommits(made: SessionWork["commits"]): ReportedCommit[] {
  const kept: ReportedCommit[] = [];
  for (const { commit, isAmend } of made.toSorted((a, b) => inTimeOrder(a.commit, b.commit))) {
    const last = kept.at(-1);
    if (isAmend && last?.branch === commit.branch && last?.subject === commit.subject) kept.pop();
    if (!kept.some(({ id }) => id === commit.id)) kept.push(commit);
  }
  return kept;
}

function reportedSession({ session: { id, agent, title, author, isColleagues } }: StoredSession): ReportedSession {
  return present<ReportedSession>({ id, agent, title, author, isColleagues });
}

function itemOf(parts: readonly [Told, ...Told[]]): WorkItem {
  const [{ project, branch, pullRequest: request }] = parts;
  const entries = [...new Set(parts.map(({ entry }) => entry))];
  return present<WorkItem>({
    repository: project || undefined,
    branch: request ? request.branch : branch || undefined,
    pullRequest: request && present({ number: request.number, url: request.url, title: request.title }),
    ...sumsOf(parts),
    sessions: entries.sort((a, b) => compareText(a.session.startTime, b.session.startTime)).map(reportedSession),
    asks: parts.flatMap(({ asks }) => asks.map(({ ask }) => ask)).sort(inTimeOrder),
    commits: lastingCommits(parts.flatMap(({ commits }) => commits)),
  });
}

const inReadingOrder = (a: WorkItem, b: WorkItem) =>
  compareText(a.repository ?? "", b.repository ?? "") ||
  Number(!a.pullRequest) - Number(!b.pullRequest) ||
  costliestFirst(a, b) ||
  compareText(a.branch ?? "", b.branch ?? "");

/** Masked, since it is made to be passed on. */
export async function workReport(context: Context, filter: SessionFilter, prices: Prices): Promise<WorkReport> {
  const selection = selectionOf(context, filter);
  const { parts, naming } = workOf(context, selection, prices);
  const bySession = groupBy(parts, ({ entry }) => entry);
  const mask = await maskFor(context, [...new Set([...bySession.keys(), ...naming])]);
  const told = [...bySession].flatMap(([entry, own]) =>
    shareOut(own, sessionWork(context, entry, selection.requests, mask)),
  );
  const groups = groupBy(told, ({ pullRequest, project, branch }) => pullRequest ?? `${project}\n${branch}`);
  return present<WorkReport>({
    since: timestampOf(selection.requests.since),
    until: timestampOf(selection.requests.until),
    ...sumsOf(parts),
    items: mask([...groups.values()].map(itemOf).sort(inReadingOrder)),
  });
}
