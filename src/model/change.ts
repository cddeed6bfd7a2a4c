/**
 * What is new in the index, so that only the views it concerns ask again: the ids of the sessions, and the paths, as
 * recorded, that their new or removed events touched. "everything" is for a change that cannot be narrowed down.
 */
export type Change = { sessions: string[]; paths: string[] } | "everything";

/** One change that stands for both. `earlier` is undefined when nothing has been gathered yet. */
export function mergeChanges(earlier: Change | undefined, later: Change): Change {
  if (earlier === undefined) return later;
  if (earlier === "everything" || later === "everything") return "everything";
  return {
    sessions: [...new Set([...earlier.sessions, ...later.sessions])],
    paths: [...new Set([...earlier.paths, ...later.paths])],
  };
}

/** What a view shows. A change concerns the view if it concerns any part of this. */
export interface Subject {
  /** The ids of the sessions shown. */
  sessions?: string[];
  /** Absolute files or folders of one checkout, of which the view shows who touched them. */
  files?: string[];
  /** Folders, all of whose repositories' sessions count. */
  workspace?: string[];
}
