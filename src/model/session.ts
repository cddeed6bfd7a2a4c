import type { ShareLevel } from "./sharing";

/** Token counts as the agent reported them. `input` excludes the cache. An absent count is unknown. */
export interface Tokens {
  input?: number;
  cacheRead?: number;
  cacheWrite?: number;
  output?: number;
}

/** A commit that one of a session's commands made. A rebase or a squash may have replaced it since. */
export interface SessionCommit {
  /** As short as git printed it. */
  id: string;
  subject: string;
  branch?: string;
  /** It took the place of the commit before it. */
  isAmend?: true;
  /** Where it was made, if that is outside the session's own folder. */
  folder?: string;
  /** The call that made it. */
  eventId: string;
  /** Its page at the repository's remote, which exists once it has been pushed. */
  url?: string;
}

/** A pull request as the session left it. */
export interface PullRequest {
  number: number;
  url?: string;
  title?: string;
  isDraft?: boolean;
  isOpenedHere?: true;
  /** The one that it proposes, where the session opened it and leaves no doubt. */
  branch?: string;
}

/** As a commit names them. */
export interface Author {
  name?: string;
  email?: string;
}

/** Times are ISO 8601 in UTC with milliseconds. What is unknown is absent. */
export interface Session {
  id: string;
  agent: string;
  /** The name, else the summary, else the first prompt's first line, else what the session first did. */
  title: string;
  /** Given by the user. */
  name?: string;
  /** By the user. */
  pinned?: true;
  /** The agent's transcript is gone or cut short, and the archive's copy is read in its place. */
  archived?: true;
  /** The agent's own title for this session. */
  summary?: string;
  startTime: string;
  modifiedTime: string;
  /** The transcript says that it ran in the agent's cloud. */
  isRemote: boolean;
  /** No command resumes it: it goes on only in the editor that made it. */
  isEditorOnly?: true;
  /** @internal It has written in the last minutes. Only a service that watches says so. */
  isRunning?: true;
  /** Where the session started. */
  cwd?: string;
  gitRoot?: string;
  /** "owner/name". */
  repository?: string;
  /** The last one recorded. */
  branch?: string;
  /** All that it worked on, in the order in which it came to them. Absent unless there are several. */
  branches?: string[];
  models?: string[];
  /** Of a session that came through git. */
  author?: Author;
  /** It came through git, and is another person's. */
  isColleagues?: true;
  /** How much of it was shared, if it came through `backstory share`. */
  sharedLevel?: ShareLevel;
  /** The name of the user's other machine, if it came through the sync folder. */
  machine?: string;
  /** In the order in which it made them. */
  commits?: SessionCommit[];
  /** Those that it opened or worked on. */
  pullRequests?: PullRequest[];
  /** From its first own record to its last. History copied from another session adds nothing, here or below. */
  durationMs?: number;
  promptCount: number;
  toolCalls: number;
  tokens?: Tokens;
  /** It used more tokens than its agent recorded. */
  hasPartialTokens?: true;
}

/** Filters combine with "and". */
export interface SessionFilter {
  /** Keeps the sessions of the repositories that hold these folders; outside a repository, of the folder itself. */
  workspace?: string[];
  cwd?: string;
  gitRoot?: string;
  repository?: string;
  /** Any branch that a session worked on: its name, or a glob such as "fix/*". */
  branch?: string;
  /** The number of a pull request that a session opened or worked on, or on whose branch it worked. */
  pullRequest?: number;
  agent?: string;
  /** A case-insensitive part of a model's name. */
  model?: string;
  /** A case-insensitive part of the author's name or address. */
  author?: string;
  /** Keeps only the user's own sessions, or only other people's. */
  mine?: boolean;
  /** Keeps sessions that were active at or after this time. */
  since?: string | Date;
  /** Keeps sessions that had started by this time. */
  until?: string | Date;
  /** Keeps only the pinned sessions, or only the others. */
  pinned?: boolean;
  limit?: number;
  /** Skips this many sessions, for the next page of a list. */
  offset?: number;
}

/** @internal */
export const REVERSED_RANGE = "The period ends before it begins.";

/** @internal */
export const isReversed = ({ since, until }: SessionFilter): boolean =>
  since !== undefined && until !== undefined && new Date(since) > new Date(until);

export interface ParseStats {
  totalLines: number;
  skippedLines: number;
  orphanedToolCalls: number;
  warnings: string[];
}
