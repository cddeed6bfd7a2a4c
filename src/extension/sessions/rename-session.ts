import * as vscode from "vscode";
import { whyNoName } from "../../model/names";
import type { App } from "../app";

export async function renameSession({ service }: App, sessionId: string): Promise<void> {
  const { title } = await service.requireSession(sessionId);
  const name = await vscode.window.showInputBox({
    title: "Rename Session",
    value: title,
    placeHolder: "Session name",
    prompt: "An empty name brings back the session's own title.",
    validateInput: whyNoName,
  });
  if (name !== undefined && name !== title) await service.rename(sessionId, name);
}
