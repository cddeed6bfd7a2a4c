// Which secrets sessions reveal.
import { setImmediate } from "node:timers/promises";
import pMap from "p-map";
import { readerNamed } from "../../agents/agents";
import { batchesOf, groupBy } from "../../model/collections";
import { parseIndexed } from "../../model/errors";
import { type Secret, secretsIn } from "../../report/secrets/find-secrets";
import { distinctOf } from "../../report/secrets/mask-secrets";
import type { Locator } from "../../store/index-store";
import type { StoredSession } from "../../store/sessions";
import { LOCAL_ORIGIN } from "../../store/source-tables";
import type { Context } from "../context";
import { ReadWorker } from "../indexing/read-pool";
import { filesAt, readEvents, storedFileOf } from "../read-back";
import { searcher, type SearchJob, type SearchResult } from "./search-job";

/** Raise it when the rules find more, so that sessions are searched again. */
const RULES_VERSION = 1;
/** Bounds the memory that a long session takes. */
export const EVENTS_AT_ONCE = 1000;
/** Fewer are searched sooner than a worker starts. */
const WORTH_A_WORKER = 20;
/** So that the worker has a job while this thread is busy with its own. */
const WORKER_JOBS = 4;

const keyOf = ({ row }: StoredSession) => `secrets ${String(row)}`;
const revisionOf = ({ index }: Context, { row, session }: StoredSession) =>
  [RULES_VERSION, session.promptCount, session.toolCalls, index.moments.revision(row)].join();

/** The index remembers where the rules found something, and not what. */
function remembered(context: Context, entry: StoredSession): SearchResult | undefined {
  const known = parseIndexed(context.index.cached(keyOf(entry)) ?? "null") as {
    revision: string;
    rows: number[];
  } | null;
  return known?.revision === revisionOf(context, entry) ? { rows: known.rows, unread: 0 } : undefined;
}

function jobFor({ index }: Context, { row }: StoredSession): SearchJob {
  const locators = index.locators(index.moments.rowsOf(row));
  const reads = [...groupBy(locators, ({ source }) => source).values()].flatMap((own) => {
    const file = storedFileOf(index, own[0]);
    // Only a log can be read in parts.
    const parts: Locator[][] =
      "record" in (readerNamed(own[0].format)?.format ?? {}) ? batchesOf(own, EVENTS_AT_ONCE) : [own];
    return parts.map((some) => ({ file, locators: some }));
  });
  return { store: index.store, reads };
}

/** On this thread and, if they are many, on a second one. */
async function search(context: Context, entries: readonly StoredSession[]): Promise<Map<StoredSession, SearchResult>> {
  const worker = entries.length >= WORTH_A_WORKER ? new ReadWorker<SearchJob, SearchResult>("search") : undefined;
  const searchHere = searcher((_, locator) => filesAt(context, locator));
  const run = async (entry: StoredSession): Promise<[StoredSession, SearchResult]> => {
    // Other questions get their turn in between.
    await setImmediate(undefined, { signal: context.signal });
    const revision = revisionOf(context, entry);
    const job = jobFor(context, entry);
    const isLocal = job.reads.every(({ locators }) => locators[0]?.origin === LOCAL_ORIGIN);
    const result = worker && isLocal && worker.waiting.length < WORKER_JOBS ? await worker.run(job) : searchHere(job);
    if (result.unread === 0) context.index.cache(keyOf(entry), JSON.stringify({ revision, rows: result.rows }));
    return [entry, result];
  };
  try {
    return new Map(await pMap(entries, run, { concurrency: WORKER_JOBS + 1 }));
  } finally {
    await worker?.close();
  }
}

export interface SessionSecrets {
  entry: StoredSession;
  secrets: Secret[];
  /** How many of its events could not be read. */
  unread: number;
}

/** A session is read whole the first time, and again when it has changed. */
export async function secretsOfSessions(
  context: Context,
  entries: readonly StoredSession[],
): Promise<SessionSecrets[]> {
  const known = new Map(entries.map((entry) => [entry, remembered(context, entry)]));
  const searched = await search(
    context,
    [...known.keys()].filter((entry) => !known.get(entry)),
  );
  return [...known].map(([entry, result = searched.get(entry)]) => {
    const inEvents = batchesOf(result?.rows ?? [], EVENTS_AT_ONCE).flatMap((rows) =>
      secretsIn([...readEvents(context, rows).values()]),
    );
    const all = distinctOf([...inEvents, ...secretsIn(entry.session)]);
    // A command may well pass the session's id as a token.
    return { entry, secrets: all.filter(({ value }) => value !== entry.session.id), unread: result?.unread ?? 0 };
  });
}
