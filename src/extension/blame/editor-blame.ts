import * as vscode from "vscode";
import { type FileBlame, hasAnswers } from "../../model/blame";
import { UserError } from "../../model/errors";
import { activeFile } from "../file-tabs";
import type { App } from "../app";
import { invoke } from "../invoke";
import { notify } from "../notify";
import { agentMark } from "../rows/agent-mark";
import { BlameHover } from "./blame-hover";
import { answerAt } from "./blame-text";
import { CurrentLine } from "./current-line";
import type { DocumentBlames } from "./document-blames";
import { FileAnnotations } from "./file-annotations";
import { fileVersionOf } from "./file-version";
import { selectionAuthors } from "./selection-authors";

/** A button in an editor's title hands over its file, which need not be the active one. */
function editorOf(uri: unknown): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  if (!(uri instanceof vscode.Uri)) return activeTextEditor;
  return [activeTextEditor, ...visibleTextEditors].find((one) => one?.document.uri.toString() === uri.toString());
}

/** Blame in text editors, and its commands. Only these say why a file has no answer. */
export class EditorBlame implements vscode.Disposable {
  private readonly annotations: FileAnnotations;
  private readonly hover: BlameHover;
  private readonly owned: vscode.Disposable;

  constructor(
    private readonly app: App,
    private readonly blames: DocumentBlames,
  ) {
    this.annotations = new FileAnnotations(blames);
    this.hover = new BlameHover(app, blames, this.annotations);
    this.owned = vscode.Disposable.from(this.annotations, this.hover, new CurrentLine(blames));
  }

  async showLine(): Promise<void> {
    const { editor, blame } = await this.ask();
    if (answerAt(blame, editor.selection.active.line + 1)) await this.hover.summon(editor);
    else this.sayNoneWrote("this line", blame);
  }

  async annotate(uri?: vscode.Uri): Promise<void> {
    // The whole answer may wait seconds for git. What is known is drawn at once, and the rest follows.
    const document = editorOf(uri)?.document;
    const known = document && this.blames.peek(document);
    if (known && hasAnswers(known)) {
      this.setAnnotated(document.uri, true);
      return;
    }
    const { editor, blame } = await this.ask(uri);
    if (hasAnswers(blame)) this.setAnnotated(editor.document.uri, true);
    else this.sayNoneWrote("any line of this file", blame);
  }

  clearAnnotations(uri?: vscode.Uri): void {
    const editor = editorOf(uri);
    if (editor) this.setAnnotated(editor.document.uri, false);
  }

  async pickFromSelection(): Promise<void> {
    const { editor, blame } = await this.ask();
    const { items, summary, isClaimed } = selectionAuthors(blame, editor.selections, Date.now());
    // There is no edit to open, but the story tells what the notes and trailers say.
    if (items.length === 0 && isClaimed) {
      await invoke("backstory.explainLines");
      return;
    }
    if (items.length === 0) {
      this.sayNoneWrote("these lines", blame);
      return;
    }
    const picked = await vscode.window.showQuickPick(
      items.map((item) => ({ ...item, iconPath: vscode.Uri.parse(agentMark(item.range.agent)) })),
      { title: summary, placeHolder: "Open a session at its edit", matchOnDescription: true, matchOnDetail: true },
    );
    if (!picked) return;
    const { sessionId, eventId } = picked.range;
    await invoke("backstory.openSession", { sessionId, eventId });
  }

  dispose(): void {
    this.owned.dispose();
  }

  /** Both sides of a diff are annotated together, so that their lines stay comparable. */
  private setAnnotated(uri: vscode.Uri, isAnnotated: boolean): void {
    const diff = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    const sides = diff instanceof vscode.TabInputTextDiff ? [diff.original, diff.modified] : [];
    const isInDiff = sides.some((side) => side.toString() === uri.toString());
    for (const one of isInDiff ? sides : [uri]) this.annotations.set(one, isAnnotated);
  }

  private async ask(uri?: vscode.Uri): Promise<{ editor: vscode.TextEditor; blame: FileBlame }> {
    const editor = editorOf(uri);
    if (editor && fileVersionOf(editor.document)) {
      return { editor, blame: await this.withAdvice(this.blames.answerFor(editor.document)) };
    }
    // A binary or huge file has a tab but no text editor. The service names the reason.
    const path = activeFile();
    if (path) await this.withAdvice(this.blames.answer(path));
    throw new UserError("Open a file in a text editor to see which sessions wrote its lines.");
  }

  private withAdvice(answer: Promise<FileBlame>): Promise<FileBlame> {
    return answer.catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(`${error.message} File History lists the sessions that touched it.`);
    });
  }

  private sayNoneWrote(what: string, { warnings }: FileBlame): void {
    if (warnings) {
      notify("info", `Backstory cannot tell who wrote ${what}. ${warnings.join(" ")}`);
      return;
    }
    const why =
      this.app.indexState.kind === "reading"
        ? "Transcripts are still being read, so ask again in a moment."
        : "A person, a script or a formatter may have.";
    notify("info", `No session that Backstory has read wrote ${what}. ${why}`, {
      "Sessions That Touched This File": () => invoke("backstory.sessionsByFile"),
    });
  }
}
