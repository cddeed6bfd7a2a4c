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
import type { Context } from "../context";
import { locatedFiles } from "./effort-files";

type Of = string | SessionFilter;

function summariesOf({ index, catalog }: Context, of: Of) {
  const entries = catalog.chosen(of);
  const rows = entries.map(({ row }) => row);
  const byRow = index.efforts.summaries(rows, (events, uses) => summariseEffort(events, uses, QUESTION_TOOLS));
  return { entries, summaries: rows.flatMap((row) => byRow.get(row) ?? []) };
}

function examplesIn({ index, catalog }: Context): Examples {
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
export function effort(context: Context, of: Of): Effort {
  if (typeof of === "string") return sumEffort(context, of);
  const { index, places, catalog } = context;
  const rows = catalog.rows(of);
  const basis = [rows, index.sources.revision(), places.basis, Math.floor(Date.now() / HOUR_MS)];
  const stamp = `${String(keyOf(JSON.stringify(basis)))}\n`;
  const kept = index.cached("effort");
  if (kept?.startsWith(stamp)) return parseIndexed(kept.slice(stamp.length)) as Effort;
  const summed = sumEffort(context, of);
  index.cache("effort", stamp + JSON.stringify(summed));
  return summed;
}

function sumEffort(context: Context, of: Of): Effort {
  const { entries, summaries } = summariesOf(context, of);
  const examples = examplesIn(context);
  const setbacks = sumSetbacks(summaries, examples);
  const time = sumTime(summaries, examples);
  const only = typeof of === "string" ? entries[0] : undefined;
  const sizes = only && contextSizes(context.index.efforts.mainConversation(only.row));
  const files = locatedFiles(context, entries, summaries, LISTED).filter((file) => repeatsOf(file) > 0);
  return { struggles: { files, ...setbacks }, time, ...(sizes && { context: sizes }) };
}

export function toolFigures(context: Context, of: Of): ToolFigures[] {
  return sumTools(summariesOf(context, of).summaries, examplesIn(context));
}

export function fileFigures(context: Context, of: Of): FileFigures[] {
  const { entries, summaries } = summariesOf(context, of);
  return locatedFiles(context, entries, summaries, Infinity);
}
