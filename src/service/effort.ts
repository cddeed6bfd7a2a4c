import { QUESTION_TOOLS } from "../agents/questions";
import { contextSizes } from "../model/context-size";
import { type Examples, sumSetbacks, sumTime, sumTools } from "../model/effort";
import { LISTED, summariseEffort } from "../model/effort-summary";
import type { Failure } from "../model/facts";
import { repeatsOf } from "../model/file-effort";
import { eventIdOf } from "../model/indexed";
import type { Effort, FileFigures, ToolFigures } from "../model/insights";
import type { SessionFilter } from "../model/session";
import type { Catalog } from "./catalog";
import { locatedFiles } from "./effort-files";
import type { Engine } from "./engine";

type Of = string | SessionFilter;

async function summariesOf({ index }: Engine, catalog: Catalog, of: Of) {
  const entries = typeof of === "string" ? [catalog.require(of)] : (await catalog.select(of)).slice(0, of.limit);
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
      timestamp: time === undefined ? undefined : new Date(time).toISOString(),
      name,
      text: excerpt,
      error: (failure && (JSON.parse(failure) as Failure)[2]) || undefined,
    };
  };
}

export async function effort(engine: Engine, catalog: Catalog, of: Of): Promise<Effort> {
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
