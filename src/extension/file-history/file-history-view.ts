import { basename } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import type { App } from "../app";
import { showMoreRow } from "../rows/row";
import { RowTree, type Content } from "../rows/row-tree";
import { dotted } from "../rows/wording";
import { historyRow } from "./history-rows";

const VIEW_ID = "backstory.fileHistory";
const PAGE_SIZE = 100;

/** The file in the active tab, whether that shows text, a diff, a notebook or an image. */
function activeFile(): string | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as
    { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  const uri = input?.uri ?? input?.modified;
  return uri?.scheme === "file" ? uri.fsPath : undefined;
}

/** The sessions that touched one file or folder. It follows the active editor unless it is pinned. */
export class FileHistoryView implements vscode.Disposable {
  private readonly tree: RowTree;
  private readonly owned: vscode.Disposable;
  private target: string | undefined;
  private lastActive: string | undefined;
  private pinned = false;
  private shown = PAGE_SIZE;

  constructor(private readonly app: App) {
    this.tree = new RowTree(app, VIEW_ID, () => this.load());
    this.owned = vscode.Disposable.from(
      this.tree,
      vscode.window.tabGroups.onDidChangeTabs(() => this.follow()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.follow()),
    );
    this.setPinned(false);
  }

  /** Fills and reveals the view: for `uri`, else for the active editor's file. */
  async show(uri?: vscode.Uri): Promise<void> {
    const path = uri instanceof vscode.Uri && uri.scheme === "file" ? uri.fsPath : activeFile();
    if (!path) throw new UserError("Open a saved file, or right-click one in the Explorer, to see its sessions.");
    this.setTarget(path);
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    // An agent in this window's terminal may have written since the last look.
    await this.app.refresh();
  }

  setPinned(pinned: boolean): void {
    this.pinned = pinned;
    void vscode.commands.executeCommand("setContext", `${VIEW_ID}.pinned`, pinned);
    this.lastActive = undefined;
    this.follow();
    this.describe();
  }

  showMore(): void {
    this.shown += PAGE_SIZE;
    this.tree.redraw();
  }

  dispose(): void {
    this.owned.dispose();
  }

  /** Only a move to another file counts: saving a tab must not undo a choice made in the Explorer. */
  private follow(): void {
    const active = activeFile();
    if (active === this.lastActive) return;
    this.lastActive = active;
    if (active && !this.pinned) this.setTarget(active);
  }

  private setTarget(path: string): void {
    if (path === this.target) return;
    this.target = path;
    this.shown = PAGE_SIZE;
    this.describe();
    this.tree.redraw();
  }

  private describe(): void {
    this.tree.view.description = this.target && dotted(basename(this.target), this.pinned && "pinned");
  }

  private async load(): Promise<Content> {
    const { target, shown } = this;
    const { service, indexState } = this.app;
    if (!target) return { empty: "noFile" };
    const entries = await service.fileHistory(target);
    if (target !== this.target) return this.load();
    if (entries.length === 0) return { empty: indexState.kind === "ready" ? "untouched" : indexState.kind };
    const now = Date.now();
    const rows = entries.slice(0, shown).map((entry) => historyRow(target, entry, now));
    return entries.length > shown ? [...rows, showMoreRow(["backstory.showMoreFileHistory"])] : rows;
  }
}
