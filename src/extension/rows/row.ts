import type { Invocation } from "../commands";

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
  /** An icon, or a path whose icon the user's theme gives. */
  icon?: Icon | { file: string };
  /** Markdown, made when it is first shown. */
  tooltip?: () => string;
  /** Gives the row the context menu of a session. */
  sessionId?: string;
  onClick?: Invocation;
  children?: () => Row[] | Promise<Row[]>;
  expanded?: boolean;
}

export const showMoreRow = (onClick: Invocation): Row => ({
  id: "more",
  label: "Show More Sessions",
  icon: { id: "ellipsis" },
  onClick,
});
