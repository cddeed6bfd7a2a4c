// What a checkpoint's metadata.json says of one session. It is kept in the index's cache, so none of its prose is taken.
import { count, filled, isObject, isoTime, list, parseJson } from "../../../agents/json";
import { branchName, label } from "../../../agents/shared/values";

export interface Metadata {
  sessionId: string;
  /** Entire's name for it, which can be wrong. */
  agent?: string;
  model?: string;
  branch?: string;
  createdMs?: number;
  /** From the repository's root, with forward slashes. */
  filesTouched: string[];
  /** Earlier versions put only the commit's own part of the session into the compact transcript. */
  isCompactWhole: boolean;
}

/** An id becomes part of a path, and is shown in commands. */
export const isSessionId = (id: string): boolean => /^\w[\w.-]{0,199}$/.test(id);

const EARLY_DATE = /^\d{4}-\d\d-\d\d-(?=[\da-f]{8}-)/i;
const MOST_FILES = 500;
const LONGEST_PATH = 1024;

export function parseMetadata(bytes: Buffer): Metadata | { why: string } {
  const fields = parseJson(bytes.toString());
  if (!isObject(fields)) return { why: "its metadata.json is not a JSON record that can be read" };
  const sessionId = filled(fields.session_id)?.replace(EARLY_DATE, "") ?? "";
  if (!isSessionId(sessionId)) return { why: "its metadata.json has no valid session id" };
  const created = isoTime(fields.created_at);
  const start = count(fields.checkpoint_transcript_start ?? fields.transcript_lines_at_start) ?? 0;
  return {
    sessionId,
    agent: label(fields.agent),
    model: label(fields.model),
    branch: branchName(fields.branch),
    createdMs: created === undefined ? undefined : Date.parse(created),
    filesTouched: list(fields.files_touched)
      .slice(0, MOST_FILES)
      .flatMap((file) => (typeof file === "string" && file.length <= LONGEST_PATH ? file.replaceAll("\\", "/") : [])),
    isCompactWhole: start === 0 || fields.compact_transcript_start !== undefined,
  };
}
