import type { Files } from "../../agents/reading/bytes";
import type { Recorded } from "../../agents/recorder";
import type { DeclaredCheckout } from "../../model/checkouts";
import type { SourceMeta } from "../../model/source";
import type { Unreadable } from "../../store/listed-folders";
import type { CarrierName, OriginIdentity } from "../../store/origins";
import type { FoundFile } from "../indexing/scan";

export interface OriginListing {
  /** By path. A path need not exist on this disk: it only has to be the one that `open` knows. */
  files: ReadonlyMap<string, FoundFile>;
  /** What is there but could not be looked at. What the index holds of it stays. */
  unreadable: readonly Unreadable[];
  /** Its person has taken some text back, though the file that held it is still listed. No trace of it may stay. */
  tookBack?: boolean;
  /** What it says of its own checkouts. Without this, what it said before stands. */
  checkouts?: readonly DeclaredCheckout[];
}

/** Where transcripts come from, beside this machine: another of the user's machines, or one person's sessions in git. */
export interface Origin extends OriginIdentity {
  /** Changes when any of its files does, so that it is not listed otherwise. Without one it is listed at every look. */
  readonly stamp?: string;
  /** Its transcripts, each with a stamp that changes when it does. `lastStamp` is the origin's at the last listing. */
  list(lastStamp?: string): Promise<OriginListing>;
  /** Adds what the origin knows of a transcript to what the reader found in the whole of it. */
  describe?: (file: FoundFile, meta: SourceMeta, recorded: readonly Recorded[]) => SourceMeta;
}

export interface FoundOrigins {
  origins: Origin[];
  /** What was skipped, by name. */
  unreadable: Unreadable[];
}

/** What holds origins: the refs of a clone, or the sync folder. */
export interface Carrier extends CarrierName {
  /** Changes when any of its origins does. It is taken before every question, so it must cost next to nothing. */
  stamp(): string;
  /** Rejects if it cannot be looked at. What the index holds of it then stays. */
  origins(): Promise<FoundOrigins>;
  /** Runs `read`, in which these files are opened. It is the chance to get them all in one go. */
  withFiles?(files: readonly FoundFile[], read: () => Promise<void>): Promise<void>;
  /** What a reader is handed. Any process must be able to open a file that another one has listed. */
  open(file: Pick<FoundFile, "path" | "address">): Files;
}
