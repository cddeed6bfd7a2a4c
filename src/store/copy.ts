// One transcript's copy: a folder with a manifest, and chunks that can be read alone. See docs/archive.md.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { makeFolder, replaceFile, replaceJsonFile, syncFolder } from "./replace-file";
import { sha256 } from "./sha256";

export const CHUNK_BYTES = 1024 * 1024;
const VERSION = 1;
const MANIFEST = "manifest.json";
const EARLIER = /^earlier-.*\.json$/;
const isManifest = (name: string) => name === MANIFEST || EARLIER.test(name);

export interface Chunk {
  length: number;
  sha256: string;
}

export interface KeptFile {
  path: string;
  chunks: Chunk[];
  /** Only this session's part of a file that many share. */
  isExcerpt?: true;
  /** Whose words it holds, where that may be another session than the transcript's. */
  sessionId?: string;
}

export interface Manifest extends KeptFile {
  sessionId: string;
  format: string;
  /** The transcript folder in which it was found. */
  folder: string;
  /** Of the original and its side files. */
  stamp: string;
  modifiedMs: number;
  /** How full it is: what a reader made of it. */
  events: number;
  skippedLines: number;
  sides: KeptFile[];
  /** It also holds records that the original has lost, so it is not the original byte for byte. */
  isJoined?: true;
}

export const sizeOf = (chunks: readonly Chunk[]): number => chunks.reduce((sum, { length }) => sum + length, 0);

const isKeptFile = (file: Partial<KeptFile> | null) =>
  typeof file?.path === "string" &&
  Array.isArray(file.chunks) &&
  file.chunks.every((chunk: Chunk | null) => chunk && /^[0-9a-f]{64}$/.test(chunk.sha256) && chunk.length > 0);

export class NewerCopyError extends Error {}

/** Records are read back one by one, and neighbours share a chunk. */
let lastRead: { file: string; data: Buffer } | undefined;

export class Copy {
  constructor(readonly folder: string) {}

  /** Undefined if there is none. Throws if it is damaged, or a newer release's. */
  manifest(name = MANIFEST): Manifest | undefined {
    const file = path.join(this.folder, name);
    if (!fs.existsSync(file)) return undefined;
    const text = fs.readFileSync(file, "utf8");
    let fields: Partial<Manifest> & { version?: number };
    try {
      fields = { ...(JSON.parse(text) as object) };
    } catch {
      fields = {};
    }
    const { version = 0, ...manifest } = fields;
    if (version > VERSION) throw new NewerCopyError("a newer Backstory wrote it");
    const { sessionId, format, folder, stamp, sides, modifiedMs } = manifest;
    const isWhole =
      [sessionId, format, folder, stamp].every((value) => typeof value === "string") &&
      Number.isFinite(modifiedMs) &&
      Array.isArray(sides) &&
      [manifest, ...sides].every(isKeptFile);
    if (version !== VERSION || !isWhole) throw new Error("its manifest is damaged");
    return manifest as Manifest;
  }

  exists(): boolean {
    return fs.existsSync(path.join(this.folder, MANIFEST));
  }

  usableManifest(name?: string): Manifest | undefined {
    try {
      return this.manifest(name);
    } catch {
      // `doctor` names it.
      return undefined;
    }
  }

  /** Throws unless it is what was stored. */
  read(chunk: Chunk): Buffer {
    const file = this.fileOf(chunk);
    if (lastRead?.file === file) return lastRead.data;
    const data = this.unpacked(chunk);
    if (!data) throw new Error(`its archived copy is damaged (${file})`);
    lastRead = { file, data };
    return data;
  }

  isSound(chunk: Chunk): boolean {
    return this.unpacked(chunk) !== undefined;
  }

  /** Reads every chunk, and gives those that are missing or damaged, with their places in their files. */
  async damage(manifest: Manifest): Promise<{ file: KeptFile; chunk: Chunk; start: number }[]> {
    const found = [];
    for (const file of [manifest, ...manifest.sides]) {
      let start = 0;
      for (const chunk of file.chunks) {
        await setImmediate();
        if (!this.isSound(chunk)) found.push({ file, chunk, start });
        start += chunk.length;
      }
    }
    return found;
  }

  /** Whether every chunk has a file. It reads none. */
  isComplete(manifest: Manifest): boolean {
    const chunks = [manifest, ...manifest.sides].flatMap((file) => file.chunks);
    return chunks.every((chunk) => fs.statSync(this.fileOf(chunk), { throwIfNoEntry: false })?.size);
  }

  /** When it was last written or checked. */
  checkedMs(): number {
    return fs.statSync(path.join(this.folder, MANIFEST)).mtimeMs;
  }

  markChecked(): void {
    fs.utimesSync(path.join(this.folder, MANIFEST), new Date(), new Date());
  }

  hasEarlier(): boolean {
    return fs.readdirSync(this.folder).some((name) => EARLIER.test(name));
  }

  /** The bytes of a kept file, at any position. */
  bytes({ chunks }: KeptFile) {
    const read = (buffer: Buffer, at: number, position: number) => {
      let [start, done] = [0, 0];
      for (const chunk of chunks) {
        if (at + done >= buffer.length) break;
        const from = position + done - start;
        if (from < chunk.length) done += this.read(chunk).copy(buffer, at + done, from);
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
    makeFolder(this.folder);
    try {
      await fs.promises.writeFile(draft, await promisify(zlib.gzip)(data, options), { mode: 0o600, flush: true });
      const written = await promisify(zlib.gunzip)(fs.readFileSync(draft), options);
      if (!written.equals(data)) throw new Error("the copy differs from what was written");
      fs.renameSync(draft, this.fileOf(chunk));
    } finally {
      fs.rmSync(draft, { force: true });
    }
    return chunk;
  }

  /** Makes the written chunks the copy, in one step. `keepsEarlier` sets the last state aside instead of dropping it. */
  commit(manifest: Manifest, keepsEarlier: boolean): void {
    const file = path.join(this.folder, MANIFEST);
    makeFolder(this.folder);
    // The chunks' names reach the disk before the manifest that needs them.
    syncFolder(this.folder);
    if (keepsEarlier) {
      const last = fs.readFileSync(file);
      replaceFile(path.join(this.folder, `earlier-${sha256(last).slice(0, 16)}.json`), last);
    }
    replaceJsonFile(file, { version: VERSION, ...manifest });
    this.sweep();
  }

  /** Deletes the chunks that no manifest names. */
  private sweep(): void {
    const names = fs.readdirSync(this.folder);
    const manifests = names.filter(isManifest).map((name) => path.join(this.folder, name));
    // As text, so that a damaged manifest still protects the chunks that it names.
    const named = manifests.flatMap((one) => fs.readFileSync(one, "utf8").match(/[0-9a-f]{64}/g) ?? []);
    const used = new Set(named.map((hash) => `${hash}.gz`));
    for (const name of names) {
      if (/\.(?:gz|tmp)$/.test(name) && !used.has(name)) fs.rmSync(path.join(this.folder, name), { force: true });
    }
  }

  /** Removes side files, also from the states that were set aside. */
  dropSides(isDropped: (side: KeptFile) => boolean): void {
    let hasChanged = false;
    for (const name of fs.readdirSync(this.folder).filter(isManifest)) {
      const manifest = this.usableManifest(name);
      if (!manifest?.sides.some(isDropped)) continue;
      const sides = manifest.sides.filter((side) => !isDropped(side));
      replaceJsonFile(path.join(this.folder, name), { version: VERSION, ...manifest, sides });
      hasChanged = true;
    }
    if (hasChanged) this.sweep();
  }

  remove(): void {
    lastRead = undefined;
    // The manifest goes last: what a crash leaves can still be told by its session.
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    for (const name of names) if (name !== MANIFEST) fs.rmSync(path.join(this.folder, name), { force: true });
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private fileOf(chunk: Chunk): string {
    return path.join(this.folder, `${chunk.sha256}.gz`);
  }

  private unpacked(chunk: Chunk): Buffer | undefined {
    try {
      const data = zlib.gunzipSync(fs.readFileSync(this.fileOf(chunk)), { maxOutputLength: CHUNK_BYTES });
      return data.length === chunk.length && sha256(data) === chunk.sha256 ? data : undefined;
    } catch {
      return undefined;
    }
  }
}
