// Sessions that agree in some fields, so that a view can list headings or choices without fetching every session.
import type { Session } from "./session";

/** A field of a session, its `projectOf`, or the local day of one of its times. */
export type GroupField =
  | "agent"
  | "author"
  | "branch"
  | "branches"
  | "pullRequests"
  | "models"
  | "cwd"
  | "gitRoot"
  | "repository"
  | "project"
  | "startDay"
  | "modifiedDay";

/** Names one group: the fields that were grouped by, and a key for their values. */
export interface GroupId {
  by: GroupField[];
  key: string;
}

export interface SessionGroup {
  id: GroupId;
  /** It stands for the group: the others have the same values in the fields that were grouped by. */
  newest: Session;
  count: number;
}

/** Every branch that it worked on. */
export const branchesWorkedOn = ({ branch, branches }: Session): string[] =>
  branches ?? (branch === undefined ? [] : [branch]);

/** "owner/name", else a folder. */
export const projectOf = (session: Session): string | undefined => session.repository ?? session.gitRoot ?? session.cwd;
