import { Decompress } from "fzstd";
import { messageOf } from "../../model/errors";
import { inMebibytes, LIMITS } from "./limits";
import type { Bytes } from "./positioned-bytes";

const PAGE_BYTES = 256 * 1024;
const MAGIC = 0xfd2fb528;

/** Bytes in pages of one size, so that growing copies nothing. */
class Pages implements Bytes {
  size = 0;
  private readonly pages: Buffer[] = [];

  append(block: Uint8Array): void {
    if (this.size + block.length > LIMITS.decompressedBytes) {
      throw new Error(`it holds more than ${inMebibytes(LIMITS.decompressedBytes)}`);
    }
    for (let rest = block; rest.length > 0;) {
      const used = this.size % PAGE_BYTES;
      if (used === 0) this.pages.push(Buffer.allocUnsafe(PAGE_BYTES));
      const piece = rest.subarray(0, PAGE_BYTES - used);
      this.pages.at(-1)?.set(piece, used);
      this.size += piece.length;
      rest = rest.subarray(piece.length);
    }
  }

  read(buffer: Buffer, at: number, position: number): number {
    const length = Math.max(0, Math.min(buffer.length - at, this.size - position));
    for (let done = 0; done < length;) {
      const start = (position + done) % PAGE_BYTES;
      const end = Math.min(PAGE_BYTES, start + length - done);
      this.pages[Math.floor((position + done) / PAGE_BYTES)]?.copy(buffer, at + done, start, end);
      done += end - start;
    }
    return length;
  }
}

/** The window that a frame's header asks for (RFC 8878, 3.1.1.1). That of a single segment is its whole content. */
function windowBytes(header: Buffer): number {
  if (header.readUInt32LE(0) !== MAGIC) return 0;
  const flags = header.readUInt8(4);
  const window = header.readUInt8(5);
  if (!(flags & 0x20)) return 2 ** (10 + (window >> 3)) * (1 + (window & 7) / 8);
  const sizeAt = 5 + ((1 << (flags & 3)) >> 1);
  return flags >> 6 < 2 ? 0 : header.readUInt32LE(sizeAt);
}

function decompress(file: Bytes): Pages {
  if (file.size === 0) throw new Error("it is empty");
  const pages = new Pages();
  const stream = new Decompress((block) => {
    pages.append(block);
  });
  for (let position = 0; position < file.size; position += PAGE_BYTES) {
    const chunk = Buffer.alloc(PAGE_BYTES);
    const length = file.read(chunk, 0, position);
    if (position === 0 && windowBytes(chunk) > LIMITS.compressionWindowBytes) {
      throw new Error(`its window is larger than ${inMebibytes(LIMITS.compressionWindowBytes)}`);
    }
    stream.push(chunk.subarray(0, length), position + PAGE_BYTES >= file.size);
  }
  return pages;
}

/** A file is often recognised, read and read back in quick succession. */
let latest: { key: string; pages: WeakRef<Pages> } | undefined;

function pagesOf(file: Bytes, key: string): Pages {
  try {
    const pages = (latest?.key === key ? latest.pages.deref() : undefined) ?? decompress(file);
    latest = { key, pages: new WeakRef(pages) };
    return pages;
  } catch (error) {
    // The library's errors have a `code`, which would have the file tried again although it has not changed.
    throw new Error(`cannot be decompressed: ${messageOf(error)}`, { cause: error });
  }
}

/** What a Zstandard file holds, decompressed when first asked for. That throws if it is cut short or past a limit. */
export function decompressed(file: Bytes, path: string, version: string): Bytes & { version: string } {
  let pages: Pages | undefined;
  const content = () => (pages ??= pagesOf(file, `${version} ${path}`));
  return {
    version,
    get size() {
      return content().size;
    },
    read: (buffer, at, position) => content().read(buffer, at, position),
  };
}

const BLOCK_BYTES = 128 * 1024;
/** No size and no checksum, and a window of one block. */
const FRAME_HEADER = [0x00, 0x38];

/** A Zstandard file that holds these bytes in raw blocks (RFC 8878, 3.1.1.2). Our library only decompresses. */
export function asUncompressedFrame(content: Buffer): Buffer {
  const header = Buffer.from([0, 0, 0, 0, ...FRAME_HEADER]);
  header.writeUInt32LE(MAGIC);
  const parts: Buffer[] = [header];
  for (let at = 0; at < content.length; at += BLOCK_BYTES) {
    const block = content.subarray(at, at + BLOCK_BYTES);
    const blockHeader = Buffer.alloc(3);
    blockHeader.writeUIntLE((block.length << 3) | Number(at + BLOCK_BYTES >= content.length), 0, 3);
    parts.push(blockHeader, block);
  }
  return Buffer.concat(parts);
}
