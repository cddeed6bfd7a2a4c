// Writes this machine's transcripts to its subfolder. The caller holds the lock on transcripts.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Format } from "../../agents/agent";
import { disk, slice } from "../../agents/reading/bytes";
import { inMebibytes } from "../../agents/reading/limits";
import { entryOf, groupBy } from "../../model/collections";
import { forkId } from "../../model/fork-ids";
import { pathBelow } from "../../model/paths";
import { present } from "../../model/text";
import type { IndexStore } from "../../store/index-store";
import type { Redactor } from "../../store/redactor";
import { hashOfId } from "../../store/session-marks";
import type { OwnSource } from "../../store/synced-sources";
import { OriginalChanged } from "../archive/copy-chunks";
import type { Root } from "../indexing/scan";
import { filesOfState } from "./carrier";
import type { Exchange } from "./exchange";
import { type MachineFolder, type StateName, transcriptKey } from "./machine-folder";
import {
  chunksOf,
  isPlainPath,
  LARGEST_TRANSCRIPT_BYTES,
  portable,
  shortHash,
  type State,
  syncedFormat,
} from "./state";
import { TranscriptChunks } from "./transcript-chunks";

/** Whether every chunk of a state is in a later one too. */
function isPartOf(earlier: State, later: State): boolean {
  const hashes = new Set(chunksOf(later).map((chunk) => chunk.sha256));
  return chunksOf(earlier).every((chunk) => hashes.has(chunk.sha256));
}

/** Deletes the chunks that none of these states names, unless one of them cannot be read. */
export function sweep(machine: MachineFolder, session: string, states: readonly StateName[]): void {
  const usable = states.flatMap((name) => machine.usableState(name) ?? []);
  if (usable.length < states.length) return;
  const used = new Set(usable.flatMap(chunksOf).map((chunk) => chunk.sha256));
  const chunks = machine.chunksOf(session);
  // A placeholder stands for a chunk, and has its name in its own.
  chunks.remove(
    chunks.names().filter((name) => name.endsWith(".tmp") || !used.has(/[0-9a-f]{64}/.exec(name)?.[0] ?? "")),
  );
}

/** One turn of sending. */
export class Sender {
  /** What is too odd or too large to be sent, each beginning with its file. */
  readonly problems: string[] = [];
  private readonly states: Map<string, StateName[]>;
  private readonly redactor?: Redactor;
  private readonly index: IndexStore;
  private readonly own: MachineFolder;
  private readonly brought: Map<string, string>;
  /** By session. */
  private readonly chunkStamps = new Map<string, string>();

  /** With `mends`, what was sent before is checked too, if its files have changed since the last check. */
  constructor(
    { index, own, state }: Exchange,
    private readonly roots: readonly Root[],
    private readonly mends: boolean,
  ) {
    this.index = index;
    this.own = own;
    this.brought = state.read("brought");
    const all = [...own.states().values()].flat();
    this.states = groupBy(all, ({ session }) => session);
    this.redactor = index.redactions.redactor();
  }

  /** Whether the folder lacks it as it is now. */
  isOwed(source: OwnSource): boolean {
    const wanted = this.nameOf(source);
    const [latest] = this.statesOf(wanted);
    if (!latest || (this.mends && this.index.cached(this.checkKey(latest)) !== this.checkStamp(latest))) return true;
    return latest.stamp !== wanted.stamp && this.index.cached(`sent ${latest.name}`) !== wanted.stamp;
  }

  /** Comes after all are sent, since a session's transcripts share a folder. */
  noteChecked(sources: readonly OwnSource[]): void {
    if (!this.mends) return;
    this.chunkStamps.clear();
    for (const [latest] of sources.map((source) => this.statesOf(this.nameOf(source))))
      if (latest) this.index.cache(this.checkKey(latest), this.checkStamp(latest));
  }

  /** Throws if the folder cannot be written. */
  async send(source: OwnSource): Promise<void> {
    const { index, own } = this;
    const { sessionId } = source;
    const format = syncedFormat(source.format);
    const isExcluded = index.exclusions.test();
    const meta = index.syncedSources.metaOf(source.path);
    const here = { sessionId: forkId(sessionId, own.name), cwd: this.brought.get(hashOfId(sessionId)) };
    const isKeptOut = [source, meta, here].some(isExcluded);
    if (!format || isKeptOut) return;
    const size = fs.statSync(source.path, { throwIfNoEntry: false })?.size ?? 0;
    if (!isPlainPath(portable(source.path))) this.problems.push(`${source.path}: not synced, since its path is odd`);
    else if (size > LARGEST_TRANSCRIPT_BYTES)
      this.problems.push(
        `${source.path}: not synced, since it is larger than ${inMebibytes(LARGEST_TRANSCRIPT_BYTES)}`,
      );
    else {
      await this.write(source, format, meta).catch((error: unknown) => {
        // The index will read it again, and then it is owed again.
        if (!(error instanceof OriginalChanged)) throw error;
      });
    }
  }

  private async write(source: OwnSource, format: Format, meta: Pick<State, "cwd" | "gitRoot">): Promise<void> {
    const { index, own } = this;
    const wanted = this.nameOf(source);
    const earlier = this.statesOf(wanted);
    const [latest] = earlier;
    const before = latest && own.usableState(latest);
    const sending = new TranscriptChunks(index, source, format, own.chunksOf(wanted.session), this.redactor);
    own.create();
    if (before && this.mends) await sending.mend(before);
    const { isAppended, ...content } = await sending.after(before);
    if (latest && before && isDeepStrictEqual([before.chunks, before.sides], [content.chunks, content.sides])) {
      index.cache(`sent ${latest.name}`, wanted.stamp);
      return;
    }
    // After its files were deleted, a number must not come again: other machines have read it.
    const number = Math.max((latest?.number ?? 0) + 1, Math.floor(Date.now() / 1000));
    const replaced = latest ? [] : this.replacedBy(source, wanted.session);
    const state = present<State>({
      sessionId: source.sessionId,
      format: format.name,
      path: portable(source.path),
      name: this.nameBelowAgentsFolder(source.path),
      cwd: meta.cwd ?? source.cwd,
      gitRoot: meta.gitRoot ?? source.gitRoot,
      modifiedMs: source.modifiedMs,
      series: before && isAppended ? before.series : number,
      replaces: replaced.length > 0 ? [...new Set(replaced.map(({ key }) => key))] : before?.replaces,
      ...content,
    });
    const written = own.writeState({ ...wanted, number }, state);
    // The one before stays if it needs no bytes of its own, for a machine that has only a part of the new one.
    const keepsLatest = before && isPartOf(before, state);
    const dropped = [...earlier.slice(keepsLatest ? 1 : 0), ...replaced];
    own.remove(dropped.map(({ name }) => name));
    const left = [written, ...(this.states.get(wanted.session) ?? []).filter((name) => !dropped.includes(name))];
    this.states.set(wanted.session, left);
    if (dropped.length > 0) sweep(own, wanted.session, left);
  }

  /** The states of this transcript from before it was moved, compressed or converted. */
  private replacedBy(source: OwnSource, session: string): StateName[] {
    const nameOf = (file: string) => path.basename(file).replace(/\.zst$/i, "");
    const others = this.states.get(session) ?? [];
    const isRead = new Set(
      others.length > 0 ? this.index.archivedSources.pathsOf([source.sessionId]).map(portable) : [],
    );
    return others.filter((name) => {
      const state = this.own.usableState(name);
      if (!state || isRead.has(state.path)) return false;
      const later = syncedFormat(state.format)?.replacedBy?.(path.join(path.sep, state.path));
      const isConverted = later !== undefined && portable(later) === portable(source.path);
      return isConverted || (nameOf(state.path) === nameOf(source.path) && this.holdsAllOf(source, name, state));
    });
  }

  private holdsAllOf({ path: file }: OwnSource, { session }: StateName, state: State): boolean {
    const kept = filesOfState({ ...state, sides: [] }, this.own.chunksOf(session), () => state.path);
    try {
      // One of them may be compressed.
      const start = kept.withBytes(state.path, (bytes) => slice(bytes, 0, bytes.size));
      return disk.through(this.redactor).withBytes(file, (bytes) => slice(bytes, 0, start.length).equals(start));
    } catch {
      return false;
    }
  }

  private checkKey(name: StateName): string {
    return `checked ${this.own.fileOf(transcriptKey(name))}`;
  }

  private checkStamp({ name, session }: StateName): string {
    const stats = fs.lstatSync(this.own.fileOf(name), { throwIfNoEntry: false });
    const chunks = entryOf(this.chunkStamps, session, () => this.own.chunksOf(session).stamp());
    return shortHash(name, stats?.size, stats?.mtimeMs, chunks);
  }

  private nameBelowAgentsFolder(file: string): string | undefined {
    const names = this.roots.flatMap((root) => (root.agent && pathBelow(root.path, file)) || []);
    return names.sort((a, b) => a.length - b.length)[0];
  }

  private nameOf({ sessionId, path: file, stamp }: OwnSource): Omit<StateName, "name" | "number"> {
    return { session: hashOfId(sessionId), key: shortHash(file), stamp: shortHash(stamp, this.redactor?.id) };
  }

  private statesOf(name: Pick<StateName, "session" | "key">): StateName[] {
    return (this.states.get(name.session) ?? []).filter((one) => transcriptKey(one) === transcriptKey(name));
  }
}
