import { groupBy } from "./collections";

/** A table, folder or file of this machine that may hold sessions, and that is not read, or not wholly. */
export interface Unread {
  /** Absent in a folder that the user named, unless a reader took the file. */
  agent?: string;
  path: string;
  /** A phrase about `path`. Only one that begins "could not be read" may quote the file. */
  why: string;
}

/** Those of one agent that are unread for one reason. */
export const groupUnread = (unread: readonly Unread[]): [Unread, ...Unread[]][] => [
  ...groupBy(unread, ({ agent = "", why }) => `${agent} ${why}`).values(),
];

export const unreadWarning = ({ path, why }: Unread): string => `${path}: ${why}`;
