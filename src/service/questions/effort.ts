import { QUESTION_TOOLS } from "../../agents/agents";
import { contextSizes } from "../../model/analytics/context-size";
import { type Examples, sumSetbacks, sumTime, sumTools } from "../../model/analytics/effort";
import { LISTED } from "../../model/analytics/effort-summary";
import { repeatsOf } from "../../model/analytics/file-effort";
import type { Effort, FileFigures, ToolFigures } from "../../model/analytics/insights";
import { parseIndexed } from "../../model/errors";
import type { Failure } from "../../model/facts";
import { eventIdOf, keyOf } from "../../model/indexed";
import { timestampOf } from "../../model/text";
import type { Selection } from "../../store/tallies";
import type { Context } from "../context";
import { locatedFiles } from "./effort-files";
import { type Of, selectionOf } from "./spend";

const summariesOf = ({ index }: Context, selection: Selection) => index.efforts.summaries(selection, QUESTION_TOOLS);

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
  const { index, places, catalog } = context;
  const selection = selectionOf(context, of);
  if (typeof of === "string") {
    const events = index.efforts.ownEvents(catalog.require(of).row)?.events ?? [];
    return { ...sumEffort(context, selection), context: contextSizes(events.map(({ facts }) => facts)) };
  }
  const basis = [selection, index.sources.revision(), places.basis, Math.floor(Date.now() / HOUR_MS)];
  const stamp = `${String(keyOf(JSON.stringify(basis)))}\n`;
  const kept = index.cached("effort");
  if (kept?.startsWith(stamp)) return parseIndexed(kept.slice(stamp.length)) as Effort;
  const summed = sumEffort(context, selection);
  index.cache("effort", stamp + JSON.stringify(summed));
  return summed;
}

function sumEffort(context: Context, selection: Selection): Effort {
  const bySession = summariesOf(context, selection);
  const summaries = [...bySession.values()];
  const examples = examplesIn(context);
  const files = locatedFiles(context, bySession, LISTED).filter((file) => repeatsOf(file) > 0);
  return { struggles: { files, ...sumSetbacks(summaries, examples) }, time: sumTime(summaries, examples) };
}

export const toolFigures = (context: Context, of: Of): ToolFigures[] =>
  sumTools([...summariesOf(context, selectionOf(context, of)).values()], examplesIn(context));

export const fileFigures = (context: Context, of: Of): FileFigures[] =>
  locatedFiles(context, summariesOf(context, selectionOf(context, of)), Infinity);
