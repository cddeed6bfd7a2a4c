// One comparison of the user's own data with the sync folder: what is forgotten or redacted, names and pins.
import { messageOf } from "../../model/errors";
import type { IndexStore } from "../../store/index-store";
import { unreadableText } from "../../store/listed-folders";
import type { SessionMarks } from "../../store/session-marks";
import type { SyncState } from "../../store/sync-state";
import type { Context } from "../context";
import type { MachineFolder } from "./machine-folder";
import type { SyncFolder } from "./sync-folder";

/** The parts of the service that syncing works with. */
export interface SyncParts {
  index: IndexStore;
  marks: SessionMarks;
  /** What answers are made from has changed. */
  changed(): void;
  warn(warning: string): void;
  /** For all sessions. With `looks`, the index is brought up to date first. */
  context(looks: boolean): Promise<Context>;
}

/** Trouble with the folder must not fail a question. Trouble with the index must reach what mends it. */
export const isFolderTrouble = (error: unknown): boolean =>
  error instanceof Error && ("syscall" in error || error.name === "UserError");

export class Exchange {
  readonly index: IndexStore;
  readonly marks: SessionMarks;
  readonly state: SyncState;
  /** With conflict copies. */
  readonly all: MachineFolder[];
  /** Those that are read, with this one. */
  readonly machines: MachineFolder[];
  readonly own: MachineFolder;
  /** For `doctor`. */
  readonly problems = new Set<string>();
  /** They may not have arrived whole. */
  readonly skipped: string[] = [];
  /** Set if something could not be written or deleted. */
  failure?: string;

  /** Throws a UserError if the folder is away. */
  constructor(
    readonly parts: SyncParts,
    private readonly folder: SyncFolder,
  ) {
    this.index = parts.index;
    this.marks = parts.marks;
    this.state = folder.state;
    const found = folder.machines();
    this.own = folder.own(found);
    this.all = [...new Set([...found, this.own])].filter((machine) => this.canList(machine));
    this.machines = this.all.filter(({ isConflictCopy }) => !isConflictCopy);
  }

  changed(): void {
    this.parts.changed();
  }

  skip(machine: MachineFolder, name: string, why: string): void {
    this.problems.add(unreadableText({ path: machine.fileOf(name), why }));
    this.skipped.push(machine.fileOf(name));
  }

  write(name: string, fields: object): void {
    this.folder.join();
    this.own.write(name, fields);
  }

  /** A folder that cannot be written is still read. */
  writing(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!isFolderTrouble(error)) throw error;
      this.failure = messageOf(error);
    }
  }

  private canList(machine: MachineFolder): boolean {
    try {
      return machine.names().length >= 0;
    } catch {
      // The look at its sessions names it.
      return false;
    }
  }
}
