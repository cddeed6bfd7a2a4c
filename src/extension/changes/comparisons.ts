// A session's changes as the pairs of texts that a diff editor shows.
import type { Hunk } from "../../model/changes";
import { sideOf } from "../../model/rebuild/apply";
import type { ChangedFile, ChangePart } from "../../model/rebuild/rebuild";
import { dotted } from "../../report/joined";

export interface Comparison {
  file: ChangedFile;
  /** Why this is not simply the whole file before and after, in a few words. */
  caveat: string;
  /** The texts are hunks and notes, not files. */
  isExcerpt?: boolean;
  /** Null where there is no file. */
  before: string | null;
  after: string | null;
}

/** The same on both sides, so that it never shows as a change. */
const aside = (text: string) => `⋯ ${text.replace(/\s+/g, " ")} ⋯`;

function excerpts(
  hunks: readonly Hunk[],
  notes: readonly string[],
): Pick<Comparison, "isExcerpt" | "before" | "after"> {
  const heading = ({ oldStart, newStart = oldStart }: Hunk) =>
    aside(newStart ? `line ${newStart}` : "line not recorded");
  const text = (side: "-" | "+") =>
    [...notes.map(aside), ...hunks.flatMap((hunk) => [heading(hunk), ...sideOf(hunk, side)]), ""].join("\n");
  return { isExcerpt: true, before: text("-"), after: text("+") };
}

/** Hunks that follow one another share a comparison. */
function joined(parts: readonly ChangePart[]): ChangePart[] {
  const result: ChangePart[] = [];
  for (const { texts, hunks } of parts) {
    const last = result.at(-1);
    if (!texts && last && !last.texts) last.hunks = last.hunks.concat(hunks);
    else result.push({ texts, hunks });
  }
  return result;
}

export function comparisonsOf(file: ChangedFile): Comparison[] {
  const { status, rebuilt, notes } = file;
  const parts = joined(file.parts);
  if (parts.length === 0) {
    const caveat = rebuilt ? "only moved" : status === "deleted" ? "deleted, text not recorded" : "not recorded";
    return [{ file, caveat, ...excerpts([], rebuilt ? ["Moved, with no change to its text."] : notes) }];
  }
  const hasUnseenEdits = !rebuilt && parts.length === 1 && parts[0]?.texts !== undefined;
  return parts.map(({ texts, hunks }, i) => ({
    file,
    caveat: dotted(
      parts.length > 1 && `part ${i + 1} of ${parts.length}`,
      !texts && (status === "written" && i === 0 ? "earlier text unknown" : "hunks only"),
      hasUnseenEdits && "some edits not recorded",
    ),
    ...(texts ?? excerpts(hunks, notes)),
  }));
}
