import * as vscode from "vscode";
import { agentLabel } from "../../model/agent-labels";
import type { App } from "../app";
import { agentMark } from "./agent-mark";
import { lookOf, type Row } from "./row";

/** A view's top rows, or the reason why it has none, which picks its welcome text in package.json. */
export type Content = Row[] | { empty: string };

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

/** Draws rows in a tree view, again whenever answers change, with a progress bar while transcripts are read. */
export class RowTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly owned: vscode.Disposable;
  private endProgress: (() => void) | undefined;
  /** Absent until VS Code asks for the rows, which it does only while they are on show. */
  private drawn: { rows: Row[]; look: string } | undefined;
  private loading: Promise<void> | undefined;
  private isOwed = false;

  constructor(
    private readonly app: App,
    private readonly viewId: string,
    private readonly load: () => Promise<Content>,
  ) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this, showCollapseAll: true });
    this.owned = vscode.Disposable.from(
      this.view,
      this.changed,
      app.onDidChange(() => this.redraw()),
      app.onDidChangeIndexState(() => this.showProgress()),
    );
    this.showProgress();
  }

  /** While VS Code refreshes a tree it loses clicks and children, so it is told only of rows that are ready and differ. */
  redraw(): void {
    if (this.view.visible && (this.drawn || this.loading)) this.update();
    else {
      this.drawn = undefined;
      this.changed.fire(undefined);
    }
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return (await parent.children?.()) ?? [];
    if (!this.drawn) {
      this.update();
      await this.loading;
    }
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

  /** One load at a time, and at most one more owed. */
  private update(): void {
    this.isOwed = this.loading !== undefined;
    this.loading ??= this.loadRows().finally(() => {
      this.loading = undefined;
      if (this.isOwed) this.update();
    });
  }

  private async loadRows(): Promise<void> {
    const content = await this.load().catch((error: unknown): Content => {
      this.app.log.error(`Could not fill ${this.viewId}`, error);
      return { empty: "failed" };
    });
    const [rows, empty] = Array.isArray(content) ? [content] : [[], content.empty];
    void vscode.commands.executeCommand("setContext", `${this.viewId}.empty`, empty);
    const look = await lookOf(rows);
    const before = this.drawn;
    if (look === before?.look) return;
    this.drawn = { rows, look };
    if (before) this.changed.fire(undefined);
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
