// What became of each session's lines in one file.
import type { EditLines, Work } from "../model/analytics/survival";
import { splitLines } from "../model/changes";
import { groupBy } from "../model/collections";
import { withoutSpace } from "../model/text";
import { CLOCK_MS } from "./committed";
import type { Edit } from "./edits";
import { DISTINCTIVE_SAMPLE, distinctivenessOf } from "./weights";
import { subtractLines, writtenLines } from "./written";

const MOST_SAMPLES = 20;

interface TodaysLine {
  /** Its text without white space. */
  content: string;
  author: number | undefined;
  committedAt: number;
}

/** A few of the lines, spread evenly, and distinctive ones if there are any. */
function samplesOf(lines: readonly string[]): string[] {
  const distinctive = lines.filter((line) => distinctivenessOf(line) >= DISTINCTIVE_SAMPLE);
  const chosen = distinctive.length > 0 ? distinctive : lines;
  return chosen.filter((_, i) => i % Math.ceil(chosen.length / MOST_SAMPLES) === 0);
}

/** A rewrite that does not show the old text seems to add the lines that were committed before it. These are those. */
function linesCarriedBy({ kind, time = 0 }: Edit, unclaimed: readonly TodaysLine[]): string[] {
  if (kind !== "overwrite") return [];
  return unclaimed.filter(({ committedAt }) => committedAt + CLOCK_MS <= time).map(({ content }) => content);
}

function compare(written: readonly string[], surviving: readonly string[]) {
  // Blame may find more than the edits show: a formatter wraps a line, or a replacement applies in many places.
  const missing = Math.max(0, written.length - surviving.length);
  const samples = missing > 0 ? samplesOf(subtractLines(written, surviving)) : [];
  return { surviving: surviving.length, missing, samples };
}

/** One `Work` for each session and model. `authors` is what `blameLines` gives for the other three arguments. */
export function worksIn(
  text: string,
  edits: readonly (Edit & { sessionId: string; model?: string; eventKey: number })[],
  authors: readonly (number | undefined)[],
  committedAt: readonly (number | undefined)[],
): Work[] {
  const today = splitLines(text)
    .map((line, i) => ({ content: withoutSpace(line), author: authors[i], committedAt: committedAt[i] ?? Infinity }))
    .filter(({ content }) => content !== "");
  const byAuthor = groupBy(today, ({ author }) => author);
  const unclaimed = byAuthor.get(undefined) ?? [];
  const written = writtenLines(edits);
  const outcomes = edits.map((edit, i) => ({
    edit,
    written: subtractLines(written[i] ?? [], linesCarriedBy(edit, unclaimed)),
    surviving: byAuthor.get(i)?.map(({ content }) => content) ?? [],
  }));

  const works: Work[] = [];
  for (const own of groupBy(outcomes, ({ edit }) => `${edit.sessionId}\0${edit.model ?? ""}`).values()) {
    const { sessionId, model = "" } = own[0].edit;
    const counts = compare(
      own.flatMap((outcome) => outcome.written),
      own.flatMap((outcome) => outcome.surviving),
    );
    if (counts.surviving + counts.missing === 0) continue;
    let unassigned = counts.missing;
    const byEdit = own.map(({ edit, written, surviving }): EditLines => {
      const missing = Math.min(unassigned, Math.max(0, written.length - surviving.length));
      unassigned -= missing;
      return [edit.eventKey, surviving.length, missing];
    });
    works.push({ sessionId, model, ...counts, byEdit });
  }
  return works;
}
