import type { Session } from "../../model/session";
import { joined } from "../../report/joined";
import type { BranchTarget, Invocation } from "../invoke";

export interface Icon {
  /** A codicon. */
  id: string;
  /** A theme colour. */
  color?: string;
}

/** A row of a tree as plain data, so that what the views say can be tested without an editor. */
export interface Row {
  /** Unique in its view and the same after a refresh, which then keeps expansion and selection. */
  id: string;
  label: string;
  /** What a screen reader says in place of a label that was cut to fit. */
  fullLabel?: string;
  description?: string;
  /** An icon, a path whose icon the user's theme gives, or an agent's mark. */
  icon?: Icon | { file: string } | { agent: string; isRunning?: true };
  /** Markdown, made when it is first shown. */
  tooltip?: () => string;
  /** For the commands of a session's menu. */
  sessionId?: string;
  /** These narrow Show Changes to a file or folder, and to one edit. */
  path?: string;
  eventId?: string;
  /** For the commands of a branch's menu. */
  branch?: BranchTarget;
  /** Which menu entries the row has: package.json matches "change", "branch", and the words of `menuOf`. */
  contextValue?: string;
  onClick?: Invocation;
  children?: () => Row[] | Promise<Row[]>;
  expanded?: boolean;
  /** Changes when its tooltip or its folded children do. */
  version?: string;
}

/** Equal for rows that need no redrawing. */
export async function lookOf(rows: readonly Row[]): Promise<string> {
  const looks = [JSON.stringify(rows)];
  for (const row of rows) if (row.expanded && row.children) looks.push(await lookOf(await row.children()));
  return looks.join();
}

function menuOf({ isColleagues, isEditorOnly, sharedLevel, archived, pinned }: Session): string {
  return joined(" ", [
    "session",
    !isEditorOnly && !isColleagues && !sharedLevel && "resumable",
    archived && "archived",
    pinned && "pinned",
    isColleagues && "colleagues",
  ]);
}

/** What every row that shows a session has: its agent's mark, and its menu. */
export function sessionFields(session: Session): Pick<Row, "icon" | "sessionId" | "contextValue" | "version"> {
  const { id, agent, isRunning, modifiedTime, toolCalls } = session;
  return {
    version: `${modifiedTime} ${String(toolCalls)}`,
    icon: { agent, ...(isRunning && { isRunning }) },
    sessionId: id,
    contextValue: menuOf(session),
  };
}

export const showMoreRow = (onClick: Invocation): Row => ({
  id: "more",
  label: "Show More Sessions",
  icon: { id: "ellipsis" },
  onClick,
});
