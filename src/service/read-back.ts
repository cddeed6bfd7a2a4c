import fs from "node:fs";
import { readerNamed } from "../agents/agents";
import { readBack } from "../agents/reading/read-source";
import { groupBy } from "../model/collections";
import type { SessionEvent } from "../model/events";
import { keyOf } from "../model/indexed";
import { present } from "../model/text";
import type { Moment } from "../model/timeline/order";
import type { IndexStore, Locator } from "../store/index-store";
import { copyOfSource, filesOf, transcriptOf } from "./archive/open-source";

function eventsAt({ archive }: IndexStore, locators: readonly Locator[]): SessionEvent[] {
  const [first] = locators;
  const reader = readerNamed(first?.format);
  if (!first || !reader) return [];
  const spans = locators.flatMap((locator) => (locator.spans ? locator.spans.split(",").map(Number) : []));
  const isArchived = first.isCopy || !fs.existsSync(first.path);
  try {
    const copy = isArchived ? copyOfSource(archive, first.path).folder : undefined;
    const files = filesOf({ path: first.path, copy });
    return readBack(reader.format, { path: transcriptOf(first.path), part: first.part || undefined, files }, spans);
  } catch {
    // The file has gone since it was indexed; the next refresh will notice.
    return [];
  }
}

const KEPT_FOR_MS = 30_000;
/** A source that can only be read whole is kept for a while, since a timeline asks for it page by page. */
let lastWhole: { name: string; events: Map<number, SessionEvent>; timer: NodeJS.Timeout } | undefined;

function eventsByKey(index: IndexStore, locators: readonly [Locator, ...Locator[]]): Map<number, SessionEvent> {
  const [{ path, part, version, format }] = locators;
  const name = JSON.stringify([path, part, version]);
  if (lastWhole?.name === name) {
    lastWhole.timer.refresh();
    return lastWhole.events;
  }
  const events = new Map(eventsAt(index, locators).map((event) => [keyOf(event.id), event]));
  if (events.size > 0 && "read" in (readerNamed(format)?.format ?? {})) {
    clearTimeout(lastWhole?.timer);
    lastWhole = { name, events, timer: setTimeout(() => (lastWhole = undefined), KEPT_FOR_MS).unref() };
  }
  return events;
}

/**
 * These events with their text, by row, from the transcripts. An event is found by its identity, so one whose source has
 * been rewritten is missing, never mistaken.
 */
export function readEvents(index: IndexStore, rows: readonly number[]): Map<number, SessionEvent> {
  const bySource = groupBy(index.locators(rows), ({ source }) => source);
  const found = new Map<number, SessionEvent>();
  for (const locators of bySource.values()) {
    const byKey = eventsByKey(index, locators);
    for (const { event: row, key } of locators) {
      const event = byKey.get(key);
      if (event) found.set(row, event);
    }
  }
  return found;
}

/** In the order given, without those that are missing. */
export function readMoments(index: IndexStore, moments: readonly Moment[]): SessionEvent[] {
  const rows = moments.map(({ row }) => row);
  const texts = readEvents(index, rows);
  return moments.flatMap(({ row, inherited, subagent, spawned, approves }): SessionEvent | [] => {
    const event = texts.get(row);
    if (!event) return [];
    // A record that is read by itself may not say whose it is, or what it answers. The index knows.
    return { ...event, ...present({ subagent, spawned, approves, inherited: inherited || undefined }) };
  });
}
