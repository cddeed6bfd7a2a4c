// How a tool keeps sessions in a repository's refs.
import type { Blob } from "../../repository/blobs";
import type { Git } from "../../repository/git";
import type { Author } from "../../model/session";
import { sumOf } from "../../model/collections";
import type { IndexStore } from "../../store/index-store";
import type { FoundFile } from "../indexing/scan";
import type { FoundOrigins } from "./origin";

export interface Ref {
  /** In full. */
  name: string;
  commit: string;
  /** Of that commit. */
  author: Author;
}

/** A clone, as a layout sees it. */
export interface CloneView {
  /** The folder in which git is run. */
  root: string;
  commonDir: string;
  git: Git;
  /** The refs that lead to a commit, and may hold sessions in any layout. */
  refs: readonly Ref[];
  /** Whether this is the user, by the address with which they commit here. */
  isUser(author: Author | undefined): boolean;
  index: IndexStore;
}

export type Layout = (clone: CloneView) => Promise<FoundOrigins>;

/** By the path at which a reader looks for it, a file's blobs. Several are its chunks. */
export type BlobFiles = Record<string, Blob[]>;

/** A transcript in git. `files` has it at `path`, and its side files. */
export function fileInGit(path: string, files: BlobFiles, more: Pick<FoundFile, "modifiedMs" | "format">): FoundFile {
  const blobs = Object.values(files).flat();
  const stamp = blobs.map(({ id }) => id).join();
  return { ...more, path, stamp, size: sumOf(blobs, ({ size }) => size), address: JSON.stringify(files) };
}

export const blobFilesAt = ({ address = "{}" }: Pick<FoundFile, "address">): BlobFiles =>
  JSON.parse(address) as BlobFiles;
