import * as vscode from "vscode";

/** Of git's own files, those that change with staging, a commit or a switch of branch. */
const matters = ({ path }: vscode.Uri) => !path.includes("/.git/") || /\/(?:HEAD|index)$|\/refs\//.test(path);

/** Calls `onChange` for each change to a file below `root`, or to what git has checked out there. */
export function watchWorkingTree(root: string, onChange: () => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(root), "**"));
  for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
    event((uri) => matters(uri) && onChange());
  }
  return watcher;
}
