import type { SessionEvent } from "../../model/events";
import { factsOf } from "../../model/facts";
import { eventIdOf, keyOf } from "../../model/indexed";
import { branchesOf, type Moment } from "../../model/timeline/order";
import { eventNodes, type OutlineNode, outlineOf } from "../../model/timeline/outline";
import { shownEvent } from "../../model/timeline/shown-event";
import { EventRow } from "./event-row";
import { DividerRow, GroupRow } from "./outline-rows";

function momentOf(event: SessionEvent, row: number): Moment {
  const writes = event.kind === "tool" && event.files.some(({ operation }) => operation === "write");
  const { kind, id, inherited = false } = event;
  return { ...factsOf(event), kind, row, key: keyOf(id), source: 0, inherited, writes };
}

interface Props {
  events: readonly SessionEvent[];
  /** Paths below it are shown relative to it. */
  folder?: string;
}

/** A whole session for a page that runs no script. Edits and errors start unfolded. */
export function StaticTimeline({ events, folder }: Props) {
  const byId = new Map(events.map((event) => [eventIdOf(keyOf(event.id)), event]));

  function draw(node: OutlineNode) {
    if ("divider" in node) return <DividerRow node={node} />;
    const inner = node.children?.map(draw);
    if ("group" in node) {
      return (
        <GroupRow node={node} open={false}>
          {inner}
        </GroupRow>
      );
    }
    const event = byId.get(node.id);
    if (!event) return null;
    const steps = eventNodes(node.children ?? []).length;
    return (
      <EventRow event={shownEvent(event, "full", folder)} open={node.marks !== undefined} steps={steps}>
        {inner}
      </EventRow>
    );
  }

  return <div class="timeline">{outlineOf(branchesOf(events.map(momentOf))).map(draw)}</div>;
}
