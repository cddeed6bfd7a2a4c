import type { SessionFilter } from "../model/session";
import { plural } from "../report/format";
import { terminalLine } from "../report/terminal-text";
import type { SessionService } from "../service/session-service";

export const NO_TRANSCRIPTS =
  "No sessions found. `backstory doctor` lists the folders that were searched; --transcripts DIR adds one.";

/** Says why a question had no answer, and what to try. `unmatched` is for when there were sessions to look in. */
export async function explainEmpty(
  service: SessionService,
  filter: SessionFilter,
  unmatched?: string,
): Promise<string> {
  const { all: total, inScope, passing } = await service.countSessions(filter);
  if (total === 0) return NO_TRANSCRIPTS;
  if (inScope === 0) return `No sessions here. --all covers the ${plural(total, "session")} of other projects.`;
  const widen = inScope < total ? " --all covers every project." : "";
  if (passing === 0) return `No session passes these filters, out of ${plural(inScope, "session")}.${widen}`;
  if (filter.limit === 0 || unmatched === undefined) return "No sessions to show.";
  return `${terminalLine(unmatched)} Looked in ${plural(passing, "session")}.${widen}`;
}
