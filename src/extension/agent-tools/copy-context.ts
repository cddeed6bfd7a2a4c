import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import type { App } from "../app";
import { isBlamable } from "../blame/document-blames";

const MESSAGE_MS = 4000;

/** The person chose what to copy, so no scope narrows it. */
const inquiryOf = (app: App) => ({ service: app.service, scope: {}, folder: app.workspace()[0] ?? "" });

async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage("$(check) Copied as context, with secrets masked", MESSAGE_MS);
}

export async function copySessionContext(app: App, sessionId: string): Promise<void> {
  const { sessionContext } = await import("../../mcp/tools");
  await copy(await sessionContext(inquiryOf(app), sessionId));
}

/** Of the selection, or the cursor's line. */
export async function copyLinesContext(app: App): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isBlamable(editor.document))
    throw new UserError("Select lines in a file to copy who wrote them, and why.");
  const { document, selection } = editor;
  const { start, end } = selection;
  const endLine = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const { linesContext } = await import("../../mcp/tools");
  const question = { path: document.uri.fsPath, text: document.getText(), startLine: start.line + 1, endLine };
  await copy(await linesContext(inquiryOf(app), question));
}
