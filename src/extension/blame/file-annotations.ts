import * as vscode from "vscode";
import type { DocumentBlames } from "./document-blames";
import { depthOf, type MarginCell, marginCells, withoutAge } from "./margin";

/** Lines are drawn in pages of this many around those on show, so a long file costs no more than a short one. */
const PAGE = 200;
/** The API has no fields for these, and passes on whatever follows a value. */
const BOX = "none; overflow: hidden; text-overflow: ellipsis; white-space: pre; vertical-align: top; padding: 0 1ch";

const color = (id: string) => new vscode.ThemeColor(id);

/** A line's cell, as far as it is the same in both layouts. */
const edgeOf = (age: number | undefined): vscode.ThemableDecorationAttachmentRenderOptions => ({
  contentText: " ",
  border: "solid; border-width: 0 4px 0 0",
  borderColor: age === undefined ? "transparent" : color(`backstory.blame.age${age}`),
});

/** A side of a diff is half as wide as an editor, and the whole margin would leave no room for its code. */
function inMargin({ text, age, isHead }: MarginCell, line: number, isInDiff: boolean): vscode.DecorationOptions {
  const before = {
    ...edgeOf(age),
    width: isInDiff ? "14ch" : "36ch",
    contentText: (isInDiff ? withoutAge(text) : text) || " ",
    color: color(isHead ? "editor.foreground" : "descriptionForeground"),
    backgroundColor: age === undefined ? undefined : color("backstory.blame.marginBackground"),
  };
  return { range: new vscode.Range(line, 0, line, 0), renderOptions: { before } };
}

function asEdge({ age }: MarginCell, line: number): vscode.DecorationOptions {
  return { range: new vscode.Range(line, 0, line, 0), renderOptions: { before: edgeOf(age) } };
}

function atLineEnd({ text }: MarginCell, { range }: vscode.TextLine): vscode.DecorationOptions {
  const after = { contentText: text.replace(/ {2,}/, " ") };
  return { range: new vscode.Range(range.end, range.end), renderOptions: { after } };
}

/** The API does not tell that Toggle Word Wrap is on, but a view that begins or ends within a line does. */
function showsWrapping({ document, visibleRanges }: vscode.TextEditor): boolean {
  const endsWithinLine = ({ line, character }: vscode.Position) =>
    line < document.lineCount && character < document.lineAt(line).text.length;
  return visibleRanges.some(({ start, end }) => start.character > 0 || endsWithinLine(end));
}

/** The first line in view, from 0, that sticky scroll does not cover. The API does not tell, so it errs downward. */
function topLine({ document, visibleRanges }: vscode.TextEditor): number {
  const { line = 0, character = 0 } = visibleRanges[0]?.start ?? {};
  const top = character > 0 ? line + 1 : line;
  const sticky = vscode.workspace.getConfiguration("editor.stickyScroll", document);
  if (top === 0 || !sticky.get("enabled")) return top;
  const most = sticky.get("maxLineCount", 5);
  // Headings enclose their text without indenting it.
  if (document.languageId === "markdown") return top + most;
  const textAt = (at: number) => (at < document.lineCount ? document.lineAt(at).text : "");
  let covered = 0;
  while (covered < most && covered < depthOf(textAt, top + covered)) covered++;
  return top + covered;
}

function documentsIn(input: unknown): vscode.Uri[] {
  if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
  return input instanceof vscode.TabInputText ? [input.uri] : [];
}

const showsInDiff = ({ uri }: vscode.TextDocument) =>
  vscode.window.tabGroups.all
    .flatMap(({ activeTab }) =>
      activeTab?.input instanceof vscode.TabInputTextDiff ? documentsIn(activeTab.input) : [],
    )
    .some((side) => side.toString() === uri.toString());

/** The margin that names the session of every line, in the documents for which it was switched on. */
export class FileAnnotations implements vscode.Disposable {
  private readonly margin = vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.OpenClosed,
    before: { height: "100%", margin: "0 1.5ch 0 0", fontStyle: "normal", textDecoration: BOX },
  });
  /** The editor wraps lines as if there were no margin. Where it wraps, an edge and labels stand in for one. */
  private readonly edge = vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.OpenClosed,
    before: { width: "0", height: "100%", margin: "0 3px 0 0", textDecoration: "none; vertical-align: top" },
  });
  private readonly labels = vscode.window.createTextEditorDecorationType({
    after: {
      margin: "0 0 0 2ch",
      fontStyle: "normal",
      color: color("descriptionForeground"),
      backgroundColor: color("backstory.blame.marginBackground"),
      textDecoration: `${BOX}; position: absolute; max-width: 44ch`,
    },
  });
  private readonly seenWrapping = new WeakSet<vscode.TextEditor>();
  /** By URI, since a change of language closes a document and opens it again. */
  private readonly annotated = new Map<string, vscode.Uri>();
  private readonly drawn = new WeakMap<vscode.TextEditor, string>();
  private readonly owned: vscode.Disposable;

  constructor(private readonly blames: DocumentBlames) {
    const draw = () => this.draw();
    this.owned = vscode.Disposable.from(
      this.margin,
      this.edge,
      this.labels,
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("editor") && draw()),
      blames.onDidChange(draw),
      vscode.window.onDidChangeVisibleTextEditors(draw),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
        if (showsWrapping(textEditor)) this.seenWrapping.add(textEditor);
        draw();
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.length > 0) this.forgetClosed();
        draw();
      }),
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
    const open = new Set(inputs.flatMap(documentsIn).map((uri) => uri.toString()));
    for (const [key, uri] of this.annotated) if (!open.has(key)) this.set(uri, false);
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      if (this.has(editor.document)) this.drawIn(editor);
      else if (this.drawn.delete(editor)) this.clear(editor);
    }
  }

  private clear(editor: vscode.TextEditor): void {
    this.seenWrapping.delete(editor);
    for (const look of [this.margin, this.edge, this.labels]) editor.setDecorations(look, []);
  }

  private wraps(editor: vscode.TextEditor): boolean {
    if (vscode.workspace.getConfiguration("editor", editor.document).get("wordWrap") !== "off") return true;
    return this.seenWrapping.has(editor);
  }

  private drawIn(editor: vscode.TextEditor): void {
    const { document, visibleRanges } = editor;
    const blame = this.blames.peek(document);
    if (!blame) return;
    const pageOf = (line = 0) => Math.floor(line / PAGE);
    const first = Math.max(0, pageOf(visibleRanges[0]?.start.line) - 1) * PAGE;
    const end = Math.min(document.lineCount, (pageOf(visibleRanges.at(-1)?.end.line) + 2) * PAGE);
    const cells = marginCells(blame, first + 1, end, Date.now(), topLine(editor) + 1);
    const wraps = this.wraps(editor);
    const isInDiff = showsInDiff(document);
    const drawing = JSON.stringify([document.version, first, wraps, isInDiff, cells]);
    if (drawing === this.drawn.get(editor)) return;
    this.drawn.set(editor, drawing);
    const labels = cells.flatMap((cell, i) => (cell.isHead ? atLineEnd(cell, document.lineAt(first + i)) : []));
    editor.setDecorations(this.margin, wraps ? [] : cells.map((cell, i) => inMargin(cell, first + i, isInDiff)));
    editor.setDecorations(this.edge, wraps ? cells.map((cell, i) => asEdge(cell, first + i)) : []);
    editor.setDecorations(this.labels, wraps ? labels : []);
  }
}
