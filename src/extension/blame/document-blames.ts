import * as vscode from "vscode";
import type { FileBlame } from "../../model/blame";
import { entryOf } from "../../model/collections";
import { isCancellation, UserError } from "../../model/errors";
import type { BlameOptions } from "../../service/questions/blame";
import type { App } from "../app";
import { followChanges, type Shown } from "../follow-changes";
import { fileVersionOf } from "./file-version";
import { LiveBlame } from "./live-blame";

const NOTHING: FileBlame = { path: "", ranges: [], sessions: [] };
const AGES_MOVE_MS = 60_000;

export const isWorkingFile = ({ uri }: vscode.TextDocument): boolean => uri.scheme === "file";

const isVisible = (document: vscode.TextDocument) =>
  vscode.window.visibleTextEditors.some((editor) => editor.document === document);

async function shownBy(blame: LiveBlame, document: vscode.TextDocument): Promise<Shown> {
  await blame.settled();
  const { known } = blame;
  // Marking a hidden document as stale costs nothing until it is looked at, unlike finding out whether it is.
  if (!isVisible(document) || !known || known instanceof Error) return "everything";
  return { files: [known.path], sessions: known.sessions.map(({ id }) => id) };
}

/** The blame of open documents, shared by all that show it. A document is blamed only while something looks at it. */
export class DocumentBlames implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Time to look again. Often nothing has changed, so a listener draws only what differs. */
  readonly onDidChange = this.changed.event;
  private readonly blames = new Map<vscode.TextDocument, LiveBlame>();
  private readonly followers = new Map<vscode.TextDocument, { dispose(): void }>();
  private readonly clock = setInterval(() => this.changed.fire(), AGES_MOVE_MS);
  private readonly owned: vscode.Disposable;

  constructor(private readonly app: App) {
    this.owned = vscode.Disposable.from(
      this.changed,
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.blames.get(document)?.textChanged(contentChanges);
      }),
      vscode.workspace.onDidSaveTextDocument((document) => {
        this.blames.get(document)?.saved();
        this.changed.fire();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => this.drop(document)),
    );
  }

  /**
   * A look-up: undefined while an answer is on its way, and empty for a file that cannot be blamed. While the user types
   * it gives a stand-in, unless only a `settled` answer will do.
   */
  peek(document: vscode.TextDocument, { settled = false } = {}): FileBlame | undefined {
    if (!fileVersionOf(document) || document.isClosed) return NOTHING;
    const blame = this.of(document);
    blame.update();
    if (settled && !blame.isSettled) return undefined;
    return blame.known instanceof Error ? NOTHING : blame.known;
  }

  /** Of the unsaved text if the file is open. Rejects with a UserError if it cannot be blamed. */
  answer(path: string, signal?: AbortSignal): Promise<FileBlame> {
    const { service } = this.app;
    const document = this.documentAt(path);
    // An open document's blame is shared, so no one caller cancels it.
    if (document) return this.answerFor(document);
    return (signal ? service.withSignal(signal) : service).blame(path);
  }

  /** The same for a document, which may show a commit's version of its file. */
  answerFor(document: vscode.TextDocument): Promise<FileBlame> {
    return fileVersionOf(document) ? this.of(document).answer() : Promise.resolve(NOTHING);
  }

  documentAt(path: string): vscode.TextDocument | undefined {
    return vscode.workspace.textDocuments.find((document) => isWorkingFile(document) && document.uri.fsPath === path);
  }

  dispose(): void {
    clearInterval(this.clock);
    for (const document of this.blames.keys()) this.drop(document);
    this.owned.dispose();
  }

  private of(document: vscode.TextDocument): LiveBlame {
    return entryOf(this.blames, document, () => {
      const blame = new LiveBlame(
        (signal, options) => this.ask(document, signal, options),
        () => this.changed.fire(),
      );
      const markStale = () => {
        blame.indexChanged();
        if (isVisible(document)) this.changed.fire();
      };
      this.followers.set(
        document,
        followChanges(this.app, () => shownBy(blame, document), markStale),
      );
      return blame;
    });
  }

  private async ask(document: vscode.TextDocument, signal: AbortSignal, options?: BlameOptions): Promise<FileBlame> {
    const { path = "", revision } = fileVersionOf(document) ?? {};
    try {
      return await this.app.service.withSignal(signal).blame(path, { ...options, revision, text: document.getText() });
    } catch (error) {
      if (!(error instanceof UserError) && !isCancellation(error)) this.app.log.error("Could not blame a file", error);
      throw error;
    }
  }

  private drop(document: vscode.TextDocument): void {
    this.blames.get(document)?.dispose();
    this.blames.delete(document);
    this.followers.get(document)?.dispose();
    this.followers.delete(document);
  }
}
