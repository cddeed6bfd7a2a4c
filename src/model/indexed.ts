// What the readers hand to the index.
import { countLines, type FileChange, type Hunk, hunksOf, type LineCounts } from "./changes";
import type { Outcome, SessionEvent, ToolCall, Usage, Worktree } from "./events";
import { type Facts, factsOf, type Failure } from "./facts";
import type { GitAction } from "./git-actions";
import { indexedWords } from "./search/searchable";

/** The index has one for each `pathKey`. */
export interface RecordedPath {
  id: number;
  path: string;
}

/** Text, or its UTF-8. */
export type StoredText = string | Uint8Array;

export interface IndexedAccess extends LineCounts {
  path: string;
  write: boolean;
  outcome: Outcome;
  inferred: boolean;
  /** Of a write that may have happened: a `StoredChange` as JSON. */
  change?: StoredText;
  /** Of a move that may have happened: the old path. */
  movedFrom?: string;
}

export interface StoredChange extends Pick<FileChange, "kind" | "from" | "substitutions"> {
  hunks: Hunk[];
  /** The hunks come from replaced text, which may begin and end inside a line. */
  isPartial?: true;
}

export function storedChange(change: FileChange): StoredChange {
  const { kind, from, substitutions, replacements } = change;
  const hunks = hunksOf(change);
  const isPartial = replacements && !change.hunks?.length && hunks[0]?.newStart === undefined ? true : undefined;
  return { kind, from, substitutions, hunks, isPartial };
}

export interface IndexedEvent {
  key: number;
  facts: Facts;
  /** Where the reader finds it again. */
  spans: string;
  words: StoredText;
  accesses: IndexedAccess[];
  worktrees?: Worktree[];
  gitActions?: GitAction[];
  branch?: string;
}

/** An event's id as 53 bits, since the index holds one for every event. Two mixed 32-bit hashes. */
export function keyOf(id: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < id.length; i++) {
    const code = id.charCodeAt(i);
    low = Math.imul(low ^ code, 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ code, 0xc2b2ae35);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** How the surfaces name an event. It survives a rebuild of the index. */
export const eventIdOf = (key: number): string => key.toString(36);

export const keyOfEventId = (eventId: string): number => parseInt(eventId, 36);

function indexedAccesses(call: ToolCall): IndexedAccess[] {
  return call.files.map(({ path, operation, outcome = call.outcome, inferred = false, change }) => {
    const access = { path, write: operation === "write", outcome, inferred, added: 0, removed: 0 };
    if (!change || outcome === "failed" || outcome === "rejected") return access;
    const stored = storedChange(change);
    const movedFrom = change.kind === "move" ? change.from : undefined;
    return { ...access, ...(outcome === "ok" && countLines(stored.hunks)), change: JSON.stringify(stored), movedFrom };
  });
}

export function indexedEvent(
  event: SessionEvent | Usage,
  spans: readonly number[],
  failure?: Failure,
  branch?: string,
): IndexedEvent {
  const isUsage = event.kind === "usage";
  return {
    key: keyOf(event.id),
    facts: failure ? { ...factsOf(event), failure: JSON.stringify(failure) } : factsOf(event),
    spans: isUsage ? "" : spans.join(),
    words: isUsage ? "" : indexedWords(event),
    accesses: event.kind === "tool" ? indexedAccesses(event) : [],
    worktrees: event.kind === "tool" ? event.worktrees : undefined,
    gitActions: event.kind === "tool" ? event.gitActions : undefined,
    branch,
  };
}
