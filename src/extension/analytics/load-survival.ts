import type { Survival } from "../../model/analytics/insights";
import { mostLostFirst } from "../../model/analytics/survival";
import { whyUntraced } from "../../report/analytics-figures";
import { MOST_ROWS, type Query, type SurvivalState } from "../../report/analytics/analytics-report";
import type { RemoteService } from "../../service/process/rpc";
import { subjectOf } from "./load-report";

const PROGRESS_MS = 400;

/** The sessions that head the list in either of its orders. */
function listedSessions({ bySession }: Survival): Survival["bySession"] {
  const mostLost = new Set(bySession.toSorted(mostLostFirst).slice(0, MOST_ROWS));
  return bySession.filter((row, place) => place < MOST_ROWS || mostLost.has(row));
}

export async function loadSurvival(
  service: RemoteService,
  folders: string[],
  query: Query,
  onProgress: (state: SurvivalState) => unknown,
): Promise<SurvivalState> {
  let isDone = false;
  const tell = async () => {
    const progress = await service.survivalProgress();
    if (progress && !isDone) onProgress({ kind: "working", progress });
  };
  // Whatever breaks the progress also breaks the answer, which reports it.
  const polling = setInterval(() => void tell().catch(() => undefined), PROGRESS_MS);
  try {
    const survival = await service.survival(subjectOf(query, folders), folders);
    const reason = whyUntraced(survival);
    if (reason) return { kind: "unavailable", reason };
    return { kind: "ready", survival: { ...survival, bySession: listedSessions(survival) } };
  } finally {
    isDone = true;
    clearInterval(polling);
  }
}
