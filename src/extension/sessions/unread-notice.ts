import * as vscode from "vscode";
import type { Unread } from "../../model/unread";
import { ownersOf } from "../../report/unread-wording";
import type { App } from "../app";
import { guarded } from "../guarded";
import type { Row } from "../rows/row";

/** A file that gives no session announces no change, so there is nothing to wait for. */
const ASKS_EVERY_MS = 60_000;

/** What is not read. It is asked for apart from the sessions, so that they never wait for it. */
export class UnreadNotice implements vscode.Disposable {
  private unread: Unread[] = [];
  private readonly owned: vscode.Disposable;

  constructor(
    private readonly app: App,
    private readonly view: vscode.TreeView<Row>,
    private readonly onChange: () => unknown,
  ) {
    const ask = guarded(app, "look for unread files", () => this.ask(), { quiet: true });
    const timer = setInterval(() => void ask(), ASKS_EVERY_MS).unref();
    this.owned = vscode.Disposable.from(app.onDidChangeIndexState(ask), view.onDidChangeVisibility(ask), {
      dispose: () => clearInterval(timer),
    });
    void ask();
  }

  /** For the top of a view that has sessions. An empty one says it in its welcome text. */
  get rows(): Row[] {
    if (this.unread.length === 0) return [];
    const owners = ownersOf(this.unread);
    return [
      {
        id: "unread",
        label: "Some files are not read",
        description: owners,
        icon: { id: "warning", color: "list.warningForeground" },
        tooltip: () =>
          `Sessions may be missing: Backstory cannot read some files of ${owners}. Select this to see which, and why.`,
        onClick: ["backstory.diagnose"],
      },
    ];
  }

  dispose(): void {
    this.owned.dispose();
  }

  private async ask(): Promise<void> {
    if (!this.view.visible || this.app.indexState.kind !== "ready") return;
    const before = ownersOf(this.unread);
    this.unread = await this.app.service.unread({ workspace: this.app.workspace() });
    if (ownersOf(this.unread) === before) return;
    await vscode.commands.executeCommand("setContext", "backstory.sessions.unread", this.unread.length > 0);
    await this.onChange();
  }
}
