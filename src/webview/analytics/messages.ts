import type { AnalyticsReport } from "../../report/analytics/analytics-report";
import { textField } from "../messages";

export type ToView =
  | { kind: "report"; sessionId?: string; report: AnalyticsReport }
  | { kind: "failed"; sessionId?: string; reason: string };

/** Without an id, all sessions. */
export interface FromView {
  kind: "show";
  sessionId?: string;
}

/** Of a message, or of the state that the page stored. */
export const sessionIdOf = (value: unknown): string | undefined => textField(value, "sessionId");

export const checkFromView = (message: unknown): FromView | undefined =>
  textField(message, "kind") === "show" ? { kind: "show", sessionId: sessionIdOf(message) } : undefined;
