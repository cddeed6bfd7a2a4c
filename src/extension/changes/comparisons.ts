// A session's changes as the pairs of texts that a diff editor shows.
import type { Hunk } from "../../model/changes";
import { sideOf } from "../../model/rebuild/apply";
import type { ChangedFile } from "../../model/rebuild/rebuild";
import { dotted } from "../../report/joined";
import { isStillChanged } from "../../report/wording";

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

function caveatWithoutDiff(file: ChangedFile): string {
  if (!isStillChanged(file)) return file.status;
  return file.rebuilt ? "only moved" : "not recorded";
}

/** One for each file, so that the editor counts files. Parts that no whole text joins are shown as their hunks. */
export function comparisonOf(file: ChangedFile): Comparison {
  const { status, rebuilt, notes, parts, undone, unconfirmed } = file;
  const [first] = parts;
  if (!first) {
    const told = notes.length > 0 ? notes : ["Moved, with no change to its text."];
    return { file, caveat: caveatWithoutDiff(file), ...excerpts([], told) };
  }
  const doubts = dotted(undone && `${undone} undone`, unconfirmed && "unconfirmed");
  if (parts.length === 1 && first.texts) {
    return { file, caveat: dotted(doubts, !rebuilt && !unconfirmed && "some edits not recorded"), ...first.texts };
  }
  const gap = status === "written" ? "earlier text unknown" : "hunks only";
  const hunks = parts.flatMap((part) => part.hunks);
  return { file, caveat: dotted(status === "deleted" && status, doubts, gap), ...excerpts(hunks, notes) };
}
