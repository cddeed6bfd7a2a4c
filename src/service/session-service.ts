import type { FileAccess } from "../model/accesses";
import type { Analytics } from "../model/analytics";
import type {
  Diagnosis,
  FileHistoryEntry,
  IndexCounts,
  IndexProgress,
  SearchResult,
  SessionAccesses,
  SessionFile,
} from "../model/answers";
import type { Session, SessionFilter } from "../model/session";

export interface ServiceOptions {
  store?: string;
  transcriptFolders?: string[];
  /** Folders of the workspace's own settings or of --transcripts: also read, and their sessions are in every scope. */
  scopedTranscriptFolders?: string[];
  /** The open folders: their sessions are read first, and files are located in them. */
  workspace?: string[];
  /** Answer at once from what is indexed so far; the caller runs `refresh`. */
  background?: boolean;
  /** False in an untrusted workspace, where no git process may run. */
  runGit?: boolean;
  onProgress?: (progress: IndexProgress) => void;
  /** The index has changed, so answers may have. */
  onChange?: () => void;
}

export interface ByFileOptions {
  written?: boolean;
  substring?: boolean;
  filter?: SessionFilter;
}

export declare class SessionService {
  static open(options?: ServiceOptions): Promise<SessionService>;
  refresh(): Promise<IndexCounts>;
  listSessions(filter?: SessionFilter): Promise<Session[]>;
  getSessionMetadata(id: string): Promise<Session | undefined>;
  /** Rejects with a UserError for an unknown or ambiguous id or prefix. */
  requireSession(id: string): Promise<Session>;
  extractFiles(id: string): Promise<FileAccess[]>;
  sessionFiles(id: string): Promise<SessionFile[]>;
  sessionsByFile(path: string, options?: ByFileOptions): Promise<SessionAccesses[]>;
  /** For a file or folder. Sessions that edited come first. */
  fileHistory(path: string): Promise<FileHistoryEntry[]>;
  /** For one session id, or for all that a filter keeps. */
  analytics(of?: string | SessionFilter): Promise<Analytics>;
  search(text: string, filter?: SessionFilter): Promise<SearchResult[]>;
  doctor(id?: string): Promise<Diagnosis>;
  close(): Promise<void>;
}
