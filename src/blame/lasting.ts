// What became of each session's lines in one file.
import type { Work } from "../model/analytics/survival";
import { splitLines } from "../model/changes";
import { groupBy } from "../model/collections";
import { withoutSpace } from "../model/text";
import { CLOCK_MS } from "./committed";
import type { Edit } from "./edits";
import { substanceOf } from "./vocabulary";
import { Bag, writtenLines } from "./written";

const MOST_SAMPLES = 20;
const TELLING_LINE = 0.4;

/** Spread evenly, and telling ones if there are any. */
function samplesOf(lines: readonly string[]): string[] {
  const telling = lines.filter((line) => substanceOf(line) >= TELLING_LINE);
  const chosen = telling.length > 0 ? telling : lines;
  return chosen.filter((_, i) => i % Math.ceil(chosen.length / MOST_SAMPLES) === 0);
}

/** One for each session and model. `authors` are what `blameLines` makes of the other three. */
export function worksIn(
  text: string,
  edits: readonly (Edit & { sessionId: string; model?: string })[],
  authors: readonly (number | undefined)[],
  committedAt: readonly (number | undefined)[],
): Work[] {
  const today = splitLines(text).map((line, i) => ({
    essence: withoutSpace(line),
    author: authors[i],
    time: committedAt[i] ?? Infinity,
  }));
  const byAuthor = groupBy(
    today.filter(({ essence }) => essence !== ""),
    ({ author }) => author,
  );
  const written = writtenLines(edits);
  const parts = edits.map((edit, i) => {
    // A rewrite that does not show the old text seems to add the lines that were committed before it.
    const unclaimed = edit.kind === "overwrite" ? (byAuthor.get(undefined) ?? []) : [];
    const carried = new Bag(unclaimed.filter(({ time }) => time + CLOCK_MS <= (edit.time ?? 0)).map((l) => l.essence));
    const surviving = byAuthor.get(i)?.map(({ essence }) => essence) ?? [];
    return { edit, surviving, written: written[i]?.filter((line) => !carried.take(line)) ?? [] };
  });
  return [...groupBy(parts, ({ edit }) => `${edit.sessionId}\0${edit.model ?? ""}`).values()].flatMap((own) => {
    const { sessionId, model = "" } = own[0].edit;
    const [all, surviving] = [own.flatMap((part) => part.written), own.flatMap((part) => part.surviving)];
    // Blame may find more than the edits show: a formatter wraps a line, or a replacement applies in many places.
    const missing = Math.max(0, all.length - surviving.length);
    const left = new Bag(surviving);
    const samples = missing > 0 ? samplesOf(all.filter((line) => !left.take(line))) : [];
    return missing + surviving.length > 0 ? { sessionId, model, surviving: surviving.length, missing, samples } : [];
  });
}
