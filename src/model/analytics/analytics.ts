import type { Spend } from "./insights";

export interface DayActivity {
  /** YYYY-MM-DD, in the user's time zone. */
  day: string;
  prompts: number;
  toolCalls: number;
}

export interface Analytics extends Spend {
  sessionCount: number;
  /** Typed by a person. */
  promptCount: number;
  eventCount: number;
  /** Last record minus first, summed over sessions. */
  durationMs: number;
  /** The sum of the tool calls' durations. */
  activeTimeMs: number;
  toolCalls: number;
  toolCounts: Record<string, number>;
  /** Failed calls; one that the user rejected is no error. */
  errorCounts: Record<string, number>;
  /** Calls whose outcome is not recorded. Absent if there are none. */
  unknownCounts?: Record<string, number>;
  /** (toolCalls - errors) / toolCalls; absent if no call's outcome is recorded. */
  successRate?: number;
  avgLatencyMs: Record<string, number>;
  maxLatencyMs: Record<string, number>;
  /** Characters of the events' input / 4. */
  estimatedInputTokens: number;
  /** Characters of the events' output / 4. */
  estimatedOutputTokens: number;
  /** Models that used tokens and have no price; "" stands for one that is not recorded. Absent if there are none. */
  unpricedModels?: string[];
  /** Days with activity, oldest first. */
  activity: DayActivity[];
}
