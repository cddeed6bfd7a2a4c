// Completes a file's blame with what git says. Where a named session's own edit shows the line, it is that edit's.
import { CLOCK_MS } from "../../blame/committed";
import { DISTINCTIVE_REMOVAL, distinctivenessOf } from "../../blame/weights";
import { splitLines } from "../../model/changes";
import type { Claim, ClaimedRange, ClaimSource } from "../../model/claims";
import { entryOf } from "../../model/collections";
import { withoutSpace } from "../../model/text";
import { markedLinesOf } from "../../model/why/excerpt";
import type { Context } from "../context";
import type { Write } from "../questions/writes";
import { type ClaimedText, type CommittedClaim, lineClaims } from "./line-claims";

/** Each is by line, from 0. */
export interface Attribution {
  /** The index of the line's edit. */
  authors: (number | undefined)[];
  /** What named the session of an edit that the transcripts alone did not settle. */
  sources: (ClaimSource | undefined)[];
  /** Only of lines that have no edit. */
  claims: (Claim | undefined)[];
}

interface Blamed extends ClaimedText {
  edits: readonly Write[];
  authors: readonly (number | undefined)[];
  /** Drops an edit that may only have carried the line. */
  ifCertain: (author: number | undefined, line: number) => number | undefined;
}

/** A line that an edit added, with its neighbours there. None has white space. */
interface Addition {
  edit: number;
  above?: string;
  below?: string;
}

/** By the line's text, oldest first. */
function additionsOf(edits: readonly Write[]): Map<string, Addition[]> {
  const additions = new Map<string, Addition[]>();
  edits.forEach((write, edit) => {
    for (const hunk of markedLinesOf(write)) {
      const side = hunk.filter((line) => !line.startsWith("-"));
      const texts = side.map((line) => withoutSpace(line.slice(1)));
      texts.forEach((text, at) => {
        if (!side[at]?.startsWith("+")) return;
        entryOf(additions, text, () => []).push({ edit, above: texts[at - 1], below: texts[at + 1] });
      });
    }
  });
  return additions;
}

/** Finds the edit of a named session that added a line before its commit. A common line needs its neighbours there. */
function confirmerOf({ text, edits }: Blamed) {
  const texts = splitLines(text).map(withoutSpace);
  const additions = additionsOf(edits);
  return (line: number, { claim, time }: CommittedClaim): number | undefined => {
    const own = texts[line] ?? "";
    const candidates = (additions.get(own) ?? []).filter(({ edit }) => {
      const write = edits[edit];
      return (
        claim.named.some(({ sessionId }) => sessionId === write?.sessionId) && (write?.time ?? 0) < time + CLOCK_MS
      );
    });
    const fitting = candidates.filter(({ above, below }) => above === texts[line - 1] && below === texts[line + 1]);
    const best = fitting.length > 0 || distinctivenessOf(own) < DISTINCTIVE_REMOVAL ? fitting : candidates;
    // Among the many sessions of a squash, several may have added it.
    return new Set(best.map(({ edit }) => edits[edit]?.sessionId)).size === 1 ? best.at(-1)?.edit : undefined;
  };
}

export const byTranscripts = (authors: Blamed["authors"]): Attribution => ({
  authors: [...authors],
  sources: [],
  claims: [],
});

/** `recordedText` gives the text as its edits have it. If git fails, that is noted. */
export async function withClaims(context: Context, blamed: Blamed, recordedText: () => string): Promise<Attribution> {
  const attribution = byTranscripts(blamed.authors);
  const isOpen = (line: number) => blamed.authors[line] === undefined;
  if (!splitLines(blamed.text).some((_, line) => isOpen(line))) return attribution;
  const found = (await context.git.optional(lineClaims(context, blamed, isOpen))) ?? [];
  if (!found.some(Boolean)) return attribution;
  const confirmer = confirmerOf({ ...blamed, text: recordedText() });
  found.forEach((committed, line) => {
    if (!committed) return;
    const author = blamed.ifCertain(confirmer(line, committed), line);
    attribution.authors[line] = author;
    if (author === undefined) attribution.claims[line] = committed.claim;
    else attribution.sources[line] = committed.claim.source;
  });
  return attribution;
}

export function claimedRanges(claims: Attribution["claims"]): ClaimedRange[] {
  const ranges: ClaimedRange[] = [];
  claims.forEach((claim, line) => {
    const last = ranges.at(-1);
    if (!claim) return;
    if (last && claims[line - 1] === claim) last.end++;
    else ranges.push({ start: line + 1, end: line + 1, ...claim });
  });
  return ranges;
}
