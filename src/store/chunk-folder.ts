// Files as compressed chunks that are called by their hashes, and can be read alone.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { type Chunk, type KeptFile, sizeOf } from "./manifest";
import { makeFolder, moveOver, removeFile } from "./replace-file";
import { sha256 } from "./sha256";

export const CHUNK_BYTES = 1024 * 1024;

/** What a file holds, unpacked if it ends in ".gz". Throws if that is too much, and for a link or a pipe. */
export function readAtMost(file: string, mostBytes: number, isPacked = file.endsWith(".gz")): Buffer {
  const stats = fs.lstatSync(file);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  // Packing adds a little to bytes that cannot be compressed.
  if (stats.size > mostBytes * (isPacked ? 2 : 1)) throw new Error("it is too large");
  const bytes = fs.readFileSync(file);
  return isPacked ? zlib.gunzipSync(bytes, { maxOutputLength: mostBytes }) : bytes;
}

/** `skip` gives a line of the same length in place of a damaged chunk, so that only its own records are lost. */
export type OnDamage = "throw" | "skip";

function damagedLine({ length }: Chunk): Buffer {
  return Buffer.alloc(length, "damaged in the archive ").fill("\n", length - 1);
}

/** Records are read back one by one, and neighbours share a chunk. */
let lastRead: { file: string; data: Buffer } | undefined;

export class ChunkFolder {
  constructor(readonly folder: string) {}

  /** Checked against its hash. */
  read(chunk: Chunk, onDamage: OnDamage = "throw"): Buffer {
    const file = this.fileOf(chunk);
    if (lastRead?.file === file) return lastRead.data;
    const data = this.unpacked(chunk);
    if (!data && onDamage === "skip") return damagedLine(chunk);
    if (!data) throw new Error(`its archived copy is damaged (${file})`);
    lastRead = { file, data };
    return data;
  }

  isSound(chunk: Chunk): boolean {
    return this.unpacked(chunk) !== undefined;
  }

  /** The bytes of a kept file, at any position. */
  bytes({ chunks }: Pick<KeptFile, "chunks">, onDamage: OnDamage = "throw") {
    const read = (buffer: Buffer, at: number, position: number) => {
      let start = 0;
      let done = 0;
      for (const chunk of chunks) {
        if (at + done >= buffer.length) break;
        const from = position + done - start;
        if (from < chunk.length) done += this.read(chunk, onDamage).copy(buffer, at + done, from);
        start += chunk.length;
      }
      return done;
    };
    return { size: sizeOf(chunks), read, stamp: sha256(chunks.map((chunk) => chunk.sha256).join()) };
  }

  /** The chunk gets its name only once it is on the disk and has been read back. */
  async write(data: Buffer): Promise<Chunk> {
    const chunk = { length: data.length, sha256: sha256(data) };
    if (this.isSound(chunk)) return chunk;
    const draft = `${this.fileOf(chunk)}.${randomUUID()}.tmp`;
    const options = { level: 3, chunkSize: CHUNK_BYTES / 2 };
    this.create();
    try {
      await fs.promises.writeFile(draft, await promisify(zlib.gzip)(data, options), { mode: 0o600, flush: true });
      const written = await promisify(zlib.gunzip)(fs.readFileSync(draft), options);
      if (!written.equals(data)) throw new Error("the copy differs from what was written");
      moveOver(draft, this.fileOf(chunk));
    } finally {
      removeFile(draft);
    }
    return chunk;
  }

  fileOf(chunk: Chunk): string {
    return path.join(this.folder, `${chunk.sha256}.gz`);
  }

  protected create(): void {
    makeFolder(this.folder);
  }

  /** For when chunks are deleted. */
  protected dropLastRead(): void {
    lastRead = undefined;
  }

  private unpacked(chunk: Chunk): Buffer | undefined {
    try {
      const data = readAtMost(this.fileOf(chunk), CHUNK_BYTES);
      return data.length === chunk.length && sha256(data) === chunk.sha256 ? data : undefined;
    } catch {
      return undefined;
    }
  }
}
