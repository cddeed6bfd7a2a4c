import fs from "node:fs";
import { basename, dirname } from "node:path";
import { parseJson } from "../json";
import { type BytesFilter, filtered, filteredValue, filteredWithin } from "./filtered";
import { inMebibytes, LIMITS } from "./limits";
import { type Bytes, slice } from "./positioned-bytes";
import { decompressed } from "./zstandard";

export { type Bytes, slice };

/** Bytes that are read in place of a file on the disk, such as its archived copy. */
export interface HeldBytes extends Bytes {
  /** Differs between any two contents. */
  stamp: string;
}

export const heldInMemory = (bytes: Buffer, stamp: string): HeldBytes => ({
  size: bytes.length,
  stamp,
  read: (buffer, at, position) => bytes.subarray(position).copy(buffer, at),
});

export const isCompressed = (path: string) => /\.zst$/i.test(path);
const stampOf = (stats: fs.Stats) => [stats.ino, stats.size, stats.mtimeMs].join(":");

/** The files that a reader is handed: those that are held for it, by their paths, and behind them the disk. */
export class Files {
  constructor(
    private readonly held: ReadonlyMap<string, HeldBytes> = new Map(),
    private readonly filter?: BytesFilter,
    private readonly hasDisk = true,
  ) {}

  /** Another origin's files. What its transcripts name is not on this disk, whatever lies at that path here. */
  static only(held: ReadonlyMap<string, HeldBytes>): Files {
    return new Files(held, undefined, false);
  }

  /** The same files as this filter leaves them, in place of any other. */
  through(filter: BytesFilter | undefined): Files {
    return filter ? new Files(this.held, filter, this.hasDisk) : this;
  }

  /** For what is read from a file by other means, as a database's value is. */
  filteredValue(value: unknown): unknown {
    return this.filter ? filteredValue(value, this.filter) : value;
  }

  /** False for a compressed file that is damaged: `withStoredBytes` then gives it as it is. */
  canBeFiltered(path: string): boolean {
    try {
      return !isCompressed(path) || this.withBytes(path, ({ size }) => size >= 0);
    } catch {
      return false;
    }
  }

  exists(path: string): boolean {
    return this.held.has(path) || (this.hasDisk && fs.existsSync(path));
  }

  /** Changes when the file does. Throws if there is none. */
  stamp(path: string): string {
    return (this.held.get(path)?.stamp ?? stampOf(fs.statSync(this.onDisk(path)))) + (this.filter?.id ?? "");
  }

  /** The names in a folder; none if it is not there. */
  namesIn(folder: string): string[] {
    const held = [...this.held.keys()].filter((file) => dirname(file) === folder).map((file) => basename(file));
    const onDisk = this.hasDisk && fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    return [...new Set([...held, ...onDisk])];
  }

  /** A file's bytes as they are stored, even if that is compressed. */
  withStoredBytes<T>(path: string, use: (bytes: Bytes) => T): T {
    const { filter } = this;
    return this.open(path, (bytes, stamp) => {
      if (!filter) return use(bytes);
      return use(isCompressed(path) ? filteredWithin(bytes, path, stamp, filter) : filtered(bytes, filter));
    });
  }

  private onDisk(path: string): string {
    if (this.hasDisk) return path;
    throw new Error(`${path} is not among the origin's files`);
  }

  private open<T>(path: string, use: (bytes: Bytes, stamp: string) => T): T {
    const held = this.held.get(path);
    if (held) return use(held, held.stamp);
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const file = fs.openSync(this.onDisk(path), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const stats = fs.fstatSync(file);
      if (!stats.isFile()) throw new Error("not a regular file");
      const { size } = stats;
      const read = (buffer: Buffer, at: number, position: number) =>
        fs.readSync(file, buffer, at, Math.max(0, Math.min(buffer.length - at, size - position)), position);
      return use({ size, read }, stampOf(stats));
    } finally {
      fs.closeSync(file);
    }
  }

  /** The bytes of a ".zst" file are those that it holds compressed. */
  withBytes<T>(path: string, use: (bytes: Bytes) => T): T {
    return this.open(path, (stored, stamp) => {
      const bytes = isCompressed(path) ? decompressed(stored, path, stamp) : stored;
      return use(this.filter ? filtered(bytes, this.filter) : bytes);
    });
  }

  /** A whole file as text. Throws if it cannot be read, or is past the limit. */
  text(path: string): string {
    return this.withBytes(path, (bytes) => {
      if (bytes.size > LIMITS.documentBytes) throw new Error(`larger than ${inMebibytes(LIMITS.documentBytes)}`);
      return new TextDecoder().decode(slice(bytes, 0, bytes.size));
    });
  }

  /** A side file only adds to a transcript, so one that is missing or unreadable is simply absent. */
  sideText(path: string): string | undefined {
    try {
      return this.text(path);
    } catch {
      return undefined;
    }
  }

  sideJson(path: string): unknown {
    return parseJson(this.sideText(path));
  }
}

export const disk = new Files();
