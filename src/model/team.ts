// What the surfaces give and get when sessions are shared, withdrawn and fetched.
import type { SharedSession, ShareLevel } from "./sharing";

/** One of a clone's git remotes. */
export interface Remote {
  name: string;
  /** Without credentials. */
  url: string;
  /** Sessions go there unless another is named: it was used last in this repository, or else it is "origin". */
  isDefault: boolean;
}

export interface ShareRequest {
  /** Whole ids or unique prefixes, of one repository. */
  ids: string[];
  /** Without one, a session that is shared keeps its level, and any other gets "lines". */
  level?: ShareLevel;
  remote?: string;
  /** The checkout to share from, if it is one of the sessions' repository. */
  folder?: string;
  /** A filter chose them, not the user. One that cannot be shared, or was withdrawn, is then skipped, not refused. */
  isByFilter?: boolean;
  /** If the remote does not answer, compare with what it held when it last did. */
  mayBeOffline?: boolean;
}

export interface PlannedShare extends SharedSession {
  /** To tell the user which session this is. It leaves only if `text` has it. */
  title: string;
  bytes: number;
  /** Of an "unchanged" session nothing is sent. A "lowered" one is also taken out of the ref's history. */
  change: "new" | "updated" | "lowered" | "unchanged";
  /** At which the remote has it now. */
  earlierLevel?: ShareLevel;
}

/** Exactly what `share` sends when it is given this. */
export interface SharePreview {
  /** Of the checkout. */
  root: string;
  remote: Remote;
  ref: string;
  /** Git's identity, which the commit bears. */
  author: { name: string; email: string };
  sessions: PlannedShare[];
  skipped: { id: string; reason: string }[];
  warnings: string[];
}

/** Where one of the user's sessions is shared. */
export interface SharedPlace {
  id: string;
  level: ShareLevel;
  /** Of a checkout that has this remote. */
  root: string;
  remote: string;
}

export interface WithdrawRequest {
  /** Whole ids or unique prefixes. A session need not be on this machine. */
  ids: string[];
  /** By default every remote that is known to have one of them, and the default remote. */
  remote?: string;
  /** A folder of the repository, for sessions that this machine does not have. */
  folder?: string;
  /** A filter chose them, so one that is not shared is passed over, not refused. */
  isByFilter?: boolean;
}

/** The ids of the sessions that were sent, or withdrawn. */
export interface Transferred {
  sessions: string[];
}

export interface Fetched {
  /** The ids of those that are new or changed. */
  sessions: string[];
  /** How many left the index, because their authors took them back. */
  withdrawn: number;
  /** The names of those that were asked. */
  remotes: string[];
  /** Whether git-ai's notes are new or changed. */
  hasNewNotes: boolean;
  warnings: string[];
  /** What is still not here. */
  unfetched: Unfetched[];
}

/** A sign that a repository has history that this clone lacks. */
export interface Unfetched {
  root: string;
  /** Where Entire is named: in its settings, or in commits' messages. */
  sign: "entireSettings" | "entireTrailers";
  /** The remote to fetch from. Absent if the clone has none for it: the user must add one first. */
  remote?: string;
  /** "owner/name" of another repository, which the data names as the sessions' place. It is never fetched unasked. */
  keptIn?: string;
}

/** What one person's sessions in a clone, or one other machine, gave to the index. */
export interface OriginReport {
  name: string;
  /** The clone's git folder, or the sync folder. */
  carrier: string;
  /** As its commits say. */
  author?: string;
  sessions: number;
  /** Copies that do not count, because another origin has the same session. */
  copies: number;
}
