import * as vscode from "vscode";
import { hasAnswers } from "../../model/blame";
import { paragraphs } from "../../report/joined";
import type { LinesTarget } from "../invoke";
import { withoutIcons } from "../rows/wording";
import { onDidChangeSettings, setting } from "../settings";
import { linkedMarkdown } from "./blame-hover";
import { answerAt, type AnsweredLine, hoverText, lineNote, warningsText } from "./blame-text";
import type { DocumentBlames } from "./document-blames";

const PROMPT_LENGTH = { statusBar: 30, note: 70 };
/** Left of the editor's own items, which then stay put when this one changes its width. */
const PRIORITY = 200;

/** Who wrote the line with the cursor: in the status bar, and in a note at its end. */
export class CurrentLine implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("blame", vscode.StatusBarAlignment.Right, PRIORITY);
  private readonly look = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editorCodeLens.foreground"), margin: "0 0 0 3em" },
  });
  private readonly owned: vscode.Disposable;
  private editor: vscode.TextEditor | undefined;
  private drawn = { status: "", note: "" };

  constructor(private readonly blames: DocumentBlames) {
    this.item.name = "Backstory Blame";
    this.item.command = "backstory.blameLine";
    const draw = () => this.draw();
    this.owned = vscode.Disposable.from(
      this.item,
      this.look,
      blames.onDidChange(draw),
      vscode.window.onDidChangeActiveTextEditor(draw),
      vscode.window.onDidChangeTextEditorSelection(draw),
      onDidChangeSettings(["backstory.blame.statusBar", "backstory.blame.lineNote"], draw),
    );
    draw();
  }

  dispose(): void {
    this.owned.dispose();
  }

  private draw(): void {
    const showsStatus = setting("backstory.blame.statusBar");
    const showsNote = setting("backstory.blame.lineNote");
    const editor = showsStatus || showsNote ? vscode.window.activeTextEditor : undefined;
    const blame = editor && this.blames.peek(editor.document);
    if (editor === this.editor && !blame) return;
    if (editor !== this.editor) this.drawNote(undefined);
    this.editor = editor;
    const blamed = blame && answerAt(blame, editor.selection.active.line + 1);
    const warnings = blame ? warningsText(blame) : "";
    const target = { uri: editor?.document.uri.toString() ?? "", line: (editor?.selection.active.line ?? 0) + 1 };
    this.drawStatus(
      showsStatus && ((blame !== undefined && hasAnswers(blame)) || warnings !== ""),
      blamed,
      target,
      warnings,
    );
    this.drawNote(showsNote ? blamed : undefined);
  }

  /** In a file that sessions wrote it stays on show, so that it does not blink as the cursor passes other lines. */
  private drawStatus(isShown: boolean, blamed: AnsweredLine | undefined, target: LinesTarget, warnings: string): void {
    const now = Date.now();
    const text = blamed ? lineNote(blamed, now, PROMPT_LENGTH.statusBar) : warnings ? "Session unknown" : "No session";
    const tooltip = blamed
      ? paragraphs(hoverText(blamed, target, now), warnings)
      : warnings || "No session that Backstory has read wrote this line.";
    const status = isShown ? text + tooltip : "";
    if (status === this.drawn.status) return;
    this.drawn.status = status;
    if (!isShown) {
      this.item.hide();
      return;
    }
    this.item.text = `$(comment-discussion) ${withoutIcons(text)}`;
    this.item.tooltip = linkedMarkdown(tooltip);
    this.item.accessibilityInformation = {
      label: blamed && "claim" in blamed ? text : `Line written by: ${text}`,
      role: "button",
    };
    this.item.show();
  }

  private drawNote(blamed: AnsweredLine | undefined): void {
    const { editor } = this;
    if (!editor) return;
    const { document, selection } = editor;
    const contentText = blamed && lineNote(blamed, Date.now(), PROMPT_LENGTH.note);
    const note = contentText ? JSON.stringify([document.version, selection.active.line, contentText]) : "";
    if (note === this.drawn.note) return;
    this.drawn.note = note;
    if (!contentText) {
      editor.setDecorations(this.look, []);
      return;
    }
    const { end } = document.lineAt(Math.min(selection.active.line, document.lineCount - 1)).range;
    editor.setDecorations(this.look, [
      { range: new vscode.Range(end, end), renderOptions: { after: { contentText } } },
    ]);
  }
}
