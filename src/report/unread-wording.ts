import { agentLabel } from "../model/agent-labels";
import { groupUnread, type Unread } from "../model/unread";
import { formatCount } from "./format";

const ownerOf = ({ agent }: Unread) => (agent ? agentLabel(agent) : "a transcript folder");

/** "Cursor, OpenCode" */
export const ownersOf = (unread: readonly Unread[]): string => [...new Set(unread.map(ownerOf))].sort().join(", ");

/** One for each agent and reason. */
export const unreadLines = (unread: readonly Unread[]): string[] =>
  groupUnread(unread).map(([first, ...others]) => {
    const more = others.length > 0 ? ` and ${formatCount(others.length)} more` : "";
    return `${first.agent ? `${ownerOf(first)}: ` : ""}${first.path}${more}: ${first.why}`;
  });
