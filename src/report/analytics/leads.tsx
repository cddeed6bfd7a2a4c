import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Example, SpendDimension } from "../../model/analytics/insights";
import type { Lead } from "./analytics-report";

export const FollowContext = createContext<(lead: Lead) => void>(() => undefined);

export const toEvent = ({ sessionId, eventId }: Example): Lead => ({ kind: "open", sessionId, eventId });

export const toSlice = (dimension: SpendDimension, key: string, title: string): Lead =>
  dimension === "session" ? { kind: "open", sessionId: key } : { kind: "sessions", dimension, key, title };

interface LinkProps {
  lead: Lead;
  class?: string;
  /** Its tooltip, which also names it if it has no text. */
  tip?: string;
  tabIndex?: number;
  children?: ComponentChildren;
}

export function Link({ lead, tip, class: look = "link", tabIndex, children }: LinkProps) {
  const follow = useContext(FollowContext);
  const spoken = tip?.replaceAll("\n", ", ");
  return (
    <button
      type="button"
      class={look}
      tabIndex={tabIndex}
      data-tip={tip}
      aria-label={children ? undefined : spoken}
      aria-description={children ? spoken : undefined}
      onClick={() => follow(lead)}
    >
      {children}
    </button>
  );
}
