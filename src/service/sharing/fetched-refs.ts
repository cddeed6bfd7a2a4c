// Which of a remote's refs hold sessions, and where a clone keeps each.
import type { Refs } from "../../repository/git-transfer";
import { BACKSTORY_REFS, copyOfRef, parseRef } from "./names";

export const ENTIRE_REFS = "refs/entire/checkpoints";
export const ENTIRE_BRANCH = "entire/checkpoints/v1";
const NOTES = "refs/notes/ai";
const FETCHED_NOTES = "refs/notes/ai-remote";
/** This leaves out Entire's withdrawn v2, whose refs have no checkpoint's id. */
const CHECKPOINT = /^refs\/entire\/checkpoints\/\w\w\/(?:[\da-f]{12}|[\dA-HJKMNP-TV-Z]{26})$/;

export const REMOTE_PATTERNS = [`${BACKSTORY_REFS}/*`, `${ENTIRE_REFS}/*`, `refs/heads/${ENTIRE_BRANCH}`, NOTES];

export const localPatterns = (remote: string): string[] => [
  BACKSTORY_REFS,
  ENTIRE_REFS,
  `refs/remotes/${remote}/${ENTIRE_BRANCH}`,
  FETCHED_NOTES,
];

export interface WantedRef {
  /** In the clone. */
  ref: string;
  id: string;
  kind: "backstory" | "checkpoint" | "entireBranch" | "notes";
}

function keptAs(remote: string, ref: string): Omit<WantedRef, "id"> | undefined {
  const writer = parseRef(ref);
  if (writer && writer.remote === undefined) return { kind: "backstory", ref: copyOfRef(remote, ref) };
  if (CHECKPOINT.test(ref)) return { kind: "checkpoint", ref };
  if (ref === `refs/heads/${ENTIRE_BRANCH}`)
    return { kind: "entireBranch", ref: `refs/remotes/${remote}/${ENTIRE_BRANCH}` };
  return ref === NOTES ? { kind: "notes", ref: `${FETCHED_NOTES}/${remote}` } : undefined;
}

export function wantedRefs(remote: string, offered: Refs): WantedRef[] {
  return [...offered].flatMap(([name, id]) => {
    const kept = keptAs(remote, name);
    return kept ? { ...kept, id } : [];
  });
}

/** A remote that is itself a clone also offers its copies of other remotes' refs, which are not odd. */
export const oddRefs = (offered: Refs): string[] =>
  [...offered.keys()].filter((ref) => ref.startsWith(`${BACKSTORY_REFS}/`) && !parseRef(ref));
