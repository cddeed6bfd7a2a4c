import * as vscode from "vscode";
import type { App } from "../app";
import { progressText } from "../index-state";
import { showMoreRow } from "../rows/row";
import { RowTree, type Content } from "../rows/row-tree";
import { dayRows } from "./session-rows";

const PAGE_SIZE = 200;

/** This workspace's sessions, newest first. */
export class SessionsView implements vscode.Disposable {
  private readonly tree: RowTree;
  private readonly owned: vscode.Disposable;
  private shown = PAGE_SIZE;

  constructor(private readonly app: App) {
    this.tree = new RowTree(app, "backstory.sessions", () => this.load());
    this.owned = vscode.Disposable.from(
      this.tree,
      app.onDidChangeIndexState(() => this.describe()),
    );
  }

  showMore(): void {
    this.shown += PAGE_SIZE;
    this.tree.redraw();
  }

  dispose(): void {
    this.owned.dispose();
  }

  private describe(): void {
    const { indexState } = this.app;
    this.tree.view.description = indexState.kind === "failed" ? "Could not update" : progressText(indexState);
  }

  private async load(): Promise<Content> {
    const { service, indexState } = this.app;
    const { shown } = this;
    const workspace = this.app.workspace();
    if (workspace.length === 0) return { empty: "noFolder" };
    const sessions = await service.listSessions({ workspace, limit: shown + 1 });
    if (sessions.length === 0) {
      if (indexState.kind !== "ready") return { empty: indexState.kind };
      return { empty: indexState.sessions > 0 ? "elsewhere" : "noTranscripts" };
    }
    const rows = dayRows(sessions.slice(0, shown), (id) => service.sessionFiles(id), Date.now());
    return sessions.length > shown ? [...rows, showMoreRow(["backstory.showMoreSessions"])] : rows;
  }
}
