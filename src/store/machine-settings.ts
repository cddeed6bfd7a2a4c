// Settings of this machine. They are in the store, so the command line obeys them too, and no repository can set them.
import fs from "node:fs";
import path from "node:path";
import { UserError } from "../model/errors";
import { replaceJsonFile } from "./replace-file";

export interface Settings {
  /** The archive keeps a session for this many days after its last activity. Absent: for ever. */
  retentionDays?: number;
  /** The absolute path of the folder through which the user's machines see each other's sessions. */
  syncFolder?: string;
}

export class MachineSettings {
  private readonly file: string;

  constructor(store: string) {
    this.file = path.join(store, "settings-v1.json");
  }

  /** Throws a UserError if the file is damaged. */
  read(): Settings {
    if (!fs.existsSync(this.file)) return {};
    try {
      const settings = JSON.parse(new TextDecoder().decode(fs.readFileSync(this.file))) as Settings;
      const { retentionDays = 1, syncFolder = "" } = settings;
      if (Number.isInteger(retentionDays) && retentionDays >= 1 && typeof syncFolder === "string") return settings;
    } catch {
      // It is named below.
    }
    throw new UserError(`${this.file} is damaged. Delete it, and make its settings again.`);
  }

  /** Fields that a later release wrote stay. */
  change(changed: Settings): void {
    replaceJsonFile(this.file, { version: 1, ...this.read(), ...changed });
  }
}
