import type { Files } from "../../agents/reading/bytes";
import { keyOf } from "../../model/indexed";
import type { Unreadable } from "../../store/listed-folders";
import type { FoundFile } from "../indexing/scan";

export interface OriginListing {
  /** By path. A path need not exist on this disk: it only has to be the one that `open` knows. */
  files: ReadonlyMap<string, FoundFile>;
  /** What is there but could not be looked at. What the index holds of it stays. */
  unreadable: readonly Unreadable[];
}

/** Where transcripts come from: this machine, another of the user's machines, or a ref in a repository. */
export interface Origin {
  /** Unique and lasting. A session that went on differently there has the id `<id>@<name>`. */
  readonly name: string;
  /** Whose sessions these are. Absent for the user's own. */
  readonly person?: string;
  /** Its transcripts, each with a stamp that changes when it does. Listing reads no file's content. */
  list(): Promise<OriginListing>;
  /** What a reader is handed to read this transcript and its side files. */
  open(file: Pick<FoundFile, "path" | "copy">): Files;
}

/** Of an origin other than this machine: its row in the index, and the id of the one transcript folder that it is. */
export const originId = ({ name }: Origin): number => keyOf(`origin ${name}`);
