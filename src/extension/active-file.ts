import * as vscode from "vscode";

/** The file in the active tab, whether that shows text, a diff, a notebook or an image. */
export function activeFile(): string | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as
    { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  const uri = input?.uri ?? input?.modified;
  return uri?.scheme === "file" ? uri.fsPath : undefined;
}
