// Takes redacted secrets out of the sync folder. The machine that sent a session may be gone for good, so any other
// does it: it writes the session without the secret to a subfolder of its own, and then deletes the first.
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { Files, slice } from "../../agents/reading/bytes";
import { groupBy } from "../../model/collections";
import { CHUNK_BYTES, readAtMost } from "../../store/chunk-folder";
import { type KeptFile, sizeOf } from "../../store/manifest";
import type { Redactor } from "../../store/redactor";
import { sha256 } from "../../store/sha256";
import { writeChunks } from "../archive/copy-chunks";
import { type Exchange, isFolderTrouble } from "./exchange";
import type { MachineFolder, SessionChunks, StateName } from "./machine-folder";
import { sweep } from "./send";
import { chunksOf, shortHash, type State } from "./state";

const SESSION_FOLDER = /^[0-9a-f]{32}/;

function fileHoldsSecret(file: string, redactor: Redactor): boolean {
  try {
    return redactor.apply(readAtMost(file, CHUNK_BYTES, path.basename(file).includes(".gz")));
  } catch {
    // It has not arrived whole. Its size will differ when it has, so it is searched again.
    return false;
  }
}

/** One session in one machine's subfolder. */
class SessionRedaction {
  private readonly chunks: SessionChunks;

  /** `transcripts`: the states of each, the latest first. */
  constructor(
    private readonly machine: MachineFolder,
    private readonly session: string,
    private readonly transcripts: readonly (readonly StateName[])[],
    private readonly redactor: Redactor,
  ) {
    this.chunks = machine.chunksOf(session);
  }

  /** Changes when any of its files does. */
  stamp(): string {
    return shortHash(this.redactor.id, this.transcripts, this.chunks.stamp());
  }

  /** Returns false if a secret has to stay until the rest of its transcript has arrived. */
  async run(writer: string): Promise<boolean> {
    const latest = this.transcripts.map((names) => ({ names, state: names[0] && this.machine.usableState(names[0]) }));
    const states = latest.flatMap(({ state }) => state ?? []);
    const named = new Set(states.flatMap(chunksOf).map((chunk) => `${chunk.sha256}.gz`));
    const holders = this.chunks.names().filter((name) => !named.has(name) && this.holdsSecret(name));
    let needsRewriting = false;
    for (const file of states.flatMap((state) => [state, ...state.sides])) needsRewriting ||= await this.differs(file);
    // A chunk that no state names may be of one that is still on its way. Better that it is lost than that it stays.
    this.chunks.remove(holders);
    if (!needsRewriting) return true;
    const isWhole =
      states.length === latest.length && states.flatMap(chunksOf).every((one) => this.chunks.isSound(one));
    if (!isWhole) return false;
    await this.moveTo(this.machine.keptBy(writer));
    return true;
  }

  /** All of the session moves, since it counts by one origin's files. */
  private async moveTo(target: MachineFolder): Promise<void> {
    const { machine, session } = this;
    const written: StateName[] = [];
    target.create();
    for (const [name] of this.transcripts) {
      if (!name) continue;
      const state = machine.readState(name);
      const sides = [];
      for (const side of state.sides) sides.push(await this.rewritten(side, target));
      const number = name.number + 1;
      const clean: State = { ...(await this.rewritten(state, target)), sides, series: number, basis: undefined };
      written.push(target.writeState({ ...name, number, stamp: shortHash(name.stamp, this.redactor.id) }, clean));
    }
    const isEarlier = (name: string) => name.includes(session) && name.includes(".json.gz");
    machine.remove(machine.names().filter((name) => isEarlier(name) && !written.some((one) => one.name === name)));
    if (target.path === machine.path) sweep(machine, session, written);
    else machine.remove([session]);
  }

  private holdsSecret(name: string): boolean {
    return fileHoldsSecret(path.join(this.chunks.folder, name), this.redactor);
  }

  private redacted(file: KeptFile) {
    const files = Files.only(new Map([[file.path, this.chunks.bytes(file, "skip")]])).through(this.redactor);
    return files.withStoredBytes(file.path, (bytes) => bytes);
  }

  private async differs(file: KeptFile): Promise<boolean> {
    const bytes = this.redacted(file);
    if (bytes.size !== sizeOf(file.chunks)) return true;
    let start = 0;
    for (const chunk of file.chunks) {
      await setImmediate();
      if (sha256(slice(bytes, start, chunk.length)) !== chunk.sha256 && this.chunks.isSound(chunk)) return true;
      start += chunk.length;
    }
    return false;
  }

  private async rewritten<File extends KeptFile>(file: File, target: MachineFolder): Promise<File> {
    return { ...file, chunks: await writeChunks(target.chunksOf(this.session), this.redacted(file), []) };
  }
}

/** Once a machine has sent a session again by itself, the copy that this one made for it is of no use. */
function dropNeedless(kept: MachineFolder, isSearched: (machine: MachineFolder, session: string) => boolean): void {
  const first = kept.keptBy(kept.id);
  const theirs = first.states();
  const holdsAsMuch = ([key, [name]]: [string, [StateName, ...StateName[]]]) => {
    const [latest] = theirs.get(key) ?? [];
    const ours = kept.usableState(name);
    const other = latest && first.usableState(latest);
    if (!ours || !other || !isSearched(first, name.session) || sizeOf(other.chunks) < sizeOf(ours.chunks)) return false;
    return chunksOf(other).every((chunk) => first.chunksOf(name.session).isSound(chunk));
  };
  for (const [session, transcripts] of groupBy(kept.states(), ([, [name]]) => name.session)) {
    if (transcripts.every(holdsAsMuch)) kept.remove(kept.names().filter((name) => name.startsWith(session)));
  }
}

/** The caller holds the lock on transcripts. Only what is new since the last time is searched. */
export async function redactFolder(exchange: Exchange): Promise<void> {
  const { index, state, own } = exchange;
  const redactor = index.redactions.redactor();
  if (!redactor) return;
  const before = state.read("searched");
  const searched = new Map<string, string>();
  const keyOf = (machine: MachineFolder, session: string) => machine.fileOf(session);
  for (const machine of exchange.all) {
    const names = machine.names().filter((name) => name.includes(".name."));
    exchange.writing(() => machine.remove(names.filter((name) => fileHoldsSecret(machine.fileOf(name), redactor))));
    const bySession = groupBy(machine.isConflictCopy ? [] : machine.states().values(), ([{ session }]) => session);
    for (const session of machine.names().filter((name) => SESSION_FOLDER.test(name) && !name.includes(".json"))) {
      const key = keyOf(machine, session);
      try {
        const redaction = new SessionRedaction(machine, session, bySession.get(session) ?? [], redactor);
        const stamp = redaction.stamp();
        if (before.get(key) === stamp || (await redaction.run(own.id))) searched.set(key, stamp);
        else exchange.failure = `${machine.fileOf(session)} holds a redacted secret, and has not arrived whole`;
      } catch (error) {
        if (!isFolderTrouble(error)) throw error;
        exchange.failure = `${machine.fileOf(session)} may still hold a redacted secret (${(error as Error).message})`;
      }
    }
  }
  state.write("searched", searched);
  for (const kept of exchange.machines.filter(({ id, writer }) => writer === own.id && id !== writer))
    exchange.writing(() => dropNeedless(kept, (machine, session) => searched.has(keyOf(machine, session))));
}
