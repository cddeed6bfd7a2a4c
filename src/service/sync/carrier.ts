// The user's other machines as origins.
import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { Files } from "../../agents/reading/bytes";
import { messageOf } from "../../model/errors";
import { forkId } from "../../model/fork-ids";
import type { IndexStore } from "../../store/index-store";
import type { Unreadable } from "../../store/listed-folders";
import { sizeOf } from "../../store/manifest";
import type { SyncState } from "../../store/sync-state";
import { transcriptOf } from "../archive/open-source";
import type { FoundFile } from "../indexing/scan";
import type { Carrier, FoundOrigins, Origin, OriginListing } from "../origins/origin";
import { checkoutsIn } from "./checkouts";
import { MachineFolder, type SessionChunks, type StateName, stateNamed, transcriptKey } from "./machine-folder";
import { chunksOf, type State } from "./state";
import type { SyncFolder } from "./sync-folder";

/** The state that a source of the index was read from. */
export interface Located {
  machine: MachineFolder;
  state: State;
  chunks: SessionChunks;
  /** A later one is in the folder, if only in part. */
  isOutdated: boolean;
}

/** Where a reader finds a file. Nothing is at that path on this disk. */
const pathFor = (machine: MachineFolder, file: string) => path.join(path.sep, machine.name, file);

/** The transcript is among them at `transcriptOf` the path that `pathOf` gives it. */
export function filesOfState(state: State, chunks: SessionChunks, pathOf: (file: string) => string): Files {
  const held = [...state.sides, state].map((file) => [transcriptOf(pathOf(file.path)), chunks.bytes(file)] as const);
  return Files.only(new Map(held));
}

class MissingChunk extends Error {
  constructor(readonly file: string) {
    super(`a part of it has not arrived, or is damaged (${path.basename(file)})`);
  }
}

/** One listing of one machine. */
class MachineListing {
  readonly files = new Map<string, FoundFile>();
  readonly unreadable: Unreadable[] = [];
  readonly awaited: string[] = [];

  constructor(
    private readonly machine: MachineFolder,
    private readonly index: IndexStore,
    private readonly origin: number,
  ) {}

  /** `read`: by transcript, the file as the index has it. */
  async addAll(read: ReadonlyMap<string, FoundFile>): Promise<void> {
    const { machine } = this;
    const states = machine.states();
    const forgotten = new Set(this.index.exclusions.forgottenMarks());
    for (const [key, names] of states) {
      if (!forgotten.has(`${names[0].session}.json`)) await this.add(names, read.get(key));
    }
    // The removal of a state can arrive before the one that replaces it.
    const names = new Set(machine.names());
    for (const [lost, file] of [...read].filter(([key]) => !states.has(key))) {
      const [session = "", key = ""] = lost.split(".");
      if (!names.has(session)) continue;
      const others = [...states.values()].filter(([name]) => name.session === session);
      const hasMoved = others.some(([name]) => machine.usableState(name)?.replaces?.includes(key));
      if (!hasMoved) this.files.set(file.path, file);
    }
  }

  /** Takes the latest state that has arrived whole, else what the index has. */
  private async add(names: readonly StateName[], known: FoundFile | undefined): Promise<void> {
    for (const name of names) {
      if (name.name === known?.stamp) break;
      try {
        const file = await this.fileOf(name);
        if (file) this.files.set(file.path, file);
        return;
      } catch (error) {
        const file = this.machine.fileOf(name.name);
        this.unreadable.push({ path: file, why: messageOf(error) });
        this.awaited.push(error instanceof MissingChunk ? error.file : file);
      }
    }
    if (known) this.files.set(known.path, known);
  }

  private async fileOf(name: StateName): Promise<FoundFile | undefined> {
    const { machine } = this;
    const state = machine.readState(name);
    if (this.index.exclusions.isForgotten(forkId(state.sessionId, machine.name))) return undefined;
    const file = pathFor(machine, state.path);
    const size = sizeOf(state.chunks);
    await this.assertArrived(name, state, file);
    const { format, series: inode, modifiedMs } = state;
    const address = `${path.basename(machine.path)}/${name.name}`;
    return { path: file, format, stamp: name.name, inode, size, modifiedMs, address };
  }

  private async assertArrived({ session }: StateName, state: State, file: string): Promise<void> {
    const chunks = this.machine.chunksOf(session);
    const all = new Map(chunksOf(state).map((chunk) => [`${chunk.sha256} ${String(chunk.length)}`, chunk]));
    const absent = [...all.values()].find((chunk) => !fs.existsSync(chunks.fileOf(chunk)));
    if (absent) throw new MissingChunk(chunks.fileOf(absent));
    // Of a transcript that has only grown, the start has been checked before.
    let checked = this.bytesRead(file, state);
    for (const { sha256, length } of state.chunks)
      if ((checked -= length) >= 0) all.delete(`${sha256} ${String(length)}`);
    for (const chunk of all.values()) {
      await setImmediate();
      if (!chunks.isSound(chunk)) throw new MissingChunk(chunks.fileOf(chunk));
    }
  }

  private bytesRead(file: string, { series }: State): number {
    const known = this.index.sources.known(this.origin, file);
    return known?.inode === series ? (known.readOffset ?? 0) : 0;
  }
}

export class SyncCarrier implements Carrier {
  readonly kind = "sync";
  readonly path: string;
  readonly state: SyncState;

  constructor(
    private readonly folder: SyncFolder,
    private readonly index: IndexStore,
  ) {
    this.path = folder.path;
    this.state = folder.state;
  }

  stamp(): string {
    return this.folder.stamp();
  }

  origins(): Promise<FoundOrigins> {
    return Promise.resolve().then(() => ({
      origins: this.folder.others().map((machine) => this.originOf(machine)),
      unreadable: this.folder.newerRoots(),
    }));
  }

  open({ address }: Pick<FoundFile, "path" | "address">): Files {
    const { machine, state, chunks } = this.locate(address);
    return filesOfState(state, chunks, (file) => pathFor(machine, file));
  }

  /** Throws an error with a code, as for any trouble that may pass. */
  locate(address = "", { lists = false } = {}): Located {
    const [folder = "", file = ""] = address.split("/");
    const machine = MachineFolder.at(path.join(this.folder.root, folder));
    const name = stateNamed(file);
    const own = name && machine?.usableState(name);
    // Its machine may have replaced it since. An event is found by its identity, so a later state does as well.
    const all = name && (lists || !own) ? (machine?.states().get(transcriptKey(name)) ?? []) : [];
    const state = own ?? all.flatMap((one) => machine?.usableState(one) ?? [])[0];
    if (!machine || !name || !state) throw Object.assign(new Error("it is not in the sync folder"), { code: "EAGAIN" });
    const isOutdated = all.some(({ number }) => number > name.number);
    return { machine, state, chunks: machine.chunksOf(name.session), isOutdated };
  }

  private originOf(machine: MachineFolder): Origin {
    const identity = { key: path.basename(machine.path), name: machine.name };
    const list = () => this.list(machine, this.index.origins.add(this, identity));
    return { ...identity, stamp: this.folder.stampOf(machine), list };
  }

  private async list(machine: MachineFolder, origin: number): Promise<OriginListing> {
    const read = new Map<string, FoundFile>();
    for (const [file, stamp] of this.index.sources.stamps(origin)) {
      const name = stateNamed(stamp ?? "");
      // A file that has its stamp is not opened, so nothing more need be known of it.
      if (name) read.set(transcriptKey(name), { path: file, stamp: name.name, size: 0, modifiedMs: 0 });
    }
    const listing = new MachineListing(machine, this.index, origin);
    await listing.addAll(read);
    const { files, unreadable, awaited } = listing;
    const { checkouts, skipped } = checkoutsIn(machine.keptBy(machine.id));
    this.folder.await(machine.path, [...skipped.map((one) => one.path), ...awaited]);
    return { files, unreadable: [...unreadable, ...skipped], checkouts };
  }
}
