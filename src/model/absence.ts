// Why a list of sessions is empty. The editor and the command line each have their own words for a reason.
import type { Unfetched } from "./team";

/** What keeps sessions out of every answer. */
export interface LeftOut {
  /** The excluded projects that hold one of the folders asked about. */
  excludedHere: string[];
  /** How many projects are excluded in all. */
  excluded: number;
  /** How many sessions were forgotten. Nothing is kept of them, so not their projects either. */
  forgotten: number;
  /** Transcript folders that the user named, and that do not exist. */
  missingFolders: string[];
}

/** How many sessions there are, how many of them in a filter's scope, and how many pass it. */
export interface SessionCounts extends LeftOut {
  all: number;
  inScope: number;
  passing: number;
  /** History that the scope's repositories hint at, and lack. It is looked for only if no session is in scope. */
  unfetched?: Unfetched[];
}

/** The editor's welcome texts in package.json are chosen by these names. */
export type Absence =
  | "filtered"
  | "excluded"
  | "notFetched"
  | "missingFolder"
  | "forgottenHere"
  | "elsewhere"
  | "forgotten"
  | "othersExcluded"
  | "noTranscripts";

/** Undefined if some session passes the filter. */
export function absenceOf(counts: SessionCounts): Absence | undefined {
  if (counts.passing > 0) return undefined;
  if (counts.inScope > 0) return "filtered";
  if (counts.excludedHere.length > 0) return "excluded";
  if (counts.unfetched?.length) return "notFetched";
  if (counts.missingFolders.length > 0) return "missingFolder";
  if (counts.all > 0) return counts.forgotten > 0 ? "forgottenHere" : "elsewhere";
  if (counts.forgotten > 0) return "forgotten";
  return counts.excluded > 0 ? "othersExcluded" : "noTranscripts";
}
