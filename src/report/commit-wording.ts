// Phrases about a session's commits and pull requests.
import type { MadeCommit } from "../model/change-set";
import { webLink } from "../model/forges";
import type { PullRequest, Session, SessionCommit } from "../model/session";

export const commitLabel = ({ id, subject }: Pick<SessionCommit, "id" | "subject">): string => `${id} ${subject}`;

export const pullRequestLabel = ({ number, title = "" }: PullRequest): string => `#${number} ${title}`.trim();

/** "rewritten as 3f2a91c", unless it is still the commit that the session made. */
export function fateOfCommit({ id, commit, relation }: MadeCommit): string {
  const successor = commit.slice(0, id.length);
  return { same: "", rebased: `rewritten as ${successor}`, squashed: `squashed into ${successor}` }[relation];
}

export interface Linked {
  text: string;
  url?: string;
}

/** A session's pull requests and its commits, each list under its name. An empty one is left out. */
export function gitWorkOf({ pullRequests = [], commits = [] }: Session): [name: string, items: Linked[]][] {
  return Object.entries({
    "Pull requests": pullRequests.map((one) => ({ text: pullRequestLabel(one), url: webLink(one.url) })),
    Commits: commits.map((one) => ({ text: commitLabel(one), url: webLink(one.url) })),
  }).filter(([, items]) => items.length > 0);
}
