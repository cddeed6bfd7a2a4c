import type { IndexProgress } from "../model/answers";

export type IndexState = { kind: "reading"; progress?: IndexProgress } | { kind: "ready" } | { kind: "failed" };

/** "15% read" while there is something to count. A view's header has room for little more than the figure. */
export function progressText(state: IndexState): string | undefined {
  if (state.kind !== "reading" || !state.progress) return undefined;
  return `${Math.floor((100 * state.progress.doneFiles) / state.progress.totalFiles)}% read`;
}
