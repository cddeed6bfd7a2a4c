import { basename } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import { isCrlf } from "../../model/rebuild/apply";
import { oneLine } from "../rows/wording";

/** The document stays unsaved. Its encoding is the editor's business, and with it any byte order mark. */
async function replaceAll(edit: vscode.WorkspaceEdit, file: vscode.Uri, text: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const whole = document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));
  edit.set(file, [
    vscode.TextEdit.replace(whole, text.replace(/^\uFEFF/, "")),
    vscode.TextEdit.setEndOfLine(isCrlf(text) ? vscode.EndOfLine.CRLF : vscode.EndOfLine.LF),
  ]);
}

/** Gives a file this text and shows it, as one edit that Undo takes back. */
export async function restoreText(file: vscode.Uri, text: string, exists: boolean): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  if (exists) await replaceAll(edit, file, text);
  else edit.createFile(file, { contents: Buffer.from(text) });
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new UserError(`${oneLine(basename(file.fsPath))} could not be restored. Check that it can be written.`);
  }
  await vscode.window.showTextDocument(file, { preview: false });
}
