import type { FileBlame } from "../model/blame";
import { type ClaimedRange, type NamedSession, writerOf } from "../model/claims";
import { present } from "../model/text";

type NotedRange = Omit<ClaimedRange, "named" | "subject" | "author"> & NamedSession;

/** A program takes `ranges` for who wrote the lines. So only a note that gives the session and its agent goes there. */
function asRange(claim: ClaimedRange) {
  const { sessionId, agent, model, author } = writerOf(claim) ?? {};
  if (sessionId === undefined || agent === undefined) return [];
  const { start, end, source, commit, timestamp } = claim;
  return [present<NotedRange>({ start, end, sessionId, agent, timestamp, model, source, commit, author })];
}

/** A file's blame as `--json` prints it. No line is in both `ranges` and `claims`. */
export function blameJson<Blame extends FileBlame>(blame: Blame) {
  const { ranges, claims = [] } = blame;
  const others = claims.filter((claim) => asRange(claim).length === 0);
  return {
    ...blame,
    ranges: [...ranges, ...claims.flatMap(asRange)].sort((a, b) => a.start - b.start),
    claims: others.length > 0 ? others : undefined,
  };
}
