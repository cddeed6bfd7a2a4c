import type { Prices } from "../model/analytics/prices";
import type { IndexProgress } from "../model/answers";
import type { Change } from "../model/change";
import type { Carrier } from "./origins/origin";

export interface ServiceOptions {
  /** Where the index is kept. By default `$BACKSTORY_HOME`, else the platform's data folder. */
  store?: string;
  /** Read beside the agents' own folders. Each file's format is told from its content. */
  transcriptFolders?: string[];
  /** For a folder as transcripts recorded it, the folder that it is on this machine. */
  pathMappings?: Record<string, string>;
  /** False makes no more copies of transcripts, as `BACKSTORY_ARCHIVE=off` does. */
  archive?: boolean;
  /** @internal In place of list prices. */
  prices?: Prices;
  /** @internal Folders of the workspace's own settings or of --transcripts: their sessions are in every scope. */
  scopedTranscriptFolders?: string[];
  /** @internal For tests, in place of the sync folder. */
  synced?: Carrier[];
  /** @internal The open folders: their sessions are read first, and files are located in them. */
  workspace?: string[];
  /** @internal The "User" folder of the editor that asks, which keeps its own chats there. */
  editorUserFolder?: string;
  /** @internal Answer at once from what is indexed so far; the caller runs `refresh`. */
  background?: boolean;
  /** @internal From the first `refresh` on, follow the folders and mark running sessions. */
  watch?: boolean;
  /** @internal For one command: the folders are looked at once, however many questions it asks. */
  refreshOnce?: boolean;
  /** @internal False in an untrusted workspace, where no git process may run. */
  runGit?: boolean;
  /** @internal As VS Code's `git.path`: the first of these that exists, else the git on PATH. */
  gitPath?: string | string[];
  /** @internal An answer lacks some evidence. The sentence has the reason and a next step. */
  onWarning?: (warning: string) => void;
  /** @internal */
  onProgress?: (progress: IndexProgress) => void;
  /** @internal The index has changed, so answers may have. */
  onChange?: (change: Change) => void;
}
