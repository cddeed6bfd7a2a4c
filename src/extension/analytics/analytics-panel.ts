import * as vscode from "vscode";
import { messageOf, UserError } from "../../model/errors";
import { oneLine } from "../../model/text";
import { checkFromView, sessionIdOf, type FromView, type ToView } from "../../webview/analytics/messages";
import type { App } from "../app";
import { guarded } from "../guarded";
import { createPanel, onRestoredPanel, PagePanel, type PageKind } from "../panels/page-panel";
import { loadReport } from "./load-report";

const KIND: PageKind<FromView> = { name: "analytics", title: "Backstory Analytics", check: checkFromView };
const LONGEST_TAB_TITLE = 30;

/** The window's one analytics panel, which shows the workspace or a session and follows the index. */
export class AnalyticsPanel implements vscode.Disposable {
  private readonly owned: vscode.Disposable;
  private page: PagePanel<ToView, FromView> | undefined;
  private sessionId: string | undefined;
  private isStale = false;
  private isLoading = false;

  constructor(private readonly app: App) {
    this.owned = vscode.Disposable.from(
      app.onDidChange(() => this.update()),
      onRestoredPanel(app, KIND, (panel, state) => this.restore(panel, sessionIdOf(state))),
    );
  }

  /** Without an id, the whole workspace. */
  show(sessionId?: string): void {
    this.sessionId = sessionId;
    if (this.page) {
      this.page.panel.reveal();
      this.update();
    } else {
      this.attach(createPanel(KIND));
    }
  }

  // The panel is left open: closing it here would keep it from coming back after a reload.
  dispose(): void {
    this.page = undefined;
    this.owned.dispose();
  }

  private restore(panel: vscode.WebviewPanel, sessionId: string | undefined): void {
    // A tab in the background is restored only when it is shown, and by then another may have been opened.
    const newer = this.page;
    this.sessionId = sessionId;
    this.attach(panel);
    newer?.dispose();
  }

  private attach(panel: vscode.WebviewPanel): void {
    this.page = new PagePanel(this.app, KIND, panel, {
      onReady: () => this.update(),
      onMessage: ({ sessionId }) => this.show(sessionId),
      onClose: () => {
        if (this.page?.panel === panel) this.page = undefined;
      },
    });
  }

  /** Runs one query at a time, and owes at most one more. */
  private update(): void {
    this.isStale = true;
    if (!this.isLoading) void guarded(this.app, "update analytics", () => this.catchUp(), { quiet: true })();
  }

  private async catchUp(): Promise<void> {
    this.isLoading = true;
    try {
      while (this.isStale && this.page?.panel.visible) {
        this.isStale = false;
        await this.draw(await this.load(this.sessionId));
      }
    } finally {
      this.isLoading = false;
    }
  }

  private async load(sessionId: string | undefined): Promise<ToView> {
    try {
      const folders = this.app.workspace();
      const report = await loadReport(this.app.service, folders, sessionId);
      const workspace = folders.length > 0 ? vscode.workspace.name : undefined;
      return { kind: "report", sessionId, report: { ...report, workspace } };
    } catch (error) {
      if (!(error instanceof UserError)) this.app.log.error("Could not work out analytics", error);
      return { kind: "failed", sessionId, reason: messageOf(error) };
    }
  }

  private async draw(message: ToView): Promise<void> {
    if (!this.page || message.sessionId !== this.sessionId) return;
    const session = message.kind === "report" ? message.report.session : undefined;
    this.page.panel.title = session ? `Analytics: ${oneLine(session.title, LONGEST_TAB_TITLE)}` : KIND.title;
    await this.page.send(message);
  }
}
