import type { Analytics } from "../../model/analytics";
import type { Session } from "../../model/session";

/** All that the analytics page shows. */
export interface AnalyticsReport {
  analytics: Analytics;
  /** The workspace's name. Absent when no folder is open, and every project is covered. */
  workspace?: string;
  /** Present when the figures are of this session alone. */
  session?: Session;
  /** The sessions with the most tool calls. */
  busiest: Session[];
}
