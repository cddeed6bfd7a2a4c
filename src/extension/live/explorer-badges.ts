import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { Throttler } from "../../model/throttler";
import type { App } from "../app";
import { followChanges } from "../follow-changes";
import { guarded } from "../guarded";
import { type Badge, badgeOf } from "./badge";

/** Marks the files that running sessions are editing. Only a warning has a colour, and shows on the folders above. */
export class ExplorerBadges implements vscode.FileDecorationProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri[]>();
  readonly onDidChangeFileDecorations = this.changed.event;
  private readonly owned: vscode.Disposable;
  /** By URI. */
  private badges = new Map<string, Badge>();

  constructor(private readonly app: App) {
    const update = guarded(app, "mark the files being edited", () => this.update(), { quiet: true });
    const updates = new Throttler(update, { shortestMs: 0, longestMs: 1000 });
    this.owned = vscode.Disposable.from(
      this.changed,
      updates,
      followChanges(
        app,
        () => ({ workspace: app.workspace() }),
        () => updates.soon(),
      ),
      vscode.window.registerFileDecorationProvider(this),
    );
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const found = this.badges.get(uri.toString());
    if (!found) return undefined;
    const { badge, tooltip, isWarning } = found;
    const color = isWarning ? new vscode.ThemeColor("list.warningForeground") : undefined;
    return Object.assign(new vscode.FileDecoration(badge, tooltip, color), { propagate: isWarning });
  }

  dispose(): void {
    this.owned.dispose();
  }

  private async update(): Promise<void> {
    const files = await this.app.service.filesInUse(this.app.workspace());
    const before = this.badges;
    this.badges = new Map(files.map(({ path, sessions }) => [vscode.Uri.file(path).toString(), badgeOf(sessions)]));
    const differing = [...new Set([...before.keys(), ...this.badges.keys()])].filter(
      (uri) => !isDeepStrictEqual(before.get(uri), this.badges.get(uri)),
    );
    if (differing.length > 0) this.changed.fire(differing.map((uri) => vscode.Uri.parse(uri)));
  }
}
