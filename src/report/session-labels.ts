import { AGENT_LABELS } from "../model/agent-labels";
import type { Session } from "../model/session";

export const agentLabel = (agent: string): string => AGENT_LABELS[agent] ?? agent;

/** "owner/name", else a folder. */
export const projectOf = (session: Session): string | undefined => session.repository ?? session.gitRoot ?? session.cwd;
