import type * as vscode from "vscode";
import type { IndexProgress } from "../model/answers";
import type { Change } from "../model/change";
import type { RemoteService } from "../service/process/rpc";

/** What every feature of the extension is built on. */
export interface App {
  readonly context: vscode.ExtensionContext;
  /** Answers at once from what is indexed so far. */
  readonly service: RemoteService;
  /** Transcript text stays out of it. */
  readonly log: vscode.LogOutputChannel;
  /** The index has changed, or the settings, the open folders or their trust. Views listen through `followChanges`. */
  readonly onDidChange: vscode.Event<Change>;
  readonly indexState: IndexState;
  readonly onDidChangeIndexState: vscode.Event<void>;
  /** The paths of the open folders. */
  workspace(): string[];
  /** Brings the index up to date. */
  refresh(): Promise<void>;
}

export type IndexState = { kind: "reading"; progress?: IndexProgress } | { kind: "ready" } | { kind: "failed" };

/** "15% read" while there is something to count. A view's header has room for little more than the figure. */
export function progressText(state: IndexState): string | undefined {
  if (state.kind !== "reading" || !state.progress) return undefined;
  return `${Math.floor((100 * state.progress.doneFiles) / state.progress.totalFiles)}% read`;
}
