// What this machine remembers about a sync folder. What has been sent is not here: the folder is the truth about that.
import fs from "node:fs";
import path from "node:path";
import { withLock } from "./lock";
import { replaceFile, replaceJsonFile } from "./replace-file";
import { hashOfId } from "./session-marks";
import { sha256 } from "./sha256";

/** A name or a pin as it was when it was last compared with the folder. */
export interface AgreedMark {
  sessionId: string;
  /** Of its value, so that no words of the user's are here. Absent if it was removed. */
  hash?: string;
  /** Later changes have higher ones. */
  clock: number;
  /** Where it was changed. */
  machine: string;
}

interface Ledgers {
  /** By kind and by the hash of the session's id. */
  marks: AgreedMark;
  /** By salt, the redactions that were not taken over, each with the session that it would damage. */
  refused: string;
  /** By machine and session, a stamp of the files in which no redacted secret was found. */
  searched: string;
  /** By the hash of a session's id, the folder here that it was brought to from another machine. */
  brought: string;
}

export class SyncState {
  private readonly folder: string;
  private readonly joinedFile: string;

  constructor(store: string, syncFolder: string) {
    this.folder = path.join(store, "sync-v1", sha256(syncFolder).slice(0, 16));
    this.joinedFile = path.join(this.folder, "joined");
  }

  /** Whether the folder has been seen in use. If it is empty after that, it is a mount point without its disk. */
  get isJoined(): boolean {
    return fs.existsSync(this.joinedFile);
  }

  setJoined(isJoined: boolean): void {
    if (!isJoined) fs.rmSync(this.joinedFile, { force: true });
    else if (!this.isJoined) replaceFile(this.joinedFile, "");
  }

  /** A ledger that is lost or damaged is empty, which costs only work. */
  read<Name extends keyof Ledgers>(name: Name): Map<string, Ledgers[Name]> {
    try {
      return new Map(JSON.parse(fs.readFileSync(this.fileOf(name), "utf8")) as [string, Ledgers[Name]][]);
    } catch {
      return new Map();
    }
  }

  write<Name extends keyof Ledgers>(name: Name, entries: ReadonlyMap<string, Ledgers[Name]>): void {
    if (JSON.stringify([...entries]) !== JSON.stringify([...this.read(name)]))
      replaceJsonFile(this.fileOf(name), [...entries]);
  }

  /** Its transcript goes on naming the other machine's folder, which may be another project's here. */
  broughtTo(sessionId: string): string | undefined {
    return this.read("brought").get(hashOfId(sessionId));
  }

  noteBrought(sessionId: string, folder: string): void {
    this.write("brought", this.read("brought").set(hashOfId(sessionId), folder));
  }

  /** The locks are apart, so that a question never waits for transcripts to be sent. */
  exclusively<T>(what: "marks" | "transcripts", work: () => T | Promise<T>): Promise<T> {
    return withLock(path.join(this.folder, `${what}.lock`), work);
  }

  private fileOf(name: string): string {
    return path.join(this.folder, `${name}.json`);
  }
}
