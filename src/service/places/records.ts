import type { RecordedPath } from "../../model/indexed";

/** Where a session ran, as its transcript recorded it. */
export interface SessionOrigin {
  id: string;
  startTime?: string;
  cwd?: string;
  gitRoot?: string;
  remote?: string;
  repository?: string;
  commit?: string;
}

/** What `Places` needs to know of the index. */
export interface Records {
  /** In memory, so cheap. */
  origins(): readonly SessionOrigin[];
  /** Whatever the letter case. */
  pathsNamed(baseName: string): RecordedPath[];
  /** The path itself and all below it. */
  pathsUnder(folder: string): RecordedPath[];
  /** Ids of the sessions with a successful write of this path or one below it. */
  writersUnder(folder: string): string[];
  /**
   * Text of the file as transcripts recorded it: all of it, what a read showed, or an edit's new side.
   * It is read back from the transcripts, which is slow.
   */
  recordedTexts(path: RecordedPath, most: number): string[];
  /** A cache in the index, shared by all processes. */
  cached(key: string): string | undefined;
  cache(key: string, value: string): void;
}
