// A file's bytes as a filter leaves them. This is how redacted secrets stay out of all that is read.
import { type Bytes, slice } from "./positioned-bytes";
import { asUncompressedFrame, decompressed } from "./zstandard";

/** Changes bytes without moving any. */
export interface BytesFilter {
  /** Differs between any two filters. */
  readonly id: string;
  /** How far around a byte it must see. */
  readonly reach: number;
  /** Works in place, and returns whether it changed anything. */
  apply(bytes: Buffer): boolean;
}

export function filtered(bytes: Bytes, filter: BytesFilter): Bytes {
  return {
    version: bytes.version,
    get size() {
      return bytes.size;
    },
    read(buffer, at, position) {
      const start = Math.max(0, position - filter.reach);
      const end = Math.min(bytes.size, position + buffer.length - at + filter.reach);
      if (position >= end) return 0;
      const around = slice(bytes, start, end - start);
      filter.apply(around);
      return position - start < around.length ? around.copy(buffer, at, position - start) : 0;
    },
  };
}

/** A file is copied piece by piece, and opened anew for each. `frame` is undefined if it holds no secret. */
let latest: { key: string; frame: WeakRef<Buffer> | undefined } | undefined;

function contentOf(stored: Bytes, path: string, stamp: string): Buffer | undefined {
  try {
    const content = decompressed(stored, path, stamp);
    return slice(content, 0, content.size);
  } catch {
    // Its reader says why.
    return undefined;
  }
}

function frameOf(stored: Bytes, path: string, stamp: string, filter: BytesFilter): Buffer | undefined {
  const key = [filter.id, stamp, path].join();
  if (latest?.key === key) {
    if (!latest.frame) return undefined;
    const known = latest.frame.deref();
    if (known) return known;
  }
  const whole = contentOf(stored, path, stamp);
  const frame = whole && filter.apply(whole) ? asUncompressedFrame(whole) : undefined;
  latest = { key, frame: frame && new WeakRef(frame) };
  return frame;
}

/** A Zstandard file with what the filter leaves of this one's content. One that cannot be decompressed stays as it is. */
export function filteredWithin(stored: Bytes, path: string, stamp: string, filter: BytesFilter): Bytes {
  const frame = frameOf(stored, path, stamp, filter);
  if (!frame) return stored;
  return {
    size: frame.length,
    read: (buffer, at, position) => (position < frame.length ? frame.copy(buffer, at, position) : 0),
  };
}

export function filteredValue(value: unknown, filter: BytesFilter): unknown {
  if (typeof value !== "string" && !(value instanceof Uint8Array)) return value;
  const bytes = Buffer.from(value);
  if (!filter.apply(bytes)) return value;
  return typeof value === "string" ? bytes.toString() : bytes;
}
