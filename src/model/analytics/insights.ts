// What the analytics page and `backstory stats` say beyond the contract's counts.
import type { Session, Tokens } from "../session";

/** US dollars. */
export type Costs = Partial<Record<keyof Tokens, number>>;

/** What is unknown is absent: nothing here is ever free for want of a price. */
export interface Spend {
  tokens?: Tokens;
  /** At list price, else as the agent recorded; absent if there is neither. */
  costUsd?: number;
  /** The part of `costUsd` that was worked out from prices. */
  costs?: Costs;
  /** The rest of it: what agents recorded for requests that have no price. */
  recordedCostUsd?: number;
  /** Present if `costUsd` leaves something out. The fields below say what. */
  isCostPartial?: true;
  /** Present if the user's own prices went into `costs`. Else those are all at list price. */
  usesOwnPrices?: true;
  /** Tokens of models with no known price and no recorded cost. */
  unpricedTokens?: number;
  /** How many sessions have no recorded tokens, and so an unknown cost. Absent if there are none. */
  sessionsWithoutTokens?: number;
  /** How many sessions used more tokens than their agents recorded. Absent if there are none. */
  sessionsWithPartialTokens?: number;
  /** Cache reads as a share of all that the model was sent. */
  cacheHitRate?: number;
}

export const SPEND_DIMENSIONS = ["day", "model", "agent", "branch", "session"] as const;
export type SpendDimension = (typeof SPEND_DIMENSIONS)[number];

const CALENDAR_UNITS = ["day", "week", "month"] as const;
export type CalendarUnit = (typeof CALENDAR_UNITS)[number];
export const isCalendarUnit = (by: string): by is CalendarUnit => CALENDAR_UNITS.some((unit) => unit === by);

/** These depend on more than a session's own records, so no tally holds them. */
const PART_DIMENSIONS = ["repository", "author", "pr"] as const;
export type PartDimension = (typeof PART_DIMENSIONS)[number];
export const isPartDimension = (by: string): by is PartDimension => PART_DIMENSIONS.some((name) => name === by);

/** All that `stats --by` splits the cost by. The page has the first few. */
export const BREAKDOWNS = [...SPEND_DIMENSIONS, "week", "month", ...PART_DIMENSIONS] as const;
export type Breakdown = (typeof BREAKDOWNS)[number];

/** One row of a breakdown. */
export interface Slice extends Spend {
  /** A local day (of a week, its Monday) or month, a name, or a session's id; "" where it is not recorded. */
  key: string;
  /** A session's title, or the name of an agent, an author or a pull request. */
  label?: string;
  sessionCount: number;
  promptCount: number;
  toolCalls: number;
}

/** An event that the timeline can open. */
export interface Example {
  sessionId: string;
  eventId: string;
  timestamp?: string;
  /** One line: a target, or an error. */
  text?: string;
}

export interface ToolFigures {
  name: string;
  calls: number;
  errors: number;
  /** Calls whose outcome is not recorded. Absent if there are none. */
  unknowns?: number;
  /** Absent where no call has a duration. */
  medianMs?: number;
  p95Ms?: number;
  maxMs?: number;
  /** The tool's slowest call, else its latest. */
  example: Example;
  /** A recent call that failed, if any did. */
  failedExample?: Example;
}

export interface FileFigures {
  /** Relative to its checkout, the same for all of a repository's checkouts. */
  label: string;
  /** Where it is now, else as recorded. */
  path: string;
  sessionCount: number;
  edits: number;
  reads: number;
  failedEdits: number;
  rejectedEdits: number;
  /** Within one session: the edits and reads after its first of each. */
  repeatedEdits: number;
  repeatedReads: number;
}

export interface FailureGroup {
  /** A tool, or for a shell the command, such as "go test". */
  what: string;
  cause: string;
  count: number;
  example: Example;
}

export interface Struggles {
  /** The most repeated first. */
  files: FileFigures[];
  failures: FailureGroup[];
  rejectedEditCount: number;
  /** The latest first. */
  rejectedEdits: Example[];
}

export interface TimeSpent {
  /** The times of model, tools and waiting do not overlap. Calls that ran side by side are counted once. */
  modelMs: number;
  toolsMs: number;
  waitingMs: number;
  /** Silences of over half an hour, which are in none of the three. */
  awayMs?: number;
  tools: ToolFigures[];
  slowestCalls: (Example & { name: string; durationMs: number })[];
}

/** The size of one session's context at a request. */
export interface ContextPoint {
  timestamp: string;
  tokens: number;
  /** The nearest event. */
  eventId?: string;
  /** A compaction came just before. */
  compacted?: true;
}

export interface Effort {
  struggles: Struggles;
  time: TimeSpent;
  /** How the context grew. Given only when a single session was asked about. */
  context?: ContextPoint[];
}

export interface Lasted {
  written: number;
  surviving: number;
  /** Written on a branch that is not merged into this one. They are not in `written`. */
  notOnThisBranch: number;
  /** surviving / written. */
  share?: number;
  costPerSurvivingLine?: number;
  /** Present if that cost leaves something out. */
  isCostPartial?: true;
  /** Present if a cost that an agent recorded went into it. */
  usesRecordedCost?: true;
}

export interface Survival extends Lasted {
  bySession: (Lasted & { key: string; label: string })[];
  byAgent: (Lasted & { key: string; label: string })[];
  byModel: (Lasted & { key: string; label: string })[];
  /** The working tree's lines, by folder. `path` is absolute. */
  byFolder: { label: string; path: string; lines: number; agentLines: number }[];
  lines: number;
  agentLines: number;
  /** The working trees that were counted. */
  roots: string[];
  /** How many of the sessions are in no figure, since no checkout of their repository was found. */
  sessionsLeftOut?: number;
  /** Why some of git's evidence is lacking, if it is. */
  warnings?: string[];
}

/** The sessions behind a figure, the costliest first. */
export interface Behind {
  total: number;
  sessions: (Spend & { session: Session })[];
}
