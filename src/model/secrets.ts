import type { Session } from "./session";

/** One event that holds a secret. Nothing here shows the secret. */
export interface SecretPlace {
  /** The same for the same value, in this store. */
  secretId: string;
  sessionId: string;
  /** Absent if only the session's title or name holds it. */
  eventId?: string;
  /** In lower case, as "password" or "github token". */
  kind: string;
  /** The name of the variable, field or header that it was given to. */
  label?: string;
  /** What the event is: "prompt", "reply", or a tool's name. */
  where: string;
  timestamp?: string;
}

export interface FoundSecrets {
  /** Secret by secret, the one that was seen last first. */
  places: SecretPlace[];
  /** Those that the places name, with masked titles. */
  sessions: Session[];
  /** How many were searched. */
  sessionCount: number;
  /** Sessions of which a part could not be read. */
  warnings: string[];
}

export interface Redacted {
  places: SecretPlace[];
  /** The agents' own files that held these secrets, and still do. */
  originals: string[];
  /** What could not be checked. */
  warnings: string[];
}

/** What a limit on the archive's age takes. */
export interface Expiry {
  /** Absent if there is no limit. */
  retentionDays?: number;
  /** How many sessions lose their copies. */
  sessions: number;
  /** How many of those are then gone, because their agent has deleted them too. */
  onlyInArchive: number;
}
