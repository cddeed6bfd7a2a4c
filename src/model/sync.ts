/** Said wherever the sync folder is turned on. */
export const SYNC_NOTICE =
  "The sync folder gets the transcripts of all projects that are not excluded. They are not masked or encrypted: whoever can read the folder can read any secret in them.";
