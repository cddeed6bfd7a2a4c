import fs from "node:fs";
import { basename, dirname } from "node:path";
import { parseJson } from "../json";
import { inMebibytes, LIMITS } from "./limits";
import { decompressed } from "./zstandard";

/** A file's bytes, at any position. */
export interface Bytes {
  readonly size: number;
  /** Of a compressed file, which never grows: changes when it does. Unlike `size` and `read`, it decompresses nothing. */
  version?: string;
  /** Fills `buffer` from `at` on, as far as the file goes, and returns how many bytes that was. */
  read(buffer: Buffer, at: number, position: number): number;
}

/** Archived files, by the paths of their originals. */
let standIns: ReadonlyMap<string, Bytes> | undefined;

/** While `read` runs, which must not wait, these take the place of the files at their paths. */
export function withStandIns<T>(files: ReadonlyMap<string, Bytes>, read: () => T): T {
  const before = standIns;
  standIns = files;
  try {
    return read();
  } finally {
    standIns = before;
  }
}

export const hasStandIn = (path: string): boolean => standIns?.has(path) === true;
export const exists = (path: string): boolean => hasStandIn(path) || fs.existsSync(path);

/** The names in a folder; none if it is not there. */
export function namesIn(folder: string): string[] {
  const kept = [...(standIns?.keys() ?? [])].filter((file) => dirname(file) === folder).map((file) => basename(file));
  return [...new Set([...kept, ...(fs.existsSync(folder) ? fs.readdirSync(folder) : [])])];
}

/** A file's bytes as they are on the disk. `stamp` changes when they do. */
export function withStoredBytes<T>(path: string, use: (bytes: Bytes, stamp: string) => T): T {
  const standIn = standIns?.get(path);
  if (standIn) return use(standIn, `copy:${String(standIn.size)}`);
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(file);
    if (!stats.isFile()) throw new Error("not a regular file");
    const { size } = stats;
    const read = (buffer: Buffer, at: number, position: number) =>
      fs.readSync(file, buffer, at, Math.max(0, Math.min(buffer.length - at, size - position)), position);
    return use({ size, read }, [stats.ino, size, stats.mtimeMs].join(":"));
  } finally {
    fs.closeSync(file);
  }
}

/** The bytes of a ".zst" file are those that it holds compressed. */
export function withBytes<T>(path: string, use: (bytes: Bytes) => T): T {
  return withStoredBytes(path, (bytes, stamp) => use(/\.zst$/i.test(path) ? decompressed(bytes, path, stamp) : bytes));
}

export function slice(bytes: Bytes, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, bytes.size - position)));
  return buffer.subarray(0, bytes.read(buffer, 0, position));
}

/** A whole file as text. Throws if it cannot be read, or is past the limit. */
export function readText(path: string): string {
  return withBytes(path, (bytes) => {
    if (bytes.size > LIMITS.documentBytes) throw new Error(`larger than ${inMebibytes(LIMITS.documentBytes)}`);
    return new TextDecoder().decode(slice(bytes, 0, bytes.size));
  });
}

/** A side file only adds to a transcript, so one that is missing or unreadable is simply absent. */
export function readSideText(path: string): string | undefined {
  try {
    return readText(path);
  } catch {
    return undefined;
  }
}

export const readSideJson = (path: string): unknown => parseJson(readSideText(path));
