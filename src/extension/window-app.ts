import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { type Change, mergeChanges } from "../model/change";
import { type RemoteService, serviceThrough } from "../service/process/rpc";
import { ServiceClient } from "../service/process/service-client";
import { guarded } from "./guarded";
import type { App, IndexState } from "./app";
import { onDidChangeSettings, openFolders, SERVICE_SETTINGS, serviceOptions } from "./settings";

/** The views are drawn again at most this often: while many transcripts are being read, and while one is followed. */
const REDRAW_MS = { reading: 400, following: 150 };

/** The App of this window: it owns the service's process and keeps the index up to date. */
export class WindowApp implements App, vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Backstory", { log: true });
  readonly service: RemoteService;
  indexState: IndexState = { kind: "reading" };

  private readonly changed = new vscode.EventEmitter<Change>();
  private readonly indexStateChanged = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidChangeIndexState = this.indexStateChanged.event;

  private readonly client: ServiceClient;
  private readonly owned: vscode.Disposable;
  private redraw: NodeJS.Timeout | undefined;
  /** What has changed since the views were last told. */
  private unannounced: Change | undefined;
  private latestRefresh: Promise<unknown> | undefined;

  constructor(readonly context: vscode.ExtensionContext) {
    this.client = new ServiceClient({
      hostPath: context.asAbsolutePath("dist/host.js"),
      serviceOptions: () => serviceOptions(context),
      onProgress: (progress) => {
        // What the service reads by itself shows no progress, which would flicker while an agent runs.
        if (this.latestRefresh && progress.doneFiles < progress.totalFiles)
          this.setIndexState({ kind: "reading", progress });
      },
      onChange: (change) => this.announceSoon(change),
      onWarning: (warning) => this.log.warn(warning),
      onRestart: () => {
        this.log.warn("The service stopped, and is started again");
        void this.refreshQuietly();
      },
      onStderr: (text) => this.log.warn(text.trimEnd()),
    });
    // The first call starts the service's process, which blocks this thread, so it waits until activation is over.
    const activated = setImmediate();
    this.service = serviceThrough((method, args, signal) =>
      activated.then(() => this.client.call(method, args, signal)),
    );
    const reopen = guarded(this, "apply the settings", () => this.reopen(), { quiet: true });
    this.owned = vscode.Disposable.from(
      this.changed,
      this.indexStateChanged,
      this.log,
      vscode.workspace.onDidChangeWorkspaceFolders(reopen),
      vscode.workspace.onDidGrantWorkspaceTrust(reopen),
      onDidChangeSettings(SERVICE_SETTINGS, reopen),
      this.refreshOnFocus(),
    );
  }

  /** For other extensions. Like the library's, its answers are up to date; the window alone closes the service. */
  readonly api = serviceThrough(async (method, args, signal) => {
    if (method === "close") return;
    const counts = await this.updateIndex();
    return method === "refresh" ? counts : this.client.call(method, args, signal);
  });

  readonly refreshQuietly = guarded(this, "read transcripts", () => this.refresh(), { quiet: true });

  workspace(): string[] {
    return openFolders().map(({ fsPath }) => fsPath);
  }

  async refresh(): Promise<void> {
    try {
      await this.updateIndex();
    } finally {
      // Also with no new transcript: the ages have moved on, and so may have files and branches.
      this.announceSoon("everything");
    }
  }

  dispose(): void {
    clearTimeout(this.redraw);
    this.owned.dispose();
    void this.client.close();
  }

  private async updateIndex() {
    const refresh = (this.latestRefresh = this.service.refresh());
    try {
      const counts = await refresh;
      if (counts.filesRead > 0) this.log.info(`Read ${counts.filesRead} of ${counts.files} transcript files`);
      if (refresh === this.latestRefresh) this.setIndexState({ kind: "ready" });
      return counts;
    } catch (error) {
      if (refresh === this.latestRefresh) this.setIndexState({ kind: "failed" });
      throw error;
    } finally {
      if (refresh === this.latestRefresh) this.latestRefresh = undefined;
    }
  }

  private async reopen(): Promise<void> {
    this.setIndexState({ kind: "reading" });
    await Promise.all([this.client.reopen(), this.refresh()]);
  }

  private refreshOnFocus(): vscode.Disposable {
    // The event also tells of the user going idle and coming back, with no change of focus.
    let wasFocused = vscode.window.state.focused;
    return vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && !wasFocused) void this.refreshQuietly();
      wasFocused = focused;
    });
  }

  private setIndexState(state: IndexState): void {
    const finished = this.indexState.kind === "reading" && state.kind !== "reading";
    this.indexState = state;
    if (finished) this.announce("everything");
    this.indexStateChanged.fire();
  }

  private announceSoon(change: Change): void {
    this.unannounced = mergeChanges(this.unannounced, change);
    const delay = this.indexState.kind === "reading" ? REDRAW_MS.reading : REDRAW_MS.following;
    this.redraw ??= setTimeout(() => this.announce(change), delay);
  }

  private announce(change: Change): void {
    const gathered = mergeChanges(this.unannounced, change);
    clearTimeout(this.redraw);
    this.redraw = undefined;
    this.unannounced = undefined;
    this.changed.fire(gathered);
  }
}
