import type { Reason } from "../answers";

/** A whole text that a file is known to have held. */
export interface RecoveredVersion {
  /** The start of the text's id as a git blob, so the same text always has the same name. */
  version: string;
  sessionId: string;
  agent: string;
  /** The session's. */
  title: string;
  eventId: string;
  timestamp?: string;
  /** As recorded, so it tells the checkout, and the name that the file had then. */
  path: string;
  /** The session's call `made` this text, or `found` it there. */
  origin: "made" | "found";
  lines: number;
  /** The file holds this text now. */
  isCurrent?: true;
  /** A secret in it was redacted, so the file had another text in that place. */
  isRedacted?: true;
  reason?: Reason;
}

export interface RecoveredVersions {
  /** Newest first. */
  versions: RecoveredVersion[];
  /** How many writes left a text that cannot be known exactly. */
  unknownWrites: number;
}

/** A file that sessions wrote, and that is not on disk. */
export interface GoneFile {
  /** Where it would be in the checkout that was asked about. */
  path: string;
  /** Of its last write. */
  timestamp?: string;
}
