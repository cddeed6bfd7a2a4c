import fs from "node:fs";
import path from "node:path";
import { Copy } from "./copy";
import { withLock } from "./lock";
import { namesIn } from "./replace-file";
import { sha256 } from "./sha256";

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

  /** One writer at a time, among all processes. */
  exclusively<T>(work: () => T | Promise<T>): Promise<T> {
    return withLock(path.join(this.folder, "lock"), work);
  }
}
