import { basename } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import { isCrlf } from "../../model/rebuild/apply";
import { oneLine } from "../rows/wording";

async function apply(file: vscode.Uri, fill: (edit: vscode.WorkspaceEdit) => void): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  fill(edit);
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new UserError(`${oneLine(basename(file.fsPath))} could not be restored. Check that it can be written.`);
  }
}

/** The document's encoding is the editor's business, and with it any byte order mark. */
async function replaceAll(file: vscode.Uri, text: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const ending = isCrlf(text) ? vscode.EndOfLine.CRLF : vscode.EndOfLine.LF;
  // In a step of its own: VS Code garbles the text when it undoes one edit of both the text and its line endings.
  if (text.includes("\n") && ending !== document.eol) {
    await apply(file, (edit) => edit.set(file, [vscode.TextEdit.setEndOfLine(ending)]));
  }
  const whole = document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));
  await apply(file, (edit) => edit.replace(file, whole, text.replace(/^\uFEFF/, "")));
}

/** Gives a file this text and shows it, by an edit that Undo takes back. */
export async function restoreText(file: vscode.Uri, text: string, exists: boolean): Promise<void> {
  if (exists) await replaceAll(file, text);
  else await apply(file, (edit) => edit.createFile(file, { contents: Buffer.from(text) }));
  await vscode.window.showTextDocument(file, { preview: false });
}
