import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Example, SpendDimension } from "../../model/analytics/insights";
import type { Action } from "./analytics-report";

export const DispatchContext = createContext<(action: Action) => void>(() => undefined);

export const toEvent = ({ sessionId, eventId }: Example): Action => ({ kind: "open", sessionId, eventId });

export const toSlice = (dimension: SpendDimension, key: string, title: string): Action =>
  dimension === "session" ? { kind: "open", sessionId: key } : { kind: "sessions", dimension, key, title };

interface LinkProps {
  action: Action;
  class?: string;
  /** Its tooltip, which also names it if it has no text. */
  tip?: string;
  tabIndex?: number;
  children?: ComponentChildren;
}

export function Link({ action, tip, class: look = "link", tabIndex, children }: LinkProps) {
  const dispatch = useContext(DispatchContext);
  const spoken = tip?.replaceAll("\n", ", ");
  return (
    <button
      type="button"
      class={look}
      tabIndex={tabIndex}
      data-tip={tip}
      aria-label={children ? undefined : spoken}
      aria-description={children ? spoken : undefined}
      onClick={() => dispatch(action)}
    >
      {children}
    </button>
  );
}
