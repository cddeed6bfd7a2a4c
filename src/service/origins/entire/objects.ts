// Reads the objects below Entire's refs. Anyone may have written them, so each is measured before it is read, and a
// tree is opened only where the layout has one.
import { batchesOf, groupsWithin } from "../../../model/collections";
import { type Blob, bytesOf } from "../../../repository/blobs";
import { promisorPacksOf } from "../../../repository/session-refs";
import type { CloneView } from "../layout";

export type CloneObjects = Pick<CloneView, "git" | "root" | "commonDir" | "index">;

export interface TreeEntry {
  name: string;
  id: string;
  kind: "folder" | "file" | "other";
}

/** Why an object was not read. */
export type Unread = "missing" | "tooLarge";

const BYTES_AT_ONCE = 16 * 2 ** 20;
const IDS_AT_ONCE = 100_000;
const LARGEST_COMMIT = 2 ** 20;

const kindOf = (mode: string) => (/^0?40000$/.test(mode) ? "folder" : mode.startsWith("100") ? "file" : "other");

/** Each entry is "<mode> <name>\0" and the bytes of an id. */
function parseTree(bytes: Buffer, idBytes: number): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let at = 0, end; (end = bytes.indexOf(0, at)) >= 0 && end + idBytes < bytes.length; at = end + 1 + idBytes) {
    const label = bytes.toString("utf8", at, end);
    const space = label.indexOf(" ");
    const id = bytes.toString("hex", end + 1, end + 1 + idBytes);
    entries.push({ name: label.slice(space + 1), id, kind: kindOf(label.slice(0, space)) });
  }
  return entries;
}

export class Objects {
  private lacking?: Promise<Set<string>>;

  /** Every object that is asked for lies below one of `commits`. */
  constructor(
    private readonly clone: CloneObjects,
    private readonly commits: readonly string[],
  ) {}

  /** By id. An object that the clone lacks, or that is of another type, is left out. */
  async sizes(ids: readonly string[], type: string): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    if (ids.length === 0) return sizes;
    const { git, root } = this.clone;
    const lacking = await (this.lacking ??= this.leftOnRemote());
    const wanted = [...new Set(ids)].filter((id) => !lacking.has(id));
    for (const batch of batchesOf(wanted, IDS_AT_ONCE)) {
      const output = await git.run(root, ["cat-file", "--batch-check"], { input: `${batch.join("\n")}\n` });
      for (const [id = "", found, size] of output.split("\n").map((line) => line.split(" "))) {
        if (found === type) sizes.set(id, Number(size));
      }
    }
    return sizes;
  }

  /** What `parse` makes of each object of at most `largest` bytes. */
  async read<T extends object>(
    ids: readonly string[],
    type: string,
    largest: number,
    parse: (bytes: Buffer, id: string) => T,
  ): Promise<(id: string) => T | Unread> {
    const sizes = await this.sizes(ids, type);
    const small: Blob[] = [...sizes].flatMap(([id, size]) => (size <= largest ? { id, size } : []));
    const parsed = new Map<string, T>();
    for (const group of groupsWithin(small, ({ size }) => size, BYTES_AT_ONCE)) {
      for (const [id, bytes] of await bytesOf(this.clone.git, this.clone.root, group)) parsed.set(id, parse(bytes, id));
    }
    return (id) => parsed.get(id) ?? (sizes.has(id) ? "tooLarge" : "missing");
  }

  trees(ids: readonly string[], largest: number): Promise<(id: string) => TreeEntry[] | Unread> {
    return this.read(ids, "tree", largest, (bytes, id) => parseTree(bytes, id.length / 2));
  }

  /** The tree of each commit. */
  roots(commits: readonly string[]): Promise<(commit: string) => { tree: string } | Unread> {
    const treeOf = (bytes: Buffer, id: string) => ({ tree: bytes.toString("latin1", 5, 5 + id.length) });
    return this.read(commits, "commit", LARGEST_COMMIT, treeOf);
  }

  /** Asked for an object that a partial clone left out, git fails or tries to fetch it. This command does neither. */
  private async leftOnRemote(): Promise<Set<string>> {
    const { git, root, commonDir } = this.clone;
    if (promisorPacksOf(commonDir).length === 0) return new Set();
    const args = ["rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", "--stdin"];
    const output = await git.run(root, args, { input: `${this.commits.join("\n")}\n` });
    return new Set(output.split("\n").flatMap((line) => (line.startsWith("?") ? line.slice(1) : [])));
  }
}
