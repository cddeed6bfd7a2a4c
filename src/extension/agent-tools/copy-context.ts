import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import type { App } from "../app";
import { isWorkingFile } from "../blame/document-blames";
import { lastLineOf } from "../blame/line-ranges";

const MESSAGE_MS = 4000;

/** The person chose what to copy, so no scope narrows it. */
const callerOf = (app: App) => ({ service: app.service, scope: {}, folder: app.workspace()[0] ?? "" });

async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage("$(check) Copied as context, with secrets masked", MESSAGE_MS);
}

export async function copySessionContext(app: App, sessionId: string): Promise<void> {
  const { sessionContext } = await import("../../mcp/tools");
  await copy(await sessionContext(callerOf(app), sessionId));
}

/** Of the selection, or the cursor's line. */
export async function copyLinesContext(app: App): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isWorkingFile(editor.document))
    throw new UserError("Select lines in a file to copy who wrote them, and why.");
  const { document, selection } = editor;
  const startLine = selection.start.line + 1;
  const endLine = lastLineOf(selection);
  const { linesContext } = await import("../../mcp/tools");
  const label = vscode.workspace.asRelativePath(document.uri);
  const question = { path: document.uri.fsPath, label, text: document.getText(), startLine, endLine };
  await copy(await linesContext(callerOf(app), question));
}
