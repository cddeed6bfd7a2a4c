import type { SessionEvent, ToolKind } from "../events";

/** A text that holds a term: an event, a name that the session was given, or a title made from its prompts. */
export interface Match {
  /** Its row, or 0 for a name or title. */
  event: number;
  /** Of a call, its tool's. */
  kind: Exclude<SessionEvent["kind"], "tool"> | ToolKind | "name" | "title";
  /** In characters. */
  length: number;
}

/** By the row of their session. */
export type Matches = ReadonlyMap<number, readonly Match[]>;

export const NO_MATCHES: Matches = new Map();

/** Without the sessions of which `keep` leaves nothing. */
export function narrowed(all: Matches, keep: (matches: readonly Match[], row: number) => readonly Match[]): Matches {
  const kept = new Map<number, readonly Match[]>();
  for (const [row, matches] of all) {
    const left = keep(matches, row);
    if (left.length > 0) kept.set(row, left);
  }
  return kept;
}

/** The sessions that have any of these matches. */
export function rowsIn(sets: readonly Matches[]): Set<number> {
  const rows = new Set<number>();
  for (const matches of sets) for (const row of matches.keys()) rows.add(row);
  return rows;
}
