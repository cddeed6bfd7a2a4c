// The answers that a timeline is drawn from.
import type { Session } from "../session";
import type { Mark, OutlineNode } from "./outline";
import type { Overview } from "./overview";
import type { ShownEvent } from "./shown-event";

/** Where a timeline opens. */
export interface TimelineTarget {
  sessionId: string;
  eventId?: string;
  /** A text in that event, for Find to start with. */
  find?: string;
}

/** The two combine with "and". */
export interface TimelineFilter {
  /** Events of any of these kinds; of every kind if there is none. */
  marks?: Mark[];
  /** The path as the transcript records it. */
  path?: string;
}

/** The first screen: a stretch of the timeline, with the text of its rows. */
export interface TimelineOpening {
  session: Session;
  nodes: OutlineNode[];
  events: ShownEvent[];
}

export interface TimelineOutline {
  session: Session;
  /** Another revision has other events. */
  revision: string;
  /** Under a filter, the events that pass it, with nothing folded. */
  nodes: OutlineNode[];
  /** `overview` and `counts` cover the whole session, whatever the filter. */
  overview: Overview;
  counts: Record<Mark, number>;
}
