import { homedir } from "node:os";
import { dirname } from "node:path";
import * as vscode from "vscode";
import { readPrices } from "../model/prices";
import type { RemoteOptions } from "../service/rpc";
import { resolveFolders, resolveMappings } from "./transcript-folders";

const TRANSCRIPT_FOLDERS = "backstory.transcriptFolders";
const PATH_MAPPINGS = "backstory.pathMappings";
const PRICES = "backstory.prices";
const ARCHIVE = "backstory.archive";
/** A change to one of these takes a new service. */
export const SERVICE_SETTINGS = [TRANSCRIPT_FOLDERS, PATH_MAPPINGS, PRICES, ARCHIVE];

export const openFolders = (): vscode.Uri[] =>
  (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri).filter(({ scheme }) => scheme === "file");

const inspect = (setting: string, folder?: vscode.Uri) =>
  vscode.workspace.getConfiguration(undefined, folder).inspect(setting);

/** A setting's values in the workspace and its folders, each with the folder at which its relative paths start. */
function workspaceValues(setting: string): { value: unknown; base: string }[] {
  const { workspaceFile, isTrusted } = vscode.workspace;
  return (isTrusted ? openFolders() : []).flatMap((folder) => {
    const { workspaceValue, workspaceFolderValue } = inspect(setting, folder) ?? {};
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
  const mappings = [{ value: inspect(PATH_MAPPINGS)?.globalValue, base: home }, ...workspaceValues(PATH_MAPPINGS)];
  return {
    background: true,
    archive: vscode.workspace.getConfiguration().get(ARCHIVE) !== false,
    watch: true,
    workspace: openFolders().map(({ fsPath }) => fsPath),
    runGit: vscode.workspace.isTrusted,
    editorUserFolder: dirname(dirname(globalStorageUri.fsPath)),
    transcriptFolders: resolveFolders(inspect(TRANSCRIPT_FOLDERS)?.globalValue, home, home),
    scopedTranscriptFolders: [...new Set(scoped)],
    pathMappings: Object.fromEntries(mappings.flatMap(({ value, base }) => resolveMappings(value, base, home))),
    prices: readPrices(vscode.workspace.getConfiguration().get(PRICES)).prices,
  };
}
