// A filter's value as it is typed, on the command line and in the agents' tools.
import { AGENT_LOOKS } from "../model/agent-labels";

export const AGENT_FORMS = `The agents are ${[...AGENT_LOOKS.keys()].join(", ")}.`;
export const PULL_REQUEST_FORMS = "Give a pull request's number, such as 12.";

/** Undefined unless it is an agent's id, in any letter case. */
export const readAgent = (text: string): string | undefined =>
  AGENT_LOOKS.has(text.toLowerCase()) ? text.toLowerCase() : undefined;

/** Reads "12" or "#12". Undefined for anything else. */
export const readPullRequest = (text: string): number | undefined =>
  /^#?[1-9]\d{0,8}$/.test(text) ? Number(text.replace("#", "")) : undefined;
