import { basename, join } from "node:path";
import * as vscode from "vscode";
import type { App } from "../app";
import type { DiffTarget } from "../invoke";
import { oneLine } from "../rows/wording";

const SCHEME = "backstory-commit";
const SHORT_ID = 7;

/** Without a commit, the empty side of a new or deleted file. */
interface Address {
  root: string;
  label: string;
  commit?: string;
}

const uriOf = (address: Address) =>
  vscode.Uri.from({ scheme: SCHEME, path: `/${address.label}`, query: JSON.stringify(address) });

/** Files as a commit has them, as read-only documents. */
export class CommitDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  constructor(private readonly app: App) {}

  async showDiff({ root, base, head, label, fromLabel = label, status, line = 1 }: DiffTarget): Promise<void> {
    const before = uriOf({ root, label: fromLabel, commit: status === "added" ? undefined : base });
    const isOnDisk = !head && status !== "deleted";
    const after = isOnDisk
      ? vscode.Uri.file(join(root, label))
      : uriOf({ root, label, commit: status === "deleted" ? undefined : head });
    const title = `${oneLine(basename(label))} (${head?.slice(0, SHORT_ID) ?? "Working Tree"})`;
    const how = { preserveFocus: true, selection: new vscode.Range(line - 1, 0, line - 1, 0) };
    await vscode.commands.executeCommand("vscode.diff", before, after, title, how);
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { root, label, commit } = JSON.parse(uri.query) as Address;
    return commit ? this.app.service.committedText(root, commit, label) : "";
  }

  dispose(): void {
    this.registration.dispose();
  }
}
