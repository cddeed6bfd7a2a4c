import { readerNamed } from "../agents/agents";
import { readBack } from "../agents/read-source";
import { groupBy } from "../model/collections";
import type { SessionEvent } from "../model/events";
import { keyOf } from "../model/indexed";
import type { IndexStore, Locator } from "../store/index-store";

function eventsAt(locators: readonly Locator[]): SessionEvent[] {
  const [first] = locators;
  const reader = readerNamed(first?.format);
  if (!first || !reader) return [];
  const spans = locators.flatMap((locator) => (locator.spans ? locator.spans.split(",").map(Number) : []));
  try {
    return readBack(reader.format, { path: first.path, part: first.part || undefined }, spans);
  } catch {
    // The file has gone since it was indexed; the next refresh will notice.
    return [];
  }
}

/**
 * These events with their text, by row, from the transcripts. An event is found by its identity, so one whose source has
 * been rewritten is missing, never mistaken.
 */
export function readEvents(index: IndexStore, rows: readonly number[]): Map<number, SessionEvent> {
  const bySource = groupBy(index.locators(rows), ({ source }) => source);
  const found = new Map<number, SessionEvent>();
  for (const locators of bySource.values()) {
    const byKey = new Map(eventsAt(locators).map((event) => [keyOf(event.id), event]));
    for (const { event: row, key } of locators) {
      const event = byKey.get(key);
      if (event) found.set(row, event);
    }
  }
  return found;
}
