const MIB = 1024 * 1024;

/** Set well above what agents write. Input past one is refused by name, and the rest is still read. */
export const LIMITS = {
  lineBytes: 128 * MIB,
  documentBytes: 256 * MIB,
  decompressedBytes: 512 * MIB,
  /** How far back a compressed file may refer. Decompressing takes time in proportion to it. */
  compressionWindowBytes: 32 * MIB,
  inputNesting: 200,
  /** Of one line or document. Each list or object takes dozens of times more memory than its two characters. */
  jsonNesting: 10_000,
  jsonValues: 4_000_000,
  /** Further problems of a file are counted, not listed. */
  warningsPerSource: 100,
};

export const inMebibytes = (bytes: number): string => `${String(Math.round(bytes / MIB))} MiB`;
