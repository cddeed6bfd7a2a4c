// What GitHub, GitLab and their kin write into commits, and the addresses of their pages.

/** A host that is only an alias in someone's SSH settings, such as "github.com-work", matches none. */
const PAGES: [host: RegExp, pages: { commit: string; pullRequest: string }][] = [
  [/^(?:github\.(?:[\w-]+\.)*[a-z]{2,}|[\w-]+\.ghe\.com)$/, { commit: "commit", pullRequest: "pull" }],
  [/^gitlab\.(?:[\w-]+\.)*[a-z]{2,}$/, { commit: "-/commit", pullRequest: "-/merge_requests" }],
  [/^bitbucket\.org$/, { commit: "commits", pullRequest: "pull-requests" }],
  [/^(?:codeberg\.org|gitea\.com)$/, { commit: "commit", pullRequest: "pulls" }],
];

/** `remote` is a `remoteKey`. Undefined for a host whose pages are unknown. */
export function pageUrl(remote: string | undefined, page: "commit" | "pullRequest", id: string | number) {
  const [, host = ""] = /^([^/]+)(?:\/[\w.~-]+){2,}$/.exec(remote ?? "") ?? [];
  const pages = PAGES.find(([pattern]) => pattern.test(host))?.[1];
  return pages && `https://${remote}/${pages[page]}/${id}`;
}

/** Whether a page lies in the repository of one of these `remoteKey`s. */
export const isPageOf = (url: string, remotes: readonly string[]): boolean =>
  remotes.some((remote) => url.toLowerCase().includes(`/${remote.slice(remote.indexOf("/") + 1)}/`));

/** "owner/name", from the address of a pull request's page. */
export const repositoryOfPage = (url: string | undefined): string | undefined =>
  /^https?:\/\/[^/]+\/(.+?)(?:\/-)?\/(?:pulls?|merge_requests|pull-requests)\/\d/.exec(url ?? "")?.[1];

/** An address from a transcript, if it is safe to offer as a link. */
export const webLink = (url: string | undefined): string | undefined =>
  /^https?:\/\/[\w.:-]+\/[\w.~%/-]+$/.test(url ?? "") ? url : undefined;

export interface NamedRequest {
  number: number;
  title?: string;
}

/** Each is matched against a message's subject, a line break and its body. */
const SQUASHES = [/^(?<title>.*\S) \([#!](?<number>\d{1,9})\)\n/, /^Merged PR (?<number>\d{1,9}): (?<title>.*)/];
const MERGES = [
  /^Merge pull request #(?<number>\d{1,9}) from .*\n(?<title>.*)/,
  /^Merge pull request '(?<title>.*)' \(#(?<number>\d{1,9})\) from /,
  /^Merged in \S+ \(pull request #(?<number>\d{1,9})\)\n(?<title>.*)/,
  /^Merge branch .*\n(?:(?<title>.*)\n[^]*?)?See merge request \S*!(?<number>\d{1,9})\s*$/,
  ...SQUASHES,
];

function firstMatch(patterns: readonly RegExp[], message: string): NamedRequest | undefined {
  const { number, title } = patterns.map((pattern) => pattern.exec(message)).find(Boolean)?.groups ?? {};
  return number === undefined ? undefined : { number: Number(number), ...(title && { title }) };
}

/** The pull request that a commit with this subject is the squash of. */
export const squashedRequest = (subject: string): NamedRequest | undefined => firstMatch(SQUASHES, `${subject}\n`);

/** The pull request that a merge commit closed. */
export const mergedRequest = (subject: string, body: string): NamedRequest | undefined =>
  firstMatch(MERGES, `${subject}\n${body}`);
