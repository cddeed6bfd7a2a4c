// Pages and the editor's thread load no reader, so the build copies these from the agents' folders.
import looks from "./agent-looks.json";

/** How an agent is shown. */
export interface AgentLook {
  /** Its name as people know it. */
  label: string;
  /** Two letters tell the agents apart, and colour helps. White must read on it, so that one mark serves every theme. */
  mark: { letters: string; color: string };
}

/** By the agent's id. */
export const AGENT_LOOKS: ReadonlyMap<string, AgentLook> = new Map(Object.entries(looks));

export const agentLabel = (agent: string): string => AGENT_LOOKS.get(agent)?.label ?? agent;
