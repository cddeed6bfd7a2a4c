import { homedir } from "node:os";
import { dirname } from "node:path";
import * as vscode from "vscode";
import type { RemoteOptions } from "../service/rpc";
import { resolveFolders } from "./transcript-folders";

export const TRANSCRIPT_FOLDERS = "backstory.transcriptFolders";

export const openFolders = (): vscode.Uri[] =>
  (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri).filter(({ scheme }) => scheme === "file");

const inspect = (folder?: vscode.Uri) =>
  vscode.workspace.getConfiguration(undefined, folder).inspect(TRANSCRIPT_FOLDERS);

function workspaceTranscriptFolders(home: string): string[] {
  const { workspaceFile } = vscode.workspace;
  const folders = openFolders().flatMap((folder) => {
    const { workspaceValue, workspaceFolderValue } = inspect(folder) ?? {};
    const workspaceBase = workspaceFile?.scheme === "file" ? dirname(workspaceFile.fsPath) : folder.fsPath;
    return [
      ...resolveFolders(workspaceValue, workspaceBase, home),
      ...resolveFolders(workspaceFolderValue, folder.fsPath, home),
    ];
  });
  return [...new Set(folders)];
}

/** What the settings, the open folders and their trust ask of the service. */
export function serviceOptions({ globalStorageUri }: vscode.ExtensionContext): RemoteOptions {
  const home = homedir();
  const { isTrusted } = vscode.workspace;
  return {
    background: true,
    workspace: openFolders().map(({ fsPath }) => fsPath),
    runGit: isTrusted,
    editorUserFolder: dirname(dirname(globalStorageUri.fsPath)),
    transcriptFolders: resolveFolders(inspect()?.globalValue, home, home),
    scopedTranscriptFolders: isTrusted ? workspaceTranscriptFolders(home) : [],
  };
}
