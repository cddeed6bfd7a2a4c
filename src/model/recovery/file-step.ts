import type { FileChange } from "../changes";

/** What one call did with one file: it read all of it, or wrote it, or may have. */
export interface FileStep {
  /** As recorded. Each path is followed by itself, since it is another checkout's file or an earlier name. */
  path: string;
  read?: string;
  /** With nothing but a kind where the write, or its outcome, is not recorded. */
  change?: FileChange;
  /** The hunks are an agent's summary of what a command did, and may be cut or show tabs as spaces. */
  isSummary?: boolean;
  /** The agent records a CRLF file's text with bare newlines. */
  dropsCarriageReturns?: boolean;
}
