import { memo } from "preact/compat";
import { useLayoutEffect } from "preact/hooks";
import { eventNodes } from "../../model/timeline/outline";
import type { Detail, ShownEvent } from "../../model/timeline/shown-event";
import { eventLabel, EventRow } from "../../report/timeline/event-row";
import { dividerLabel, DividerRow, groupLabel, GroupRow } from "../../report/timeline/outline-rows";
import type { Finder } from "./finder";
import { markMatches, scrollToMatch } from "./matches";
import type { Reading } from "./reading";
import type { Row } from "./rows";
import { likelyHeight, useVirtualRows } from "./use-virtual-rows";

/** Rows whose text is asked for beyond each end of the view. */
const AHEAD = 25;

const nextFrame = () => new Promise(requestAnimationFrame);

interface RowProps {
  row: Row;
  event: ShownEvent | "missing" | undefined;
  open: boolean;
}

const RowContent = memo(({ row, event, open }: RowProps) => {
  const { node } = row;
  if ("divider" in node) return <DividerRow node={node} />;
  if ("group" in node) return <GroupRow node={node} open={open} />;
  if (event === "missing") return <div class="divider">This event is no longer in its transcript</div>;
  if (!event) return <div class="placeholder" style={{ height: `${likelyHeight(row)}px` }} />;
  return <EventRow event={event} open={open} steps={eventNodes(node.children ?? []).length} />;
});

function labelOf({ node }: Row, event: RowProps["event"]): string {
  if ("divider" in node) return dividerLabel(node);
  if ("group" in node) return groupLabel(node);
  return event === "missing" ? "Missing event" : event ? eventLabel(event) : "Loading";
}

export function List({ reading, finder }: { reading: Reading; finder: Finder }) {
  const { rows, saved, events, open } = reading;
  const { list, virtualizer, noteScroll } = useVirtualRows(reading);
  const items = virtualizer.getVirtualItems();
  const detailOf = (id: string): Detail => (open.has(id) ? "full" : "brief");

  useLayoutEffect(() => {
    const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
    // In steps, so that a slow scroll asks for a page now and then, not for a row at each frame.
    const from = Math.floor(startIndex / AHEAD - 1) * AHEAD;
    const to = Math.ceil(endIndex / AHEAD + 1) * AHEAD;
    const near = rows.slice(Math.max(0, from), to);
    events.want(near.flatMap(({ node }) => ("tone" in node ? [[node.id, detailOf(node.id)]] : [])));

    if (!list.current) return;
    const selected = list.current.querySelector<HTMLElement>(".row.selected");
    if (reading.wantsFocus) {
      reading.wantsFocus = false;
      (selected ?? list.current).focus({ preventScroll: true });
    }
    const match = markMatches(list.current, finder);
    if (finder.wantsMatchInView && events.isFresh(finder.current?.eventId ?? "", "full")) {
      finder.wantsMatchInView = false;
      if (match) void showOnceMeasured(match);
    }
  });

  async function showOnceMeasured(match: Range) {
    // The list learns a row's height at the end of the frame in which it is drawn.
    await nextFrame();
    await nextFrame();
    if (!list.current || !match.startContainer.isConnected) return;
    scrollToMatch(match, list.current);
    noteScroll();
  }

  return (
    <div
      class="rows timeline"
      ref={list}
      tabIndex={0}
      role="feed"
      aria-label="Events"
      aria-busy={!reading.outline}
      onScrollCapture={noteScroll}
    >
      <div class="extent" style={{ height: `${virtualizer.getTotalSize()}px` }}>
        {items.map(({ index, start }) => {
          const row = rows[index];
          if (!row) return null;
          const { id } = row.node;
          const event = events.get(id);
          return (
            <article
              key={id}
              ref={virtualizer.measureElement}
              data-index={index}
              data-id={id}
              class={`row${id === saved.selected ? " selected" : ""}${row.depth > 0 ? " nested" : ""}`}
              style={{ top: `${start}px`, "--depth": row.depth }}
              tabIndex={-1}
              aria-label={labelOf(row, event)}
              aria-current={id === saved.selected}
              aria-posinset={index + 1}
              aria-setsize={reading.outline ? rows.length : -1}
              onFocusIn={() => reading.select(id)}
            >
              <RowContent row={row} event={event} open={open.has(id)} />
            </article>
          );
        })}
      </div>
    </div>
  );
}
