import type { Session } from "./session";

/** No agent records that it has stopped, and one that thinks or runs a test suite writes nothing for a while. */
export const QUIET_MS = 2 * 60_000;

/** A file that running sessions have lately written. */
export interface FileInUse {
  /** On this machine, spelled as the workspace does. */
  path: string;
  sessions: Session[];
}

/** How much longer a session counts as running if it writes nothing more. A record dated far ahead proves nothing. */
export function runningForMs({ modifiedTime }: Session, now: number): number {
  const age = now - Date.parse(modifiedTime);
  return Math.abs(age) < QUIET_MS ? QUIET_MS - age : 0;
}
