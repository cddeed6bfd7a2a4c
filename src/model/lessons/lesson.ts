// What recurs across sessions, and is worth telling the next agent.

/** Where a lesson comes from. */
export interface LessonMoment {
  sessionId: string;
  eventId: string;
  timestamp?: string;
}

/** When a person spoke: on rejecting a call, after interrupting the agent, or in any later prompt of a session. */
export type Occasion = "rejection" | "interruption" | "prompt";

export interface Quote extends LessonMoment {
  /** The person's sentence, as typed. */
  text: string;
  occasion: Occasion;
}

/** The person forbade something, asked for it, said that it fails, or stopped the agent with the very same words. */
export type Stance = "forbade" | "asked" | "reported" | "repeated";

export interface Correction {
  kind: "correction";
  stance: Stance;
  /** Words of the first quote, as typed, that the others say too. */
  heading: string;
  sessionCount: number;
  /** One from each session, the plainest first, up to `MOST_MOMENTS`. */
  quotes: Quote[];
}

/** The moment is that of the call that failed. */
export interface Retry extends LessonMoment {
  failed: string;
  error: string;
  worked: string;
  workedEventId: string;
}

export interface CommandLesson {
  kind: "command";
  /** The words that every command that failed has. */
  command: string;
  /** The words that every retry left out, and those that every one brought in. A number is N, and "*.md" any such file. */
  dropped: string[];
  added: string[];
  sessionCount: number;
  /** One from each session, the shortest first, up to `MOST_MOMENTS`. */
  retries: Retry[];
}

export type Lesson = Correction | CommandLesson;

export interface Lessons {
  /** Corrections, then commands, each with the best attested first. */
  lessons: Lesson[];
  /** What was looked at, which tells why there may be no lesson. */
  looked: {
    sessions: number;
    /** Older sessions that pass the filter, and were left out. */
    olderSessions: number;
    /** What the person said after a session's first prompt. */
    remarks: number;
    failedCommands: number;
  };
}

export const MOST_MOMENTS = 20;

/** Less than this does not recur. */
export const FEWEST_SESSIONS = 2;

export const momentsOf = (lesson: Lesson): LessonMoment[] =>
  lesson.kind === "correction" ? lesson.quotes : lesson.retries;
