// The folder that the user's machines have in common, and a cheap way to tell that it has changed.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { messageOf, parseIndexed, UserError } from "../../model/errors";
import type { IndexStore } from "../../store/index-store";
import type { Unreadable } from "../../store/listed-folders";
import { sha256 } from "../../store/sha256";
import { SharingState } from "../../store/sharing-state";
import { SyncState } from "../../store/sync-state";
import { MachineFolder, makeOneFolder } from "./machine-folder";

const ROOT = "backstory-v1";
/** As sync tools call a folder that two machines made at once. */
const CONFLICT_COPY_OF_ROOT = /^backstory-v1(?: |\(|\W.*conflict|_conflict)/i;
/** Every dev container leaves a subfolder, so only those that changed last are checked before each question. */
export const MOST_WATCHED = 16;
/** The others are listed this often. So is everything, since some mounts keep no times for folders. */
const SURVEY_EVERY_MS = 5 * 60_000;
/** A folder that changed this lately can change again without a new time. */
const COARSEST_TIME_MS = 2500;

/** It is in the index, so that a command need not list what the one before it has. */
interface Survey {
  /** What the watched files and folders were like. */
  glance: string;
  /** Changes when another machine's files do. */
  stamp: string;
  watched: string[];
  /** By who waits for them, files that have not arrived whole. */
  awaited: Record<string, string[] | undefined>;
}

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function glanceAt(file: string): string {
  const stats = statOf(file);
  if (!stats) return "";
  const isFresh = Math.abs(Date.now() - stats.ctimeMs) < COARSEST_TIME_MS;
  return [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs, isFresh].join(":");
}

const foldersIn = (folder: string) =>
  fs
    .readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? path.join(folder, entry.name) : []));

const period = () => Math.floor(Date.now() / SURVEY_EVERY_MS);

function hostName(): string {
  const [host = ""] = os.hostname().toLowerCase().split(".");
  return host.replace(/[^a-z0-9]+/g, "-").slice(0, 32) || "machine";
}

export function assertUsable(folder: string): void {
  // A relative one would be another folder in each project, and could be one that a repository brings along.
  if (!path.isAbsolute(folder)) throw new UserError(`The sync folder needs an absolute path, which ${folder} is not.`);
  if (!statOf(folder)?.isDirectory())
    throw new UserError(`${folder} is not a folder. Create or mount it first: Backstory never does.`);
}

export class SyncFolder {
  readonly state: SyncState;
  readonly path: string;
  readonly root: string;

  constructor(
    folder: string,
    private readonly index: IndexStore,
  ) {
    this.path = folder;
    this.state = new SyncState(index.store, folder);
    this.root = path.join(folder, ROOT);
  }

  get machineId(): string {
    return new SharingState(this.index.store).machineId();
  }

  /** With this machine's, and conflict copies. Throws a UserError if the folder is away. */
  machines(): MachineFolder[] {
    assertUsable(this.path);
    const stats = fs.lstatSync(this.root, { throwIfNoEntry: false });
    if (!stats && !this.state.isJoined) return [];
    if (!stats?.isDirectory()) {
      throw new UserError(
        `${this.root} is away. If it is on a disk that is not mounted, mount that. To start afresh, create it.`,
      );
    }
    this.state.setJoined(true);
    const copies = foldersIn(this.path).filter((folder) => CONFLICT_COPY_OF_ROOT.test(path.basename(folder)));
    return [this.root, ...copies].flatMap((root) =>
      foldersIn(root).flatMap((folder) => MachineFolder.at(folder, root !== this.root) ?? []),
    );
  }

  /** Those whose sessions are read here. */
  others(machines = this.machines()): MachineFolder[] {
    const { machineId } = this;
    return machines.filter(({ id, isConflictCopy }) => id !== machineId && !isConflictCopy);
  }

  /** Where this machine writes. It keeps its name if the computer gets another. */
  own(machines: readonly MachineFolder[]): MachineFolder {
    const { machineId } = this;
    const own =
      machines.find(({ id, writer, isConflictCopy }) => id === machineId && writer === id && !isConflictCopy) ??
      MachineFolder.at(path.join(this.root, `${hostName()}-${machineId}`));
    if (!own) throw new Error(`${machineId} is no machine's id.`);
    return own;
  }

  /** Comes before any write, and after `machines` has found that the folder is not away. */
  join(): void {
    if (!this.state.isJoined) makeOneFolder(this.root);
    this.state.setJoined(true);
  }

  /** What later releases have written. */
  newerRoots(): Unreadable[] {
    const names = fs.readdirSync(this.path).filter((name) => /^backstory-v\d+$/.test(name) && name !== ROOT);
    return names.map((name) => ({ path: path.join(this.path, name), why: "a newer Backstory wrote it" }));
  }

  /** Changes when another machine's files do. It costs the same however many machines there are. */
  stamp(): string {
    const known = this.lastSurvey();
    return known.glance === this.glance(known) ? known.stamp : this.survey();
  }

  /** Lists every other machine's subfolder. Returns the stamp. */
  survey(): string {
    const { awaited } = this.lastSurvey();
    // Before the names, so that a change in between shows at the next look.
    const rootGlance = glanceAt(this.root);
    let watched: string[] = [];
    let glances: string[];
    let stamps: unknown[];
    try {
      const machines = this.others();
      const byTime = machines.map((one) => ({ path: one.path, time: statOf(one.path)?.mtimeMs ?? 0 }));
      watched = byTime
        .sort((a, b) => b.time - a.time)
        .slice(0, MOST_WATCHED)
        .map((one) => one.path);
      glances = this.watchedFiles({ watched, awaited }).map(glanceAt);
      stamps = [this.newerRoots(), ...machines.map((one) => this.stampOf(one, awaited))];
    } catch (error) {
      glances = this.watchedFiles({ watched, awaited }).map(glanceAt);
      stamps = [messageOf(error)];
    }
    const stamp = sha256(JSON.stringify([stamps, this.stampOfAwaited(awaited.marks)]));
    this.save({ glance: [period(), rootGlance, ...glances].join(), stamp, watched, awaited });
    return stamp;
  }

  /** Changes when one of its files comes or goes, or one that is awaited does anything. */
  stampOf(machine: MachineFolder, awaited = this.lastSurvey().awaited): string {
    try {
      return sha256([machine.path, ...machine.names(), this.stampOfAwaited(awaited[machine.path])].join());
    } catch (error) {
      return messageOf(error);
    }
  }

  /** A file that arrives in pieces, or in a session's own folder, changes no name that a survey sees. */
  await(who: string, files: readonly string[]): void {
    const known = this.lastSurvey();
    const few = files.length > 0 ? files.slice(0, MOST_WATCHED) : undefined;
    if (JSON.stringify(few) !== JSON.stringify(known.awaited[who]))
      this.save({ ...known, glance: "", awaited: { ...known.awaited, [who]: few } });
  }

  private stampOfAwaited(files: readonly string[] | undefined): string {
    return files ? [period(), ...files.map(glanceAt)].join() : "";
  }

  private watchedFiles({ watched, awaited }: Pick<Survey, "watched" | "awaited">): string[] {
    const files = ["marks", ...watched].flatMap((who) => awaited[who] ?? []);
    return [...watched, ...files.slice(0, 2 * MOST_WATCHED)];
  }

  private glance(known: Survey): string {
    return [period(), ...[this.root, ...this.watchedFiles(known)].map(glanceAt)].join();
  }

  private lastSurvey(): Survey {
    const text = this.index.cached(`surveyed ${this.path}`);
    return text ? (parseIndexed(text) as Survey) : { glance: "", stamp: "", watched: [], awaited: {} };
  }

  private save(survey: Survey): void {
    const key = `surveyed ${this.path}`;
    const text = JSON.stringify(survey);
    if (this.index.cached(key) !== text) this.index.cache(key, text);
  }
}
