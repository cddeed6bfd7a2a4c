import * as vscode from "vscode";
import { agentLabel } from "../../model/agent-labels";
import { Throttler } from "../../model/throttler";
import type { RemoteService } from "../../service/process/rpc";
import type { App } from "../app";
import { followChanges, type Shown } from "../follow-changes";
import { agentMark } from "./agent-mark";
import { lookOf, type Row } from "./row";

export interface Content {
  /** The view's top rows, or the reason why it has none, which picks its welcome text in package.json. */
  rows: Row[] | { empty: string };
  /** Decides which changes have the rows loaded again. */
  shown: Shown;
}

/** Questions to this service are cancelled when the load has become stale. Rows must not keep it for their children. */
export type Load = (service: RemoteService, signal: AbortSignal) => Promise<Content>;

function spokenLabel({ label, fullLabel = label, description, icon, sessionId }: Row): string {
  const agent = sessionId && icon && "agent" in icon && agentLabel(icon.agent);
  return [fullLabel, description, agent].filter(Boolean).join(", ");
}

function treeItemOf(row: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(row.label, row.children ? (row.expanded ? Expanded : Collapsed) : None);
  item.id = row.id;
  item.description = row.description;
  item.contextValue = row.contextValue;
  item.accessibilityInformation = { label: spokenLabel(row) };
  if (row.icon && "file" in row.icon) {
    // Under a scheme of its own the path gets its icon, and not the marks that git has for today's file.
    item.resourceUri = vscode.Uri.from({ scheme: "backstory-file", path: `/${row.icon.file}` });
    item.iconPath = vscode.ThemeIcon.File;
  } else if (row.icon && "agent" in row.icon) {
    item.iconPath = vscode.Uri.parse(agentMark(row.icon.agent, row.icon.isRunning));
  } else if (row.icon) {
    const { id, color } = row.icon;
    item.iconPath = new vscode.ThemeIcon(id, color === undefined ? undefined : new vscode.ThemeColor(color));
  }
  if (row.onClick) {
    const [command, ...args] = row.onClick;
    item.command = { title: row.label, command, arguments: args };
  }
  return item;
}

/** Draws rows in a tree view, again when a change concerns them, with a progress bar while transcripts are read. */
export class RowTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly owned: vscode.Disposable;
  private endProgress: (() => void) | undefined;
  /** Absent until VS Code asks for the rows, which it does only while they are on show. */
  private drawn: { rows: Row[]; look: string } | undefined;
  private shown: Shown;
  private readonly loads = new Throttler((signal) => this.loadRows(signal));

  constructor(
    private readonly app: App,
    private readonly viewId: string,
    private readonly load: Load,
  ) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this, showCollapseAll: true });
    this.owned = vscode.Disposable.from(
      this.view,
      this.changed,
      this.loads,
      followChanges(
        app,
        () => this.whatIsShown(),
        () => this.update(),
      ),
      this.view.onDidChangeVisibility(({ visible }) => !visible && this.loads.isBusy && this.forget()),
      app.onDidChangeIndexState(() => this.showProgress()),
    );
    this.showProgress();
  }

  /** The session of the row that is selected, while the view is on show. */
  get selectedSession(): string | undefined {
    return this.view.visible ? this.view.selection[0]?.sessionId : undefined;
  }

  /** The view is to show something else, so a load that is under way is cancelled. */
  redraw(): void {
    if (this.isOnShow) void this.loads.restart();
    else this.forget();
  }

  /** The rows may be out of date. A load that is under way goes on, or a busy agent would keep any from ending. */
  async update(): Promise<void> {
    if (this.isOnShow) void this.loads.now();
    else this.forget();
    await this.loads.settled();
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return (await parent.children?.()) ?? [];
    // A load fails only by being cancelled, and then the editor has been told to ask again.
    if (!this.drawn) await this.loads.now().catch(() => undefined);
    return this.drawn?.rows ?? [];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return treeItemOf(row);
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    item.tooltip = row.tooltip ? new vscode.MarkdownString(row.tooltip()) : row.label;
    return item;
  }

  dispose(): void {
    this.endProgress?.();
    this.owned.dispose();
  }

  private get isOnShow(): boolean {
    return this.view.visible && (this.drawn !== undefined || this.loads.isBusy);
  }

  private async whatIsShown(): Promise<Shown> {
    await this.loads.settled();
    // Forgetting a hidden view's rows costs less than finding out whether they have changed.
    return this.isOnShow ? this.shown : "everything";
  }

  /** The editor asks for the rows again once the view is on show. */
  private forget(): void {
    this.loads.cancel();
    this.drawn = undefined;
    this.changed.fire(undefined);
  }

  /** While VS Code refreshes a tree it loses clicks and children, so it is told only of rows that are ready and differ. */
  private async loadRows(signal: AbortSignal): Promise<void> {
    const { content, look } = await this.loadContent(signal);
    if (signal.aborted) return;
    const rows = Array.isArray(content.rows) ? content.rows : [];
    const whyEmpty = Array.isArray(content.rows) ? undefined : content.rows.empty;
    void vscode.commands.executeCommand("setContext", `${this.viewId}.empty`, whyEmpty);
    this.shown = content.shown;
    const before = this.drawn;
    if (look === before?.look) return;
    this.drawn = { rows, look };
    if (before) this.changed.fire(undefined);
  }

  private async loadContent(signal: AbortSignal): Promise<{ content: Content; look: string }> {
    try {
      const content = await this.load(this.app.service.withSignal(signal), signal);
      return { content, look: Array.isArray(content.rows) ? await lookOf(content.rows) : "" };
    } catch (error) {
      if (!signal.aborted) this.app.log.error(`Could not fill ${this.viewId}`, error);
      return { content: { rows: { empty: "failed" }, shown: "everything" }, look: "" };
    }
  }

  private showProgress(): void {
    if (this.app.indexState.kind !== "reading") {
      this.endProgress?.();
      this.endProgress = undefined;
    } else if (!this.endProgress) {
      const ended = new Promise<void>((resolve) => (this.endProgress = resolve));
      void vscode.window.withProgress({ location: { viewId: this.viewId } }, () => ended);
    }
  }
}
