import { homedir } from "node:os";
import { dirname } from "node:path";
import * as vscode from "vscode";
import { readPrices } from "../model/analytics/prices";
import type { RemoteOptions } from "../service/process/rpc";
import { resolveFolders, resolveMappings } from "./transcript-folders";

const TRANSCRIPT_FOLDERS = "transcriptFolders";
const PATH_MAPPINGS = "pathMappings";
const PRICES = "prices";
const ARCHIVE = "archive";
/** A change to one of these takes a new service. */
export const SERVICE_SETTINGS = [TRANSCRIPT_FOLDERS, PATH_MAPPINGS, PRICES, ARCHIVE];

/** With no section named, the editor would copy all of its settings for each call. */
export const settings = (folder?: vscode.Uri): vscode.WorkspaceConfiguration =>
  vscode.workspace.getConfiguration("backstory", folder);

export const onDidChangeSettings = (names: string[], listener: () => unknown): vscode.Disposable =>
  vscode.workspace.onDidChangeConfiguration(
    (event) => names.some((name) => event.affectsConfiguration(`backstory.${name}`)) && listener(),
  );

export const openFolders = (): vscode.Uri[] =>
  (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri).filter(({ scheme }) => scheme === "file");

/** A setting's values in the workspace and its folders, each with the folder at which its relative paths start. */
function workspaceValues(setting: string): { value: unknown; base: string }[] {
  const { workspaceFile, isTrusted } = vscode.workspace;
  return (isTrusted ? openFolders() : []).flatMap((folder) => {
    const { workspaceValue, workspaceFolderValue } = settings(folder).inspect(setting) ?? {};
    const workspaceBase = workspaceFile?.scheme === "file" ? dirname(workspaceFile.fsPath) : folder.fsPath;
    return [
      { value: workspaceValue, base: workspaceBase },
      { value: workspaceFolderValue, base: folder.fsPath },
    ];
  });
}

/** What the settings, the open folders and their trust ask of the service. */
export function serviceOptions({ globalStorageUri }: vscode.ExtensionContext): RemoteOptions {
  const home = homedir();
  const scoped = workspaceValues(TRANSCRIPT_FOLDERS).flatMap(({ value, base }) => resolveFolders(value, base, home));
  const mappings = [
    { value: settings().inspect(PATH_MAPPINGS)?.globalValue, base: home },
    ...workspaceValues(PATH_MAPPINGS),
  ];
  return {
    background: true,
    archive: settings().get(ARCHIVE) !== false,
    watch: true,
    workspace: openFolders().map(({ fsPath }) => fsPath),
    runGit: vscode.workspace.isTrusted,
    editorUserFolder: dirname(dirname(globalStorageUri.fsPath)),
    transcriptFolders: resolveFolders(settings().inspect(TRANSCRIPT_FOLDERS)?.globalValue, home, home),
    scopedTranscriptFolders: [...new Set(scoped)],
    pathMappings: Object.fromEntries(mappings.flatMap(({ value, base }) => resolveMappings(value, base, home))),
    prices: readPrices(settings().get(PRICES)).prices,
  };
}
