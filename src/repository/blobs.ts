// Reads many files of one commit with few processes.
import { groupsWithin } from "../model/collections";
import type { Git } from "./git";
import { GitError } from "./git-error";

export interface Blob {
  id: string;
  size: number;
}

/** A command line on Windows holds 32,767 characters. */
const MOST_ARGUMENT_CHARACTERS = 24_000;
const MOST_BYTES_AT_ONCE = 32 * 2 ** 20;
const TREE_ENTRY = /^\d+ blob (\w+) +(\w+)\t(.*)$/s;

/** By name from the root. A name that is no file in the commit is left out. */
export async function blobsAt(git: Git, root: string, commit: string, files: readonly string[]) {
  const blobs = new Map<string, Blob>();
  for (const names of groupsWithin(files, (name) => name.length + 3, MOST_ARGUMENT_CHARACTERS)) {
    const entries = await git.run(root, ["ls-tree", "--long", "-z", commit, "--", ...names]);
    for (const entry of entries.split("\0")) {
      const [, id, size, name] = TREE_ENTRY.exec(entry) ?? [];
      // The size of a blob that git lacks is "BAD". Reading it tells the user so.
      if (id && name) blobs.set(name, { id, size: Number(size) || 0 });
    }
  }
  return blobs;
}

/** By id. */
export async function bytesOf(git: Git, root: string, blobs: readonly Blob[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  for (const group of groupsWithin(blobs, ({ size }) => size, MOST_BYTES_AT_ONCE)) {
    const input = group.map(({ id }) => `${id}\n`).join("");
    const output = await git.runForBytes(root, ["cat-file", "--batch=%(objectsize)"], { input });
    let at = 0;
    for (const { id } of group) {
      const start = output.indexOf("\n", at) + 1;
      const size = Number(output.toString("utf8", at, start));
      if (start === 0 || Number.isNaN(size)) {
        throw new GitError("failed", `Git lacks the object ${id} in ${root}. Run "git fsck" there.`);
      }
      contents.set(id, output.subarray(start, start + size));
      at = start + size + 1;
    }
  }
  return contents;
}

/** By id. */
export async function textsOf(git: Git, root: string, blobs: readonly Blob[]): Promise<Map<string, string>> {
  return new Map([...(await bytesOf(git, root, blobs))].map(([id, bytes]) => [id, bytes.toString()]));
}

/** For a reader, which cannot wait. */
export const bytesOfNow = (git: Git, root: string, { id }: Blob): Buffer => git.runNow(root, ["cat-file", "blob", id]);
