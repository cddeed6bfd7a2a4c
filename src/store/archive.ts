import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { Database } from "../sqlite/database";
import { isLocked } from "../sqlite/errors";
import { Copy } from "./copy";
import { makeFolder, namesIn } from "./replace-file";
import { sha256 } from "./sha256";

const LOCK_RETRY_MS = 25;
const KEY = /^[0-9a-f]{32}$/;

/** The copies of transcripts, each in a folder that is named after its original's path. */
export class Archive {
  readonly folder: string;

  constructor(store: string) {
    this.folder = path.join(store, "archive");
  }

  copyOf(original: string): Copy {
    return this.copyNamed(sha256(original).slice(0, 32));
  }

  copyNamed(name: string): Copy {
    return new Copy(this.folder + path.sep + name);
  }

  /** Lists the archive's folder, and opens no copy. */
  copies(): Copy[] {
    return namesIn(this.folder)
      .filter((name) => KEY.test(name))
      .map((name) => this.copyNamed(name));
  }

  /** True only the first time that it is asked of a store. */
  claimNotice(): boolean {
    try {
      fs.writeFileSync(`${this.folder}-notice`, "", { flag: "wx", mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  }

  /** One writer at a time, among all processes. The lock is SQLite's, which the system lifts when its holder dies. */
  async exclusively<T>(work: () => T | Promise<T>): Promise<T> {
    makeFolder(this.folder);
    const file = path.join(this.folder, "lock");
    if (fs.statSync(file, { throwIfNoEntry: false })?.size) fs.truncateSync(file);
    const lock = new Database(file, { waitMs: 0 });
    try {
      while (!tryLock(lock)) await setTimeout(LOCK_RETRY_MS);
      try {
        return await work();
      } finally {
        lock.exec("ROLLBACK");
      }
    } finally {
      lock.close();
    }
  }
}

function tryLock(lock: Database): boolean {
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (isLocked(error)) return false;
    throw error;
  }
}
