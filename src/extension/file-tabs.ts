import * as vscode from "vscode";
import { UserError } from "../model/errors";
import type { FileTarget } from "./invoke";

/** Opens a file that a session touched, as it is today. A folder that it searched is shown in the Explorer. */
export async function openFile(
  { label, localPath }: FileTarget,
  how: vscode.TextDocumentShowOptions = { preserveFocus: true },
): Promise<void> {
  const uri = localPath === undefined ? undefined : vscode.Uri.file(localPath);
  const stat = uri && (await Promise.resolve(vscode.workspace.fs.stat(uri)).catch(() => undefined));
  if (!stat)
    throw new UserError(
      `${label} is not on this machine now. It may have been deleted, or be on another branch. If its project moved, set backstory.pathMappings.`,
    );
  if (stat.type & vscode.FileType.Directory) {
    if (!vscode.workspace.getWorkspaceFolder(uri))
      throw new UserError(`${label} is a folder outside this workspace. Open it with File > Open Folder.`);
    await vscode.commands.executeCommand("revealInExplorer", uri);
  } else {
    await vscode.commands.executeCommand("vscode.open", uri, how);
  }
}

/** The file in the active tab, whether that shows text, a diff, a notebook or an image. */
export function activeFile(): string | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as
    { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  const uri = input?.uri ?? input?.modified;
  return uri?.scheme === "file" ? uri.fsPath : undefined;
}

/** The file that a menu handed to its command, else the one in the active tab. */
export const namedFile = (uri: unknown): string | undefined =>
  uri instanceof vscode.Uri && uri.scheme === "file" ? uri.fsPath : activeFile();
