// What becomes of a copy when its original has been rewritten. Pure: compare.ts reads the files.
import { entryOf } from "../../model/collections";

/** A line of a log, or a prompt, reply or tool call of a document. */
export interface RecordKey {
  /** Equal for records that say the same. */
  content: string;
  /** Stays the same when the record is edited. Absent if it has neither an id nor a time. */
  identity?: string;
}

export interface Contents {
  /** Absent if the file does not say, as when a log has lost its header. */
  sessionId?: string;
  records: readonly RecordKey[];
}

export type Decision =
  /** The original has nothing new. The copy stays, and is read in its place. */
  | "keep"
  /** Each has records that the other lacks. The copy gains the new ones, and is read in the original's place. */
  | "join"
  /** The original has all that the copy has, and becomes the copy. */
  | "replace"
  /** The same, but some bytes would be lost, so the old copy stays on the disk, unread. */
  | "supersede"
  /** The original becomes the copy. The old one stays as an earlier generation, and is read beside it. */
  | "setAside";

/** Pairs equal records off, one for one, since a log may repeat a record. */
export function difference<Key extends RecordKey>(before: readonly RecordKey[], now: readonly Key[]) {
  const unmatched = new Map<string, RecordKey[]>();
  for (const record of before) entryOf(unmatched, record.content, () => []).push(record);
  const added = now.filter((record) => unmatched.get(record.content)?.pop() === undefined);
  return { added, missing: [...unmatched.values()].flat() };
}

/** Whether each missing record is still there in an edited form. */
function areAllEdited(missing: readonly RecordKey[], added: readonly RecordKey[]): boolean {
  const byIdentity = (records: readonly RecordKey[]) => records.map(({ identity = "" }) => ({ content: identity }));
  if (missing.some(({ identity }) => identity === undefined)) return false;
  return difference(byIdentity(missing), byIdentity(added)).missing.length === 0;
}

/** Only a log can be joined: its lines stand alone. */
export function decide(before: Contents & { isLog: boolean }, now: Contents): Decision {
  if (now.records.length === 0 && before.records.length > 0) return "keep";
  if (now.sessionId !== undefined && now.sessionId !== before.sessionId) return "setAside";
  const { added, missing } = difference(before.records, now.records);
  // A document is rewritten at every turn, so its states are kept only if they hold something of their own.
  if (!before.isLog) return missing.length === 0 ? "replace" : "setAside";
  if (areAllEdited(missing, added)) return "supersede";
  return added.length === 0 ? "keep" : "join";
}
