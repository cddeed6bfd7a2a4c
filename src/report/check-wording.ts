// Phrases about checks that the terminal, the description and the editor share.
import type { ReviewedChanges } from "../model/change-set";
import type { Check, CheckOutcome } from "../model/checks";
import { sumOf } from "../model/collections";
import { plural } from "./format";

export const OUTCOMES: Record<CheckOutcome, string> = {
  passed: "passed",
  failed: "failed",
  hidden: "unknown",
  inFailedLine: "unknown",
  conditional: "unknown",
  unfinished: "unknown",
};

const DOUBTS: Partial<Record<CheckOutcome, string>> = {
  hidden: "the command line hides its exit status",
  inFailedLine: "the command line failed, at this step or another",
  conditional: "it may not have run",
  unfinished: "it was not seen to end",
};

/** What qualifies the outcome. */
export const caveatsOf = ({ outcome, outputShowsFailure, earlierOutcome, isPartial }: Check): string[] =>
  [
    DOUBTS[outcome],
    outputShowsFailure && "its output reports failures",
    earlierOutcome && `an earlier run on the same code ${OUTCOMES[earlierOutcome]}`,
    isPartial && "a partial run",
  ].flatMap((caveat) => caveat ?? []);

/** "2 files edited since" */
export const editsSince = ({ editedAfter }: Check): string =>
  editedAfter.length === 0 ? "no edits since" : `${plural(editedAfter.length, "file")} edited since`;

/** What the checks leave open. */
export function checksNote({ head, files, checks }: ReviewedChanges): string | undefined {
  if (checks.length === 0) return "No transcript shows a test, lint or build command run on these changes.";
  const unclaimed = files.flatMap(({ shares }) => shares.filter(({ sessionId }) => sessionId === undefined));
  // A pending file tells by itself when it was last saved, but not when it was deleted or renamed.
  const lineCount = head === undefined ? 0 : sumOf(unclaimed, ({ added, removed }) => added + removed);
  if (lineCount > 0) return `No session made ${plural(lineCount, "changed line")}, which may be newer than these runs.`;
  const moved = files.filter(
    ({ status, shares }) =>
      (status === "deleted" || status === "renamed") && shares.every(({ sessionId }) => !sessionId),
  );
  if (moved.length === 0) return undefined;
  return `${plural(moved.length, "file")} may have been deleted or renamed after these runs: no transcript tells when.`;
}
