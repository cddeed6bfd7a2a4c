import { agentLabel } from "../../model/agent-labels";
import type { Session } from "../../model/session";
import { oneLine } from "../rows/wording";

export interface Badge {
  badge: string;
  tooltip: string;
  isWarning: boolean;
}

/** For a file that these running sessions are editing. */
export function badgeOf(sessions: readonly Session[]): Badge {
  const names = sessions.map(({ agent, title }) => `${agentLabel(agent)}: ${oneLine(title, 50)}`).join("; ");
  return sessions.length > 1
    ? { badge: "⚠", tooltip: `${sessions.length} running sessions are editing this file (${names})`, isWarning: true }
    : { badge: "✎", tooltip: `Being edited by ${names}`, isWarning: false };
}
