import type { IndexProgress } from "../model/answers";
import { formatCount } from "../report/format";

export type IndexState = { kind: "reading"; progress?: IndexProgress } | { kind: "ready" } | { kind: "failed" };

/** "Reading 40 of 273…" while there is something to count. */
export function progressText(state: IndexState): string | undefined {
  if (state.kind !== "reading" || !state.progress) return undefined;
  return `Reading ${formatCount(state.progress.doneFiles)} of ${formatCount(state.progress.totalFiles)}…`;
}
