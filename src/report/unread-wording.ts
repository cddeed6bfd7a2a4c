import { agentLabel } from "../model/agent-labels";
import { groupUnread, type Unread } from "../model/unread";
import { formatCount } from "./format";
import { terminalLine } from "./terminal-text";

const ownerOf = ({ agent }: Unread) => (agent ? agentLabel(agent) : "a transcript folder");

/** "Cursor, OpenCode" */
export const ownersOf = (unread: readonly Unread[]): string => [...new Set(unread.map(ownerOf))].sort().join(", ");

/** For each agent and reason, a line that says it and an indented one that says where. */
export const unreadLines = (unread: readonly Unread[]): string[] =>
  groupUnread(unread).flatMap(([first, ...others]) => {
    const more = others.length > 0 ? ` and ${formatCount(others.length)} more` : "";
    return [
      terminalLine(`${first.agent ? `${ownerOf(first)}: ` : ""}${first.why}`),
      `  ${terminalLine(first.path)}${more}`,
    ];
  });
