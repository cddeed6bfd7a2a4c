// Writes the chunks of one transcript and its side files, and of those only what the folder lacks.
import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Format } from "../../agents/agent";
import { type Bytes, type Files, heldInMemory, slice } from "../../agents/reading/bytes";
import type { IndexStore } from "../../store/index-store";
import { type Chunk, isShortenedSide, type KeptFile, sizeOf } from "../../store/manifest";
import type { Redactor } from "../../store/redactor";
import { sha256 } from "../../store/sha256";
import type { OwnSource } from "../../store/synced-sources";
import { beginsWith, holdsAll, isLog, joinLogs } from "../archive/compare";
import { OriginalChanged, readingOriginal, sidesOf, writeChunks } from "../archive/copy-chunks";
import { placeOfSide } from "../archive/generation-files";
import { copyOfSource, filesOf, generationOfSource, transcriptOf } from "../archive/open-source";
import { filesOfState } from "./carrier";
import type { SessionChunks } from "./machine-folder";
import { isPlainPath, portable, shortHash, type State } from "./state";

/** A file is open only during a read, so that its agent can always delete it. */
function bytesOf(files: Files, file: string): Bytes {
  const using = <T>(use: (bytes: Bytes) => T) => readingOriginal(file, () => files.withStoredBytes(file, use));
  return { size: using(({ size }) => size), read: (...args) => using((bytes) => bytes.read(...args)) };
}

export class TranscriptChunks {
  private readonly transcript: string;
  private readonly copy?: string;
  private readonly files: Files;

  constructor(
    private readonly index: IndexStore,
    private readonly source: OwnSource,
    private readonly format: Format,
    private readonly chunks: SessionChunks,
    private readonly redactor: Redactor | undefined,
  ) {
    const { path: file, isCopy } = source;
    this.transcript = transcriptOf(file);
    this.copy = isCopy ? copyOfSource(index.archive, file).folder : undefined;
    this.files = readingOriginal(file, () => filesOf({ path: file, copy: this.copy })).through(redactor);
  }

  /** What the next state holds. Throws `OriginalChanged` if it cannot be read in one piece just now. */
  async after(before: State | undefined): Promise<Pick<State, "chunks" | "sides" | "basis"> & { isAppended: boolean }> {
    const { files, transcript, source } = this;
    const stampNow = () => readingOriginal(transcript, () => files.stamp(transcript));
    const stamp = stampNow();
    const grows = isLog(this.format, transcript);
    const original = bytesOf(files, transcript);
    const ownBasis = source.inode === undefined ? undefined : shortHash(source.inode, this.redactor?.id);
    const isSameFile = grows && ownBasis !== undefined && before?.basis === ownBasis;
    const hasGrown = before !== undefined && sizeOf(before.chunks) < original.size;
    const continues = before !== undefined && beginsWith(original, before.chunks, isSameFile && hasGrown);
    const joined = before && grows && !continues ? this.withLostRecords(before, original) : undefined;
    const bytes = joined ?? original;
    const isAppended = before !== undefined && (joined ? beginsWith(joined, before.chunks) : continues);
    const chunks = await this.write(bytes, isAppended ? before.chunks : []);
    const sides = await this.sidesAfter(before?.sides ?? []);
    if (stampNow() !== stamp && !(grows && beginsWith(bytes, chunks, true))) throw new OriginalChanged(transcript);
    return { chunks, sides, basis: joined ? undefined : ownBasis, isAppended };
  }

  /** Writes damaged and missing chunks again, from the same bytes of their originals. */
  async mend(state: State): Promise<void> {
    const sides = new Map(this.sideFiles().map(({ file, bytes }) => [portable(file), bytes]));
    for (const file of [state, ...state.sides]) {
      const bytes = file === state ? bytesOf(this.files, this.transcript) : sides.get(file.path);
      let start = 0;
      for (const chunk of file.chunks) {
        await setImmediate();
        const data = bytes && !this.chunks.isSound(chunk) ? slice(bytes, start, chunk.length) : undefined;
        if (data && sha256(data) === chunk.sha256) await this.chunks.write(data);
        start += chunk.length;
      }
    }
  }

  /** A log that was cut, or deleted and begun again, keeps in the folder what it had. */
  private withLostRecords(before: State, original: Bytes): Bytes | undefined {
    const { transcript, chunks } = this;
    if (!before.chunks.every((chunk) => chunks.isSound(chunk))) return undefined;
    const kept = filesOfState({ ...before, sides: [] }, chunks, () => transcript).through(this.redactor);
    if (readingOriginal(transcript, () => holdsAll(this.format, transcript, this.files, kept))) return undefined;
    return joinLogs({ ...bytesOf(kept, transcript), stamp: "" }, original);
  }

  /** Another machine deletes the chunks that hold a secret, so those that are kept are looked for. */
  private write(bytes: Bytes, kept: readonly Chunk[]): Promise<Chunk[]> {
    const missing = kept.findIndex((chunk) => !fs.existsSync(this.chunks.fileOf(chunk)));
    if (missing < 0 && sizeOf(kept) === bytes.size) return Promise.resolve([...kept]);
    return writeChunks(this.chunks, bytes, missing < 0 ? kept : kept.slice(0, missing));
  }

  /** A side file that has gone stays as it was. */
  private async sidesAfter(before: readonly KeptFile[]): Promise<KeptFile[]> {
    const intact = before.filter((side) => side.chunks.every((chunk) => fs.existsSync(this.chunks.fileOf(chunk))));
    const sides = new Map(intact.map((side) => [side.path, side]));
    for (const { file, bytes, isExcerpt } of this.sideFiles()) {
      const name = portable(file);
      const kept = sides.get(name)?.chunks ?? [];
      if (!isPlainPath(name)) continue;
      const chunks = await this.write(bytes, beginsWith(bytes, kept) ? kept : []);
      sides.set(name, { path: name, chunks, ...(isExcerpt && { isExcerpt }) });
    }
    return [...sides.values()];
  }

  private sideFiles(): { file: string; bytes: Bytes; isExcerpt?: true }[] {
    const { transcript, files, source } = this;
    const named = sidesOf(transcript, this.format);
    const excerpts = named.filter((side) => typeof side !== "string");
    const generation = this.copy && generationOfSource(copyOfSource(this.index.archive, source.path), source.path);
    const whole = generation
      ? generation.manifest.sides
          .filter((side) => !isShortenedSide(side))
          .map((side) => ({ file: placeOfSide(generation.manifest, side, transcript), isExcerpt: side.isExcerpt }))
          // An earlier release kept all of a file that names other projects too.
          .filter(({ file, isExcerpt }) => isExcerpt ?? !excerpts.some((side) => side.path === file))
      : named.filter((side) => typeof side === "string").map((file) => ({ file }));
    const readable = whole.flatMap((side) => {
      try {
        return { ...side, bytes: bytesOf(files, side.file) };
      } catch {
        // Most side files need not exist.
        return [];
      }
    });
    const parts = (generation ? [] : excerpts).flatMap(({ path: file, excerpt }) => {
      const bytes = heldInMemory(Buffer.from(this.redactor?.text(excerpt) ?? excerpt), "");
      return excerpt ? { file, bytes, isExcerpt: true as const } : [];
    });
    return [...readable, ...parts];
  }
}
