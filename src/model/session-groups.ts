// Sessions that agree in some fields, so that a view can list headings or choices without fetching every session.
import { groupBy } from "./collections";
import type { Session } from "./session";

const localDayOf = (time: string) => new Date(time).toDateString();

const VALUES = {
  agent: (session: Session) => session.agent,
  branch: (session: Session) => session.branch,
  models: (session: Session) => session.models,
  cwd: (session: Session) => session.cwd,
  gitRoot: (session: Session) => session.gitRoot,
  repository: (session: Session) => session.repository,
  project: (session: Session) => projectOf(session),
  startDay: (session: Session) => localDayOf(session.startTime),
  modifiedDay: (session: Session) => localDayOf(session.modifiedTime),
};

export type GroupField = keyof typeof VALUES;

export interface SessionGroup {
  /** It stands for the group: the others have the same values in the fields that were grouped by. */
  newest: Session;
  count: number;
}

/** "owner/name", else a folder. */
export const projectOf = (session: Session): string | undefined => session.repository ?? session.gitRoot ?? session.cwd;

/** Equal for the sessions of one group. */
export const groupKey = (session: Session, by: readonly GroupField[]): string =>
  JSON.stringify(by.map((field) => VALUES[field](session)));

/** Takes the sessions newest first, and gives the groups in that order. */
export function groupSessions(sessions: readonly Session[], by: readonly GroupField[]): SessionGroup[] {
  const groups = groupBy(sessions, (session) => groupKey(session, by));
  return [...groups.values()].map((members) => ({ newest: members[0], count: members.length }));
}
