import type { FileChange } from "./changes";
import type { GitAction } from "./git-actions";
import type { ParseStats, Session, Tokens } from "./session";

export type Outcome = "ok" | "failed" | "rejected" | "unknown";
export type ToolKind = "read" | "edit" | "search" | "shell" | "subagent" | "other";

interface EventBase {
  /** The same in every copy of this event, also in a fork's, and different from that of any other event. */
  id: string;
  timestamp?: string;
  /** The subagent that it came from; absent in the main conversation. */
  subagent?: string;
  /** Copied from the session that made it. It is shown, but not counted. */
  inherited?: true;
}

export interface Image {
  mediaType: string;
  base64: string;
}

/** What a person typed. */
export interface Prompt extends EventBase {
  kind: "prompt";
  text: string;
  /** Where the text is a mere "yes": the agent's proposal that it answered. */
  approves?: string;
  images?: Image[];
}

export interface Reply extends EventBase {
  kind: "reply" | "thinking";
  text: string;
  model?: string;
}

/**
 * Neither a prompt nor the model's words. A `command` is a slash command that gave the agent work; `feedback` is what the
 * person answered when the agent asked for permission.
 */
export interface Note extends EventBase {
  kind: "context" | "command" | "feedback" | "compaction" | "rewind" | "interruption" | "error";
  text: string;
  /** For feedback: the plan that the user approved with it. */
  approves?: string;
}

/** One file that a call names. */
export interface FileTouch {
  path: string;
  operation: "read" | "write";
  /** The outcome for this file, only where it differs from the whole call's. */
  outcome?: Outcome;
  inferred?: true;
  change?: FileChange;
}

/** A worktree that an agent or its command made, moved, removed or listed. */
export interface Worktree {
  root: string;
  /** The folder in which git ran, which is in a checkout of the same repository. */
  namedIn: string;
}

/** What a person answered to one of an agent's questions. */
export interface QuestionAnswer {
  question: string;
  /** The labels of the options that were picked, or the person's own words. */
  answer: string;
  /** What the agent had said of those options. */
  meaning?: string;
}

/** A call together with its result. */
export interface ToolCall extends EventBase {
  kind: "tool";
  /** The agent's own name for the tool. */
  name: string;
  toolKind: ToolKind;
  /** What it acted on: a path, a command, a pattern. */
  target?: string;
  input: unknown;
  output?: string;
  images?: Image[];
  outcome: Outcome;
  /** The agent's id of a call whose result should have been recorded and was not. */
  unanswered?: string;
  durationMs?: number;
  model?: string;
  files: FileTouch[];
  /** The POSIX shell commands that it ran, each with the folder that it began in. */
  scripts?: {
    text: string;
    cwd?: string;
    /** @internal Only where a call that failed has a result for each of its commands. */
    result?: { outcome: Outcome; output: string };
  }[];
  /** @internal Recorded by the agent, or worked out from its scripts. */
  worktrees?: Worktree[];
  /** @internal Worked out from its scripts and its output. */
  gitActions?: GitAction[];
  /** @internal It never ran, because a call that was made together with it failed. */
  isCancelled?: true;
  /** @internal Where it put questions to the person. */
  answers?: QuestionAnswer[];
  /** @internal Where it read a file and numbered the lines: the character after each number. */
  lineNumberMark?: string;
  /** The subagent that it started. */
  spawned?: string;
}

export type SessionEvent = Prompt | Reply | Note | ToolCall;

/** Whether an event of this kind holds the person's own words. */
export const isSaid = (kind: string): boolean => kind === "prompt" || kind === "command" || kind === "feedback";

/** What one request to a model cost. */
export interface Usage extends EventBase, Tokens {
  kind: "usage";
  model?: string;
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWriteHour?: number;
  /** What the agent says that it cost. */
  costUsd?: number;
  /** The agent recorded only this sum of several requests. */
  isTotal?: true;
  /** It was served in the model's fast mode, at a higher price. */
  isFast?: true;
  /** It stands for requests whose tokens were not all recorded. */
  isPartial?: true;
  /** It is no request, but the agent's running total of the session's cost. */
  soFar?: RunningCost;
}

/** It covers subagents, requests that are in no transcript, and in a fork what the parent had spent. */
export interface RunningCost {
  models: (Tokens & { model: string; costUsd: number })[];
  /** When the agent began to count. */
  since?: number;
  /** The agent did not know a model's price, and took another's. */
  isGuess?: true;
}

export interface Transcript {
  session: Session;
  events: SessionEvent[];
  stats: ParseStats;
  usage?: Usage[];
}

/** Of two records of one thing, whether `candidate` says less than `known`: it lacks the result, or is partial. */
export function saysLess(candidate: Completeness, known: Completeness): boolean {
  if (candidate.kind === "usage") return Number(candidate.output ?? 0) < Number(known.output ?? 0);
  return candidate.unanswered !== undefined && known.unanswered === undefined;
}

interface Completeness {
  kind: string;
  unanswered?: string;
  output?: string | number;
}
