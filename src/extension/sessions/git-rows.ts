// A session's pull requests and commits, as rows below it.
import { webLink } from "../../model/forges";
import type { PullRequest, Session, SessionCommit } from "../../model/session";
import { commitLabel, pullRequestLabel } from "../../report/commit-wording";
import { plural } from "../../report/format";
import { dotted, paragraphs } from "../../report/joined";
import type { Row } from "../rows/row";
import { facts, linked } from "../rows/tooltips";
import { oneLine } from "../rows/wording";

function pullRequestRow(id: string, request: PullRequest): Row {
  const url = webLink(request.url);
  const text = pullRequestLabel(request);
  return {
    id,
    label: oneLine(text),
    description: dotted(request.isOpenedHere ? "opened" : "worked on", request.isDraft && "draft"),
    icon: { id: request.isDraft ? "git-pull-request-draft" : "git-pull-request" },
    tooltip: () => paragraphs(linked({ text, url }), facts({ Branch: request.branch })),
    ...(url && { onClick: ["backstory.openPullRequest", { url }] }),
  };
}

const commitRow = (id: string, sessionId: string, commit: SessionCommit): Row => ({
  id,
  label: oneLine(commit.subject),
  description: dotted(commit.id, commit.isAmend && "amended"),
  icon: { id: "git-commit" },
  tooltip: () =>
    paragraphs(
      linked({ text: commitLabel(commit), url: webLink(commit.url) }),
      facts({ Branch: commit.branch, Folder: commit.folder }),
    ),
  // One that was made in another folder may be another repository's.
  onClick: commit.folder
    ? ["backstory.openSession", { sessionId, eventId: commit.eventId }]
    : ["backstory.showCommit", { sessionId, commit: commit.id }],
});

/** Several commits are folded, so that the session's files stay in sight. */
export function gitRows(parentId: string, { id: sessionId, pullRequests = [], commits = [] }: Session): Row[] {
  const requestRows = pullRequests.map((request, at) => pullRequestRow(`${parentId}/request:${at}`, request));
  const commitRows = commits.map((commit) => commitRow(`${parentId}/commit:${commit.id}`, sessionId, commit));
  if (commits.length < 2) return [...requestRows, ...commitRows];
  const folded = { id: `${parentId}/commits`, label: "Committed", description: plural(commits.length, "commit") };
  return [...requestRows, { ...folded, icon: { id: "git-commit" }, children: () => commitRows }];
}
