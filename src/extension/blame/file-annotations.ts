import * as vscode from "vscode";
import type { DocumentBlames } from "./document-blames";
import { type MarginCell, marginCells } from "./margin";

/** Lines are drawn in pages of this many around those on show, so a long file costs no more than a short one. */
const PAGE = 200;
/** The API has no fields for these, and passes on whatever follows a value. */
const BOX = "none; overflow: hidden; text-overflow: ellipsis; white-space: pre; vertical-align: top; padding: 0 1ch";

const color = (id: string) => new vscode.ThemeColor(id);

function decorationOf({ text, age, isHead }: MarginCell, line: number): vscode.DecorationOptions {
  const before: vscode.ThemableDecorationAttachmentRenderOptions = {
    contentText: text || " ",
    color: color(isHead ? "editor.foreground" : "descriptionForeground"),
    backgroundColor: age === undefined ? undefined : color("backstory.blame.marginBackground"),
    border: "solid; border-width: 0 4px 0 0",
    borderColor: age === undefined ? "transparent" : color(`backstory.blame.age${age}`),
  };
  return { range: new vscode.Range(line, 0, line, 0), renderOptions: { before } };
}

/** The margin that names the session of every line, in the documents for which it was switched on. */
export class FileAnnotations implements vscode.Disposable {
  private readonly look = vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.OpenClosed,
    before: { width: "36ch", height: "100%", margin: "0 1.5ch 0 0", fontStyle: "normal", textDecoration: BOX },
  });
  /** By URI, since a change of language closes a document and opens it again. */
  private readonly annotated = new Map<string, vscode.Uri>();
  private readonly drawn = new WeakMap<vscode.TextEditor, string>();
  private readonly owned: vscode.Disposable;

  constructor(private readonly blames: DocumentBlames) {
    const draw = () => this.draw();
    this.owned = vscode.Disposable.from(
      this.look,
      blames.onDidChange(draw),
      vscode.window.onDidChangeVisibleTextEditors(draw),
      vscode.window.onDidChangeTextEditorVisibleRanges(draw),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.forgetClosed()),
    );
  }

  has({ uri }: vscode.TextDocument): boolean {
    return this.annotated.has(uri.toString());
  }

  set(uri: vscode.Uri, isAnnotated: boolean): void {
    if (isAnnotated) this.annotated.set(uri.toString(), uri);
    else this.annotated.delete(uri.toString());
    // In a `when` clause, `resourcePath` is the first for a local file and the second for a remote one.
    const paths = [...this.annotated.values()].flatMap(({ fsPath, path }) => [fsPath, path]);
    void vscode.commands.executeCommand("setContext", "backstory.blame.annotated", paths);
    this.draw();
  }

  dispose(): void {
    this.owned.dispose();
  }

  private forgetClosed(): void {
    const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
    const open = new Set(inputs.map((input) => input instanceof vscode.TabInputText && input.uri.toString()));
    for (const [key, uri] of this.annotated) if (!open.has(key)) this.set(uri, false);
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      if (this.has(editor.document)) this.drawIn(editor);
      else if (this.drawn.delete(editor)) editor.setDecorations(this.look, []);
    }
  }

  private drawIn(editor: vscode.TextEditor): void {
    const { document, visibleRanges } = editor;
    const blame = this.blames.peek(document);
    if (!blame) return;
    const pageOf = (line = 0) => Math.floor(line / PAGE);
    const first = Math.max(0, pageOf(visibleRanges[0]?.start.line) - 1) * PAGE;
    const end = Math.min(document.lineCount, (pageOf(visibleRanges.at(-1)?.end.line) + 2) * PAGE);
    const cells = marginCells(blame, first + 1, end, Date.now());
    const drawing = JSON.stringify([document.version, first, cells]);
    if (drawing === this.drawn.get(editor)) return;
    this.drawn.set(editor, drawing);
    editor.setDecorations(
      this.look,
      cells.map((cell, i) => decorationOf(cell, first + i)),
    );
  }
}
