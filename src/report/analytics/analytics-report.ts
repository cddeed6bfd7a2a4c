import type { Analytics } from "../../model/analytics/analytics";
import type { Effort, Slice, SpendDimension, Survival } from "../../model/analytics/insights";
import type { Lessons } from "../../model/lessons/lesson";
import type { Session } from "../../model/session";

export const FACETS = ["agent", "model", "branch"] as const;
export type Facet = (typeof FACETS)[number];

/** Which requests the page is about. The filters rest while it shows one session. */
export interface Query extends Partial<Record<Facet, string>> {
  sessionId?: string;
  scope?: "all";
  /** TEAM, or one of the report's `colleagues`. Without it, the user's own sessions. */
  author?: string;
  /** A local day, "2026-03-01", or one of SPANS. */
  since?: string;
  until?: string;
}

export const TEAM = "team";

/** The most rows shown of a list that grows with the number of sessions. */
export const MOST_ROWS = 100;

export const SPANS = { "1d": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days" };

export const isDay = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

/** All that the analytics page shows at once. */
export interface AnalyticsReport {
  analytics: Analytics;
  effort: Effort;
  /** Every day, and the costliest of the others. */
  slices: Record<SpendDimension, Slice[]>;
  /** What the filters can be set to. */
  facets: Record<Facet, { value: string; label: string }[]>;
  /** Those who have sessions in these projects. */
  colleagues?: { value: string; label: string }[];
  /** How many of their sessions pass the filters, while the figures are of the user's own. */
  colleaguesLeftOut?: number;
  /** The workspace's name. Absent when no folder is open, and every project is covered. */
  workspace?: string;
  /** Present when the figures are of this session alone. */
  session?: Session;
  /** More sessions may be on their way. */
  isReading?: boolean;
}

/** What lasted comes after the rest. */
export type SurvivalState =
  | { kind: "working"; progress?: { done: number; total: number } }
  | { kind: "ready"; survival: Survival }
  | { kind: "unavailable"; reason: string };

/** So do lessons. */
export type LessonsState = ({ kind: "ready" } & Lessons) | { kind: "unavailable"; reason: string };

/** What a click on a bar, cell, row or control does. */
export type Action =
  | { kind: "show"; query: Query }
  | { kind: "pickSession" }
  | { kind: "open"; sessionId: string; eventId?: string }
  | { kind: "file"; path: string }
  | { kind: "copy"; text: string }
  /** The sessions of one slice, else those active from `since` to `until`, else all that the page covers. */
  | { kind: "sessions"; title: string; dimension?: SpendDimension; key?: string; since?: string; until?: string };
