import { basename } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import { dotted } from "../../report/joined";
import type { App } from "../app";
import { guarded } from "../guarded";
import { type Content, RowTree } from "../rows/row-tree";
import { oneLine } from "../rows/wording";
import { changeRows } from "./change-rows";
import { CommitDocuments } from "./commit-documents";
import { type Choice, openRepositories, pickChanges } from "./pick-changes";

const VIEW_ID = "backstory.changesBySession";
/** An agent records an edit a moment after it has made it. */
const SETTLE_MS = 1000;
/** Of git's own files, those that change with staging, a commit or a switch of branch. */
const matters = ({ path }: vscode.Uri) => !path.includes("/.git/") || /\/(?:HEAD|index)$|\/refs\//.test(path);

/** The working tree's changes, or a commit's or a branch's, by the session that made them. Hidden, it does no work. */
export class ChangesBySessionView implements vscode.Disposable {
  readonly documents: CommitDocuments;
  private readonly tree: RowTree;
  private readonly owned: vscode.Disposable;
  private choice: Choice | undefined;
  private watching: { root: string; watcher: vscode.Disposable } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private loading: Promise<unknown> = Promise.resolve();

  constructor(private readonly app: App) {
    this.documents = new CommitDocuments(app);
    this.tree = new RowTree(app, VIEW_ID, () => {
      const content = this.load();
      this.loading = content.catch(() => undefined);
      return content;
    });
    this.owned = vscode.Disposable.from(
      this.tree,
      this.documents,
      this.tree.view.onDidChangeVisibility(({ visible }) => (visible ? this.updateSoon(0) : this.watch(undefined))),
      vscode.workspace.onDidChangeWorkspaceFolders(() => (this.choice = undefined)),
    );
  }

  async pick(): Promise<void> {
    const choice = await pickChanges(this.app);
    if (!choice) return;
    this.choice = choice;
    this.tree.redraw();
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  dispose(): void {
    this.watch(undefined);
    this.owned.dispose();
  }

  private async load(): Promise<Content> {
    const { app, tree } = this;
    if (!vscode.workspace.isTrusted) return { empty: "untrusted" };
    const [first] = this.choice ? [] : await openRepositories(app);
    const choice = (this.choice ??= first && { root: first.root });
    if (!choice) return { empty: "noRepository" };
    const { root, revision } = choice;
    tree.view.description = dotted(app.workspace().length > 1 && basename(root), revision);
    if (tree.view.visible) this.watch(root);
    // Until all is read, an agent's change would be shown as nobody's.
    if (app.indexState.kind !== "ready") return { empty: app.indexState.kind };
    const answer = await app.service.changeSet(root, revision).catch((error: unknown) => {
      if (error instanceof UserError) return error;
      throw error;
    });
    if (choice !== this.choice) return this.load();
    if (answer instanceof UserError) {
      const label = oneLine(answer.message);
      return [{ id: "refused", label, icon: { id: "warning" }, onClick: ["backstory.pickChanges"] }];
    }
    return answer.files.length > 0 ? changeRows(answer) : { empty: revision ? "same" : "clean" };
  }

  private watch(root: string | undefined): void {
    if (root === this.watching?.root) return;
    this.watching?.watcher.dispose();
    this.watching = undefined;
    if (root === undefined) return;
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(root), "**"));
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
      event((uri) => matters(uri) && this.updateSoon(SETTLE_MS));
    }
    this.watching = { root, watcher };
  }

  /** A build that writes without pause causes one update at a time. */
  private updateSoon(delay: number): void {
    const update = async () => {
      await this.loading;
      this.timer = undefined;
      if (!this.tree.view.visible) return;
      await this.app.service.refresh();
      this.tree.redraw();
    };
    const quietly = guarded(this.app, "follow the working tree", update, { quiet: true });
    this.timer ??= setTimeout(() => void quietly(), delay);
  }
}
