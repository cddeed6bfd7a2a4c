import { basename } from "node:path";
import { readerNamed } from "../../agents/agents";
import { messageOf, UserError } from "../../model/errors";
import { Copy, type KeptFile } from "../../store/copy";
import type { IndexStore } from "../../store/index-store";
import type { FoundFile, TranscriptFolder } from "../indexing/scan";
import { mend } from "./copy-chunks";
import { keepCopy } from "./keep-copy";

/** Compression runs on Node's pool of four threads. */
const AT_ONCE = 4;
/** Then the lock is let go, so that `forget` and other windows get their turn. */
const TURN_MS = 1000;
/** A running agent appends many times a second. */
const GATHER_MS = 3000;

/** What a look found: everything after a whole walk, the changed files after a partial look. */
export interface Listing {
  files: ReadonlyMap<string, FoundFile>;
  folders: readonly (TranscriptFolder & { files: readonly string[] })[];
}

/** Keeps the archive in step with what has been indexed. */
export class Archiver {
  /** Why the last run in the background failed. */
  problem?: string;
  /** The stamps of the originals that need nothing more. */
  private readonly settled = new Map<string, string>();
  private readonly handed = new Map<string, { file: FoundFile; folder: string }>();
  private running: Promise<unknown> = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly index: IndexStore,
    readonly isOn: boolean,
  ) {}

  /** Notes the files that the next run is to copy. */
  take({ files, folders }: Listing): void {
    if (!this.isOn) return;
    for (const folder of folders) {
      for (const name of folder.files) {
        const file = files.get(name);
        if (file) this.handed.set(name, { file, folder: folder.path });
      }
    }
  }

  /** Resolves with how many copies it wrote, once the archive is up to date. Given damaged copies, it mends only those. */
  run(damaged?: ReadonlySet<string>): Promise<number> {
    const run = this.running.then(() => this.copyAll(damaged));
    this.running = run.catch(() => undefined);
    return run;
  }

  runSoon(): void {
    if (this.closed || !this.isOn) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.run().then(
        () => (this.problem = undefined),
        (error: unknown) => (this.problem = messageOf(error)),
      );
    }, GATHER_MS).unref();
  }

  /** Stops after the files in hand. */
  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private async copyAll(damaged?: ReadonlySet<string>): Promise<number> {
    if (!this.isOn || this.closed) return 0;
    const { archive } = this.index;
    // The oldest is the nearest to its deletion, and is taken first.
    const waiting = [...this.handed.values()]
      .map(({ file }) => file)
      .filter(
        (file) =>
          damaged?.has(archive.copyOf(file.path).folder) ?? (!file.copy && this.settled.get(file.path) !== file.stamp),
      )
      .sort((a, b) => b.modifiedMs - a.modifiedMs);
    let written = 0;
    const hasWork = () => waiting.length > 0 && !this.closed;
    const work = async (until: number) => {
      for (let file; performance.now() < until && hasWork() && (file = waiting.pop());) {
        if (await this.copy(file, this.handed.get(file.path)?.folder ?? "", damaged !== undefined)) written++;
      }
    };
    try {
      while (hasWork()) {
        await archive.exclusively(async () => {
          const until = performance.now() + TURN_MS;
          const results = await Promise.allSettled(Array.from({ length: AT_ONCE }, () => work(until)));
          for (const result of results) if (result.status === "rejected") throw result.reason;
          this.dropMoved();
        });
      }
    } catch (error) {
      throw new UserError(`The archive in ${archive.folder} cannot be written (${messageOf(error)}). Its copies stay.`);
    }
    return written;
  }

  private async copy(file: FoundFile, folder: string, isSuspect: boolean): Promise<boolean> {
    await new Promise(setImmediate);
    const copy = this.index.archive.copyOf(file.path);
    if (file.copy) {
      // What is left of the original cannot replace the copy, but may hold the damaged part.
      const manifest = copy.usableManifest();
      if (manifest) await mend(copy, manifest);
      return false;
    }
    const content = this.index.sources.contentOf(file.path, file.stamp);
    const format = readerNamed(content?.format)?.format;
    // A database holds an agent's credentials too.
    if (!content || !format || "parts" in format) return false;
    if (this.index.exclusions.isForgotten(content.sessionId)) return false;
    const wrote = await keepCopy(copy, { file, folder, format, content }, isSuspect);
    if (wrote !== undefined) this.settled.set(file.path, file.stamp);
    return wrote === true;
  }

  /** A file that has moved needs only the copy from its new place, unless the old one holds more. */
  private dropMoved(): void {
    const moved = [...this.handed.values()].flatMap(({ file }) =>
      (file.movedFrom ?? []).map((folder) => ({ copy: new Copy(folder), to: file.path })),
    );
    for (const { copy, to } of moved) {
      const successor = this.index.archive.copyOf(to);
      const [old, current] = [copy.usableManifest(), successor.usableManifest()];
      if (!old || current?.sessionId !== old.sessionId || current.events < old.events) continue;
      const cameAlong = (side: KeptFile) => current.sides.some(({ path }) => basename(path) === basename(side.path));
      if (successor.isComplete(current) && old.sides.every(cameAlong) && !copy.hasEarlier()) {
        this.settled.delete(old.path);
        copy.remove();
      }
    }
  }
}
