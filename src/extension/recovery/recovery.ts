import { basename } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import type { App } from "../app";
import { namedFile } from "../file-tabs";
import { oneLine } from "../rows/wording";
import { pickGoneFile, pickVersion } from "./pick-version";
import { restoreText } from "./restore-text";

const SCHEME = "backstory-version";

/** All that it takes to make a document's text again, as after a reload. */
interface Address {
  file: string;
  version: string;
}

const addressOf = (uri: vscode.Uri) => JSON.parse(uri.query) as Address;

const statOf = (uri: vscode.Uri) => Promise.resolve(vscode.workspace.fs.stat(uri)).catch(() => undefined);

/** The version that a document is, or that it is being compared with. */
function versionOnShow(document: vscode.Uri | undefined): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const isCompared = input instanceof vscode.TabInputTextDiff && input.modified.toString() === document?.toString();
  const shown = isCompared ? input.original : document;
  return shown?.scheme === SCHEME ? shown : undefined;
}

/** Lets the user choose a version of a file, and compares with it or restores it. */
export class Recovery implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  constructor(private readonly app: App) {}

  /** For the file that a menu names, else the active one. A version on show stands for its file. */
  show(uri: unknown): Promise<void> {
    const shown = versionOnShow(uri instanceof vscode.Uri ? uri : vscode.window.activeTextEditor?.document.uri);
    if (!shown) return this.pick(namedFile(uri));
    const { file, version } = addressOf(shown);
    return this.pick(file, version);
  }

  /** For a folder, or for none, it first asks which of the files that are gone is meant. */
  async pick(path: string | undefined, shown?: string): Promise<void> {
    if (path === undefined) return this.pickGone(this.app.workspace());
    const file = vscode.Uri.file(path);
    const stat = await statOf(file);
    if (stat && stat.type & vscode.FileType.Directory) return this.pickGone([path]);
    const choice = await pickVersion(this.app, path, stat !== undefined, shown);
    if (choice === "goneFile") return this.pickGone(this.app.workspace());
    if (!choice) return;
    const { version } = choice;
    // The file may have come or gone while the list was open.
    const exists = (await statOf(file)) !== undefined;
    if (choice.restores) return restoreText(file, await this.app.service.recoveredText(path, version), exists);
    const address: Address = { file: path, version };
    const document = file.with({ scheme: SCHEME, query: JSON.stringify(address) });
    const title = `${oneLine(basename(path))} (${version})`;
    if (exists) await vscode.commands.executeCommand("vscode.diff", document, file, `${title} ↔ Now`);
    else await vscode.commands.executeCommand("vscode.open", document, {}, title);
  }

  provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { file, version } = addressOf(uri);
    return this.app.service.recoveredText(file, version);
  }

  dispose(): void {
    this.registration.dispose();
  }

  private async pickGone(folders: string[]): Promise<void> {
    if (folders.length === 0) throw new UserError("Open a file or a folder to get back what sessions wrote there.");
    const path = await pickGoneFile(this.app, folders);
    if (path !== undefined) await this.pick(path);
  }
}
