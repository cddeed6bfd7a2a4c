// A file's bytes as a filter leaves them. This is how redacted secrets stay out of all that is read.
import { asUncompressedFrame, decompressed } from "./zstandard";

interface Readable {
  readonly size: number;
  version?: string;
  read(buffer: Buffer, at: number, position: number): number;
}

/** Changes bytes without moving any. */
export interface BytesFilter {
  /** Differs between any two filters. */
  readonly id: string;
  /** How far around a byte it must see. */
  readonly reach: number;
  /** Works in place, and returns whether it changed anything. */
  apply(bytes: Buffer): boolean;
}

export function filtered(bytes: Readable, filter: BytesFilter): Readable {
  return {
    version: bytes.version,
    get size() {
      return bytes.size;
    },
    read(buffer, at, position) {
      const start = Math.max(0, position - filter.reach);
      const end = Math.min(bytes.size, position + buffer.length - at + filter.reach);
      if (position >= end) return 0;
      const room = Buffer.allocUnsafe(end - start);
      const around = room.subarray(0, bytes.read(room, 0, start));
      filter.apply(around);
      return position - start < around.length ? around.copy(buffer, at, position - start) : 0;
    },
  };
}

/** A file is copied piece by piece, and opened anew for each. */
let latest: { key: string; frame: WeakRef<Buffer> | undefined } | undefined;

function contentOf(stored: Readable, path: string, stamp: string): Buffer | undefined {
  try {
    const content = decompressed(stored, path, stamp);
    const whole = Buffer.allocUnsafe(content.size);
    content.read(whole, 0, 0);
    return whole;
  } catch {
    // Its reader says why.
    return undefined;
  }
}

function frameOf(stored: Readable, path: string, stamp: string, filter: BytesFilter): Buffer | undefined {
  const key = [filter.id, stamp, path].join();
  const known = latest?.key === key ? latest.frame?.deref() : undefined;
  if (known ?? (latest?.key === key && !latest.frame)) return known;
  const whole = contentOf(stored, path, stamp);
  const frame = whole && filter.apply(whole) ? asUncompressedFrame(whole) : undefined;
  latest = { key, frame: frame && new WeakRef(frame) };
  return frame;
}

/** A Zstandard file with what the filter leaves of this one's content. One that cannot be decompressed stays as it is. */
export function filteredWithin(stored: Readable, path: string, stamp: string, filter: BytesFilter): Readable {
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
