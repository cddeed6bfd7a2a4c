// What a session left behind: its files as they ended, and its commits, pushes and pull requests.
import type { NetChange } from "../model/answers";
import type { GitCall, Pushed } from "../model/git-actions";
import type { PullRequest, Session, SessionCommit } from "../model/session";
import { formatCount, plural } from "../report/format";
import { dotted, joined, lines, paragraphs } from "../report/joined";
import { fateOf, isStillChanged, linesOf } from "../report/wording";
import { inQuotes } from "./answer-text";
import type { Caller } from "./caller";

const LONGEST_PATH = 200;

/** Nothing where there are no items. */
function section(heading: string, items: readonly string[], most: number): string | false {
  const more = items.length > most && `- and ${formatCount(items.length - most)} more`;
  return items.length > 0 && lines(`## ${heading}`, ...items.slice(0, most).map((item) => `- ${item}`), more);
}

function fileLine({ label, net }: { label: string; net: NetChange }): string {
  const fate = fateOf({ ...net, fromLabel: net.fromLabel && inQuotes(net.fromLabel, LONGEST_PATH) });
  return joined(" ", [
    inQuotes(label, LONGEST_PATH),
    isStillChanged(net) && linesOf(net),
    fate && `(${fate})`,
    net.unconfirmed && "(result not recorded)",
  ]);
}

export async function filesText({ service }: Caller, sessionId: string, most: number): Promise<string> {
  const written = (await service.filesWithChanges(sessionId)).flatMap(({ label, net }) => (net ? { label, net } : []));
  const files = await service.masked(sessionId, written);
  files.sort((a, b) => b.net.added + b.net.removed - a.net.added - a.net.removed);
  const changed = files.filter(({ net }) => isStillChanged(net)).map(fileLine);
  const gone = files.filter(({ net }) => !isStillChanged(net)).map(fileLine);
  return paragraphs(
    section(plural(changed.length, "changed file"), changed, most) || "## No changed files",
    section(`${plural(gone.length, "file")} deleted, undone or stashed`, gone, most / 2),
  );
}

const commitLine = ({ id, subject, branch, isAmend, folder }: SessionCommit) =>
  dotted(
    `${id} ${inQuotes(subject)}`,
    branch && `on ${inQuotes(branch, 60)}`,
    isAmend && "amends the commit before it",
    folder && `in ${inQuotes(folder)}`,
  );

/** One for each branch, about its last push. */
function pushLines(calls: readonly GitCall[]): string[] {
  const last = new Map<string, Pushed & { commitsSince: Set<string> }>();
  for (const action of calls.flatMap(({ actions }) => actions)) {
    if (action.kind === "push") last.set(action.branch, { ...action, commitsSince: new Set() });
    if (action.kind === "commit" && action.branch) last.get(action.branch)?.commitsSince.add(action.id);
  }
  return [...last.values()].map(({ branch, isForced, commitsSince }) =>
    dotted(
      `to ${inQuotes(branch, 60)}`,
      isForced && "forced",
      commitsSince.size > 0 && `${plural(commitsSince.size, "commit")} made after the last push`,
    ),
  );
}

const pullRequestLine = ({ number, title, isDraft, isOpenedHere, url }: PullRequest) =>
  dotted(
    joined(" ", [`#${String(number)}`, title && inQuotes(title)]),
    isDraft && "draft",
    isOpenedHere && "opened by this session",
    url && inQuotes(url, LONGEST_PATH),
  );

export async function gitText({ service }: Caller, session: Session, most: number): Promise<string> {
  const { commits, pullRequests, calls } = await service.masked(session.id, {
    commits: session.commits ?? [],
    pullRequests: session.pullRequests ?? [],
    calls: await service.gitCalls(session.id),
  });
  const order = commits.length > 1 ? ", newest first" : "";
  return paragraphs(
    section(plural(commits.length, "commit") + order, commits.map(commitLine).reverse(), most),
    section("Pushed", pushLines(calls).reverse(), most / 2),
    section(plural(pullRequests.length, "pull request"), pullRequests.map(pullRequestLine).reverse(), most / 2),
  );
}
