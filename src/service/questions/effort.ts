import { QUESTION_TOOLS } from "../../agents/agents";
import { contextSizes } from "../../model/analytics/context-size";
import { type Examples, sumSetbacks, sumTime, sumTools } from "../../model/analytics/effort";
import { LISTED, summariseEffort } from "../../model/analytics/effort-summary";
import { repeatsOf } from "../../model/analytics/file-effort";
import type { Effort, FileFigures, ToolFigures } from "../../model/analytics/insights";
import { parseIndexed } from "../../model/errors";
import type { Failure } from "../../model/facts";
import { eventIdOf, keyOf } from "../../model/indexed";
import type { SessionFilter } from "../../model/session";
import { timestampOf } from "../../model/text";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";
import { locatedFiles } from "./effort-files";

type Of = string | SessionFilter;

async function summariesOf({ index }: Engine, catalog: Catalog, of: Of) {
  const entries = await catalog.chosen(of);
  const rows = entries.map(({ row }) => row);
  const byRow = index.efforts.summaries(rows, (events, uses) => summariseEffort(events, uses, QUESTION_TOOLS));
  return { entries, summaries: rows.flatMap((row) => byRow.get(row) ?? []) };
}

function examplesIn({ index }: Engine, catalog: Catalog): Examples {
  return (row) => {
    // Another process may have read its session anew just now.
    const { session = 0, key = 0, time, name = "", excerpt, failure } = index.efforts.event(row) ?? {};
    return {
      sessionId: catalog.at(session)?.session.id ?? "",
      eventId: eventIdOf(key),
      timestamp: timestampOf(time),
      name,
      text: excerpt,
      error: (failure && (parseIndexed(failure) as Failure)[2]) || undefined,
    };
  };
}

const HOUR_MS = 3_600_000;

/** The last answer is kept, since adding it up and locating its files is most of a warm `stats`. Files move, so not for long. */
export async function effort(engine: Engine, catalog: Catalog, of: Of): Promise<Effort> {
  if (typeof of === "string") return sumEffort(engine, catalog, of);
  const { index, places } = engine;
  const rows = (await catalog.chosen(of)).map(({ row }) => row);
  const basis = [rows, index.sources.revision(), places.basis, Math.floor(Date.now() / HOUR_MS)];
  const stamp = `${String(keyOf(JSON.stringify(basis)))}\n`;
  const kept = index.cached("effort");
  if (kept?.startsWith(stamp)) return parseIndexed(kept.slice(stamp.length)) as Effort;
  const summed = await sumEffort(engine, catalog, of);
  index.cache("effort", stamp + JSON.stringify(summed));
  return summed;
}

async function sumEffort(engine: Engine, catalog: Catalog, of: Of): Promise<Effort> {
  const { entries, summaries } = await summariesOf(engine, catalog, of);
  const examples = examplesIn(engine, catalog);
  const [setbacks, time] = [sumSetbacks(summaries, examples), sumTime(summaries, examples)];
  const only = typeof of === "string" ? entries[0] : undefined;
  const context = only && contextSizes(engine.index.efforts.mainConversation(only.row));
  const files = (await locatedFiles(engine, entries, summaries, LISTED)).filter((file) => repeatsOf(file) > 0);
  return { struggles: { files, ...setbacks }, time, ...(context && { context }) };
}

export async function toolFigures(engine: Engine, catalog: Catalog, of: Of): Promise<ToolFigures[]> {
  return sumTools((await summariesOf(engine, catalog, of)).summaries, examplesIn(engine, catalog));
}

export async function fileFigures(engine: Engine, catalog: Catalog, of: Of): Promise<FileFigures[]> {
  const { entries, summaries } = await summariesOf(engine, catalog, of);
  return locatedFiles(engine, entries, summaries, Infinity);
}
