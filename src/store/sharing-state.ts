// What this machine remembers about sharing. What is shared is not here: the remote is the truth about that.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { makeFolder, namesIn, replaceFile } from "./replace-file";
import { sha256 } from "./sha256";

const textOf = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined);

/** Each fact is a file of its own, so two processes never write over each other's. A clone is named by its git folder. */
export class SharingState {
  private readonly folder: string;

  constructor(store: string) {
    this.folder = path.join(store, "sharing-v1");
  }

  /** Random, and another in a copy of the store, whose seed is the same text in another file. */
  machineId(): string {
    const seed = path.join(this.folder, "writer", "seed");
    if (!fs.existsSync(seed)) this.sow(seed);
    const { ino, birthtimeNs } = fs.statSync(seed, { bigint: true });
    return sha256([textOf(seed), ino, birthtimeNs].join()).slice(0, 16);
  }

  /** The remote that was last shared to. */
  lastRemote(clone: string): string | undefined {
    return textOf(this.fileOf(clone, "last-remote"));
  }

  noteShare(clone: string, root: string, remote: string): void {
    replaceFile(this.fileOf(clone, "last-remote"), remote);
    replaceFile(this.fileOf(clone, "root"), root);
  }

  /** A checkout of each clone that has been shared from. */
  sharingRoots(): string[] {
    const clones = path.join(this.folder, "clones");
    return namesIn(clones).flatMap((name) => textOf(path.join(clones, name, "root")) ?? []);
  }

  wasFetched(clone: string, remote: string): boolean {
    return fs.existsSync(this.fileOf(clone, `fetched-${sha256(remote).slice(0, 16)}`));
  }

  noteFetch(clone: string, remote: string): void {
    if (!this.wasFetched(clone, remote)) replaceFile(this.fileOf(clone, `fetched-${sha256(remote).slice(0, 16)}`), "");
  }

  private fileOf(clone: string, name: string): string {
    return path.join(this.folder, "clones", sha256(clone).slice(0, 32), name);
  }

  /** A folder cannot be moved over one that has a file, so of two processes the first wins. */
  private sow(seed: string): void {
    makeFolder(this.folder);
    const draft = fs.mkdtempSync(path.join(this.folder, "draft-"));
    try {
      replaceFile(path.join(draft, path.basename(seed)), randomBytes(16).toString("hex"));
      fs.renameSync(draft, path.dirname(seed));
    } catch (error) {
      if (!fs.existsSync(seed)) throw error;
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }
}
