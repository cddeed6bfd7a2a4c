import type { FileBlame } from "./blame";
import type { LineCounts } from "./changes";
import type { Check } from "./checks";
import { groupBy } from "./collections";
import type { CommitRelation } from "./commit-matches";
import type { Session, SessionCommit } from "./session";

/** Two versions of a checkout. */
export interface Compared {
  root: string;
  /** A commit's id. Absent before the first commit. */
  base?: string;
  /** A commit's id. Absent for the working tree. */
  head?: string;
}

/** One session's part in a file's change. Without `sessionId`, the part that no session made. */
export interface Share extends LineCounts {
  sessionId?: string;
  /** No session made this part, and it changes only white space, line breaks, quotes, semicolons or trailing commas. */
  formattingOnly?: true;
  /** Where it begins, on the new side. */
  line?: number;
  /** What its edits were asked for. */
  prompts: string[];
  /** The calls that made those edits. */
  eventIds: string[];
}

/** Its `ranges` cover added lines only, and its `sessions` are those of the ranges and the shares. */
export interface BlamedChange extends FileBlame {
  /** From the checkout's root. */
  label: string;
  fromLabel?: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** Never empty. */
  shares: Share[];
}

export interface ChangeSet extends Compared {
  files: BlamedChange[];
  /** Why some of git's evidence is lacking, if it is. */
  warnings?: string[];
}

/** A session's commit, and the commit of a change set that it is or became. */
export interface MadeCommit extends Pick<SessionCommit, "id" | "subject" | "branch" | "eventId"> {
  sessionId: string;
  timestamp: string;
  commit: string;
  relation: CommitRelation;
}

export interface ReviewedChanges extends ChangeSet {
  /** Oldest first, as the checks are. */
  commits: MadeCommit[];
  checks: Check[];
  /** Those that made, committed or checked the changes. */
  sessions: Session[];
}

/** One thing that the person asked for. After "→" stands what a "yes" or a "2" pointed at. */
export interface Ask {
  sessionId: string;
  text: string;
  /** How many lines its edits added and removed. */
  lines: number;
}

/** Its asks, its checks' commands and the titles of its `sessions` have their secrets masked. */
export interface ChangeDescription extends ReviewedChanges {
  /** In time order. */
  asks: Ask[];
}

/** What there is to compare in a checkout. */
export interface Revisions {
  root: string;
  /** Each against its trunk: the current one first, and remote ones last. */
  branches: { name: string; base: string; range: string; isRemote?: boolean }[];
  /** Newest first. */
  commits: { id: string; subject: string; time: number }[];
}

export interface SharedFile {
  file: BlamedChange;
  share: Share;
}

export interface ChangeGroup extends LineCounts {
  session?: Session;
  formattingOnly?: true;
  files: SharedFile[];
  prompts: string[];
}

/** The latest session first, then what no session made, and last what only formats. */
export function groupsOf(files: readonly BlamedChange[]): ChangeGroup[] {
  const parts = files.flatMap((file) => file.shares.map((share) => ({ file, share })));
  const timeOf = ({ session, formattingOnly }: ChangeGroup) =>
    session ? Date.parse(session.modifiedTime) : formattingOnly ? -2 : -1;
  return [...groupBy(parts, ({ share }) => share.sessionId ?? share.formattingOnly)]
    .map(([id, own]) => ({
      session: own[0].file.sessions.find((session) => session.id === id),
      formattingOnly: own[0].share.formattingOnly,
      files: own,
      added: own.reduce((sum, { share }) => sum + share.added, 0),
      removed: own.reduce((sum, { share }) => sum + share.removed, 0),
      prompts: [...new Set(own.flatMap(({ share }) => share.prompts))],
    }))
    .sort((a, b) => timeOf(b) - timeOf(a));
}
