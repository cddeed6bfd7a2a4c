import type { Claim, ClaimSource } from "../claims";
import type { Outcome } from "../events";
import type { PullRequest, Session } from "../session";

/** Why an edit was made. Both are quotations, one to a line. */
export interface EditReason {
  /** What the person wanted, in their words. After "→" stands what a "yes" or a "2" pointed at. */
  ask?: string;
  /** Why, in the agent's words about this edit. */
  explanation?: string;
}

/** A part of a change, around the lines that were asked about. */
export interface Excerpt {
  /** Each begins with " ", "+" or "-". */
  diff: string[];
  /** The changed lines that `diff` leaves out. */
  omitted: number;
}

/** What the transcript says about one line that an edit wrote. */
export type EditStory = EditReason & Excerpt;

/**
 * - `current`: it wrote some of the lines as they are now.
 * - `earlier`: it wrote a version that was replaced.
 * - `notKept`: it changed them, but was undone or is on another branch.
 * - `rejected`: the person refused it.
 */
export type StepRole = "current" | "earlier" | "notKept" | "rejected";

/** One edit in the history of some lines, or a commit that no transcript explains. */
export interface Step extends EditStory {
  role: StepRole;
  outcome: Outcome;
  /** Also of a session that only a note names, which is not among the story's `sessions`. */
  sessionId?: string;
  /** What named the session, if the transcripts alone did not. */
  source?: ClaimSource;
  /** Of a commit: the sessions that its note or its trailers name. */
  named?: Claim["named"];
  eventId?: string;
  /** The file as the edit named it. */
  recordedPath?: string;
  timestamp?: string;
  /** What the person said on rejecting it, or before it was undone. */
  response?: string;
  commit?: string;
  /** The commit's. */
  author?: string;
  subject?: string;
  pullRequest?: PullRequest;
}

export interface LineStory {
  path: string;
  start: number;
  end: number;
  /** The lines that were asked about. */
  lines: string[];
  /** Newest first. */
  steps: Step[];
  /** How many older steps are left out. */
  omittedSteps?: number;
  /** Those of the lines that no session wrote and no commit has. */
  unexplainedLines?: number[];
  sessions: Session[];
  warnings?: string[];
}
