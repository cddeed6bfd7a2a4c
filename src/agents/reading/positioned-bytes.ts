/** A file's bytes, at any position. */
export interface Bytes {
  readonly size: number;
  /** Of a compressed file, which never grows: changes when it does. Unlike `size` and `read`, it decompresses nothing. */
  version?: string;
  /** Fills `buffer` from `at` on, as far as the file goes, and returns how many bytes that was. */
  read(buffer: Buffer, at: number, position: number): number;
}

export function slice(bytes: Bytes, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, bytes.size - position)));
  return buffer.subarray(0, bytes.read(buffer, 0, position));
}
