// The files of a session, each to be read from its start through a filter.
import { readerNamed } from "../../agents/agents";
import type { BytesFilter } from "../../agents/reading/filtered";
import { readStep, type Step } from "../../agents/reading/read-source";
import { groupBy } from "../../model/collections";
import type { StoredSession } from "../../store/sessions";
import { transcriptOf } from "../archive/open-source";
import type { Context } from "../context";
import { filesAt } from "../read-back";

/** Without a filter, it is read as it is. Throws if the file is unreadable. */
export type WholeSource = (filter?: BytesFilter) => Step;

export function wholeSourcesOf(context: Context, { row }: StoredSession): WholeSource[] {
  const { index } = context;
  const bySource = groupBy(index.locators(index.moments.rowsOf(row)), ({ source }) => source);
  return [...bySource.values()].flatMap(([locator]): WholeSource | [] => {
    const format = readerNamed(locator.format)?.format;
    const files = filesAt(context, locator);
    if (!format || !files) return [];
    const source = { path: transcriptOf(locator.path), part: locator.part || undefined };
    return (filter) => readStep(format, { ...source, files: files.through(filter) });
  });
}
