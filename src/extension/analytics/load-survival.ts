import { UserError } from "../../model/errors";
import { MOST_ROWS, type Query, type SurvivalState } from "../../report/analytics/analytics-report";
import type { RemoteService } from "../../service/process/rpc";
import { subjectOf } from "./load-report";

const PROGRESS_MS = 400;

/** Only the open folders have a working tree to compare with, so other projects are left out. */
export async function loadSurvival(
  service: RemoteService,
  folders: string[],
  query: Query,
  onProgress: (state: SurvivalState) => unknown,
): Promise<SurvivalState> {
  if (folders.length === 0) throw new UserError("Open a repository to see which of its lines lasted.");
  let isDone = false;
  const tell = async () => {
    const progress = await service.survivalProgress();
    if (progress && !isDone) onProgress({ kind: "working", progress });
  };
  // Whatever breaks the progress also breaks the answer, which reports it.
  const polling = setInterval(() => void tell().catch(() => undefined), PROGRESS_MS);
  try {
    const survival = await service.survival(subjectOf({ ...query, scope: undefined }, folders), folders);
    return { kind: "ready", survival: { ...survival, bySession: survival.bySession.slice(0, MOST_ROWS) } };
  } finally {
    isDone = true;
    clearInterval(polling);
  }
}
