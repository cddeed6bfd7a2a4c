// Searches some events for secrets. Jobs and results are plain data, so any thread can run them.
import type { Files } from "../../agents/reading/bytes";
import { keyOf } from "../../model/indexed";
import { Discovery } from "../../report/secrets/discovery";
import type { Locator } from "../../store/index-store";
import { Redactions } from "../../store/redactions";
import { filesOf } from "../archive/open-source";
import { eventsIn, type StoredFile } from "../read-back";

export interface SearchJob {
  store: string;
  /** Each with events of one source. */
  reads: { file: StoredFile; locators: Locator[] }[];
}

export interface SearchResult {
  /** Of the events in which the rules recognise a secret. */
  rows: number[];
  /** How many events could not be read. */
  unread: number;
}

type OpenSource = (file: StoredFile, locator: Locator) => Files | undefined;

/** By default it opens this machine's files. */
function runSearch({ store, reads }: SearchJob, discovery: Discovery, open: OpenSource = filesOf): SearchResult {
  const redactor = new Redactions(store).redactor();
  const result: SearchResult = { rows: [], unread: 0 };
  for (const { file, locators } of reads) {
    const events = eventsIn((first) => open(file, first)?.through(redactor), locators);
    const byKey = new Map(events.map((event) => [keyOf(event.id), event]));
    for (const { event: row, key } of locators) {
      const event = byKey.get(key);
      if (!event) result.unread++;
      else if (discovery.reveals(event)) result.rows.push(row);
    }
  }
  return result;
}

/** For a thread that runs one job after another. */
export function searcher(open?: OpenSource): (job: SearchJob) => SearchResult {
  const discovery = new Discovery();
  return (job) => runSearch(job, discovery, open);
}
