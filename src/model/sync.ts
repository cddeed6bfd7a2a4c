/** Said wherever the sync folder is turned on. */
export const SYNC_NOTICE =
  "The sync folder gets the transcripts of all projects that are not excluded. They are not masked or encrypted: whoever can read the folder can read any secret in them.";

export interface SyncReport {
  folder: string;
  /** `BACKSTORY_SYNC_FOLDER` names it, and goes before the store's setting. */
  isFromEnvironment: boolean;
  /** The names of the others. */
  machines: string[];
  /** What could not be read, written or deleted, and what is not synced. */
  problems: string[];
}
