// What `backstory report` tells of a period.
import type { Slice } from "./analytics/insights";
import type { PullRequest, Session, SessionCommit } from "./session";

export interface ReportedAsk {
  sessionId: string;
  eventId: string;
  timestamp?: string;
  /** One line in the person's words, without a polite opening. Of a plan that they handed over, its heading. */
  text: string;
  isPlan?: true;
  /** The calls that followed it, through any "yes", and how many of those edited a file. */
  toolCalls: number;
  edits: number;
}

export interface ReportedCommit extends Pick<SessionCommit, "id" | "subject" | "branch" | "folder" | "url"> {
  sessionId: string;
  timestamp?: string;
}

export type ReportedSession = Pick<Session, "id" | "agent" | "title" | "author" | "isColleagues">;

type Sums = Omit<Slice, "key" | "label">;

/** One pull request, or the work on one branch that is in none. Its lists are in time order. */
export interface WorkItem extends Sums {
  /** "owner/name", else a folder. */
  repository?: string;
  branch?: string;
  pullRequest?: Pick<PullRequest, "number" | "url" | "title">;
  sessions: ReportedSession[];
  asks: ReportedAsk[];
  commits: ReportedCommit[];
}

export interface WorkReport extends Sums {
  since?: string;
  until?: string;
  /** By repository: pull requests, then branches, each the costliest first. */
  items: WorkItem[];
}
