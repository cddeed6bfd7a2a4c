import { linesIn } from "../../model/blame";
import type { BlamedChange } from "../../model/change-set";
import { type Claim, type ClaimedRange, claimKey } from "../../model/claims";
import { groupBy } from "../../model/collections";
import type { Session } from "../../model/session";
import { claimCaveat, claimCommit, claimTitle, namedLines } from "../claim-wording";
import { plural } from "../format";
import { dotted, joined, lines, paragraphs } from "../joined";
import { terminalLine } from "../terminal-text";
import type { ListLayout } from "./sessions";
import { fitLine } from "./table";

/** Ids and links are never cut, so that they can be copied. */
function claimText(claim: Claim, sessions: readonly Session[], { width, shortId }: ListLayout): string {
  return lines(
    fitLine(dotted(claimTitle(claim), claimCommit(claim)), width),
    ...namedLines(claim, sessions).map(
      ({ text, session }) =>
        `  ${session ? fitLine(dotted(shortId(session.id), text), width - 2) : terminalLine(text)}`,
    ),
  );
}

const trailerCaveat = (claims: readonly Claim[]) =>
  claims.filter(({ source }) => source === "trailer").map(claimCaveat)[0];

/** Each claim once, oldest first. */
export function claimsKey(claims: readonly ClaimedRange[], sessions: readonly Session[], layout: ListLayout): string {
  const distinct = [...groupBy(claims, claimKey).values()].map(([first]) => first);
  distinct.sort((a, b) => a.timestamp.localeCompare(b.timestamp));
  return lines(...distinct.map((claim) => claimText(claim, sessions, layout)), trailerCaveat(claims));
}

/** What git says of the added lines that no transcript covers. Empty if it says nothing. */
export function claimedChangesText(files: readonly BlamedChange[], layout: ListLayout): string {
  const parts = files.flatMap((file) => (file.claims ?? []).map((claim) => ({ ...claim, file })));
  const groups = [...groupBy(parts, claimKey).values()].map((own) =>
    lines(
      claimText(own[0], own[0].file.sessions, layout),
      ...[...groupBy(own, ({ file }) => file.label)].map(
        ([label, ranges]) => `    ${joined("  ", [plural(linesIn(ranges), "line"), terminalLine(label)])}`,
      ),
    ),
  );
  if (groups.length === 0) return "";
  return paragraphs("Of the added lines that no transcript covers, git says:", ...groups, trailerCaveat(parts));
}
