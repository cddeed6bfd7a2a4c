import type { Session } from "../session";

/** A moment of a session. Its texts are masked. */
export interface BriefItem {
  session: Session;
  eventId: string;
}

/** An edit that the person did not want. */
export interface Setback extends BriefItem {
  kind: "rejected" | "undone";
  /** The person's, on rejecting it or before it was undone. */
  words?: string;
  /** One of its lines, which begins with "+" or "-". */
  sample?: string;
  /** The session went on to make the same change. */
  isMadeLater: boolean;
}

/** What was asked for, and how many of today's lines it led to. */
export interface Intent extends BriefItem {
  words?: string;
  /** The words are the agent's, since the person's do not say what the lines are for. */
  isAgents: boolean;
  lines: number;
  /** Where the main run of them begins, from 1. */
  line: number;
}

export interface PassedTest extends BriefItem {
  command: string;
  /** Where it ran, if that is below the checkout's root. */
  folder?: string;
  timestamp: string;
  /** It names some tests, files or packages. */
  isPartial: boolean;
  /** A session has edited the file since. */
  isStale: boolean;
  /** The same command was run again, and failed the last time. */
  failedLater: boolean;
}

/** The ones that matter most, in that order, and how many there are in all. */
export interface Foremost<Item> {
  items: Item[];
  total: number;
}

/** What an agent should know of a file before it edits it. */
export interface FileBrief {
  /** An `unreadable` file is binary or too large. */
  state: "file" | "unreadable" | "folder" | "missing";
  /** Of a missing file: where it is now. */
  movedTo?: string;
  /** How many sessions edited it, or tried to. */
  sessionCount: number;
  lineCount: number;
  /** The lines that these sessions wrote. */
  writtenLines: number;
  /** Git could not say all that it was asked, so some lines may lack their session. */
  lacksGit: boolean;
  setbacks: Foremost<Setback>;
  intents: Foremost<Intent>;
  test?: PassedTest;
  /** The last edit of each session that is editing it now. */
  editors: Foremost<BriefItem>;
  /** The asking session was recognised, and is not among `editors`. */
  knowsCaller: boolean;
  /** The last edit of all. */
  lastEdit?: BriefItem;
}
