import * as vscode from "vscode";

const BLAME_SETTINGS = "backstory.blame";

interface BlameSettings {
  statusBar: boolean;
  lineNote: boolean;
  hover: "currentLine" | "everyLine" | "annotations" | "off";
}

export function blameSettings(): BlameSettings {
  const settings = vscode.workspace.getConfiguration(BLAME_SETTINGS);
  return {
    statusBar: settings.get("statusBar", true),
    lineNote: settings.get("lineNote", false),
    hover: settings.get("hover", "currentLine"),
  };
}

/** Changes the value that is in force: the workspace's if it has one. */
export async function toggleLineNote(): Promise<void> {
  const settings = vscode.workspace.getConfiguration(BLAME_SETTINGS);
  const isGlobal = settings.inspect("lineNote")?.workspaceValue === undefined;
  await settings.update("lineNote", !blameSettings().lineNote, isGlobal);
}
