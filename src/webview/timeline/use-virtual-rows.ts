import {
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Reading } from "./reading";
import { indexOf, type Row } from "./rows";

const HEIGHTS: Record<string, number> = { prompt: 70, reply: 56, edit: 260 };
const LINE_HEIGHT = 26;
const PADDING_END = 48;

/** Until it has been drawn. */
export const likelyHeight = (row: Row | undefined): number =>
  (row && "tone" in row.node ? HEIGHTS[row.node.tone] : undefined) ?? LINE_HEIGHT;

/** Chooses the rows to draw, and keeps the reader's place while rows load, unfold or arrive. */
export function useVirtualRows(reading: Reading) {
  const { rows, saved } = reading;
  const list = useRef<HTMLDivElement>(null);
  const pinnedAt = useRef(0);
  const isFollowingSelected = useRef(false);
  const selected = indexOf(rows, saved.selected);
  const ofRows = useMemo(
    () => ({
      count: rows.length,
      getItemKey: (index: number) => rows[index]?.node.id ?? "",
      estimateSize: (index: number) => likelyHeight(rows[index]),
    }),
    [rows],
  );
  // The selected row is always drawn, or scrolling would take the keyboard from it.
  const rangeExtractor = useMemo(
    (): typeof defaultRangeExtractor => (range) =>
      [...new Set([...defaultRangeExtractor(range), selected ?? range.startIndex])].sort((a, b) => a - b),
    [selected],
  );
  const options = {
    ...ofRows,
    rangeExtractor,
    observeElementOffset,
    observeElementRect,
    getScrollElement: () => list.current,
    scrollToFn: elementScroll,
    onChange: reading.onChange,
    overscan: 8,
    paddingStart: 4,
    paddingEnd: PADDING_END,
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLDivElement, HTMLElement>(options));
  virtualizer.setOptions(options);
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = ({ start, end }) =>
    !reading.isPinned && Math.max(start + 1, end) <= (virtualizer.scrollOffset ?? 0);

  const endOffset = () => Math.max(0, virtualizer.getTotalSize() - (list.current?.clientHeight ?? 0));
  const showsEnd = (top: number) => top >= endOffset() - PADDING_END;

  function positionAt(top: number) {
    const item = virtualizer.getVirtualItemForOffset(top);
    return item && { id: String(item.key), offset: top - item.start };
  }

  function pinnedOffset(): number | undefined {
    const end = endOffset();
    if (reading.followsEnd) return end;
    const index = reading.isPinned ? indexOf(rows, saved.scroll?.id) : undefined;
    if (index === undefined) return undefined;
    return Math.max(0, Math.min(end, (virtualizer.measurementsCache[index]?.start ?? 0) + (saved.scroll?.offset ?? 0)));
  }
  virtualizer.scrollOffset = pinnedOffset() ?? virtualizer.scrollOffset;

  useLayoutEffect(() => virtualizer._didMount(), [virtualizer]);
  useLayoutEffect(() => {
    virtualizer._willUpdate();
    const offset = pinnedOffset();
    reading.isAtEnd = showsEnd(offset ?? list.current?.scrollTop ?? 0);
    if (offset === undefined || !list.current) return;
    if (reading.followsEnd) saved.scroll = positionAt(offset);
    if (Math.abs(list.current.scrollTop - offset) >= 1) list.current.scrollTop = offset;
    pinnedAt.current = list.current.scrollTop;
  });

  /** Takes the list's position for the reader's own choice, unless it is where it was pinned. */
  function noteScroll(): void {
    const top = list.current?.scrollTop ?? 0;
    if (reading.isPinned && Math.abs(top - pinnedAt.current) < 1) return;
    reading.isPinned = reading.followsEnd = false;
    reading.isAtEnd = showsEnd(top);
    saved.scroll = positionAt(top);
  }

  /** The first row that begins in view, else the one that fills it. */
  function firstInView({ scrollTop, clientHeight }: HTMLElement): string | undefined {
    const item = virtualizer.getVirtualItemForOffset(scrollTop);
    if (!item) return undefined;
    const isCutOff = item.start < scrollTop - 1 && item.end < scrollTop + clientHeight - LINE_HEIGHT;
    return ((isCutOff ? rows[item.index + 1] : undefined) ?? rows[item.index])?.node.id;
  }

  reading.view = {
    place() {
      if (!list.current) return undefined;
      const { scrollTop, clientHeight } = list.current;
      const item = virtualizer.measurementsCache[indexOf(rows, saved.selected) ?? -1];
      const isInSight = item && item.end > scrollTop && item.start < scrollTop + clientHeight;
      return isInSight || isFollowingSelected.current ? saved.selected : firstInView(list.current);
    },
    showSelected() {
      isFollowingSelected.current = true;
      // By then the row is drawn.
      requestAnimationFrame(() => {
        list.current?.querySelector(".row.selected")?.scrollIntoView({ block: "nearest" });
        isFollowingSelected.current = false;
        noteScroll();
      });
    },
    turnPage(by) {
      if (!list.current) return;
      list.current.scrollTop += by * (list.current.clientHeight - 2 * LINE_HEIGHT);
      noteScroll();
      // The rows that come into view are yet to load, and to take their real heights.
      reading.isPinned = true;
      pinnedAt.current = list.current.scrollTop;
      const id = firstInView(list.current);
      if (id !== undefined) reading.select(id);
    },
  };

  return { list, virtualizer, noteScroll };
}
