import * as vscode from "vscode";
import type { FileBlame } from "../../model/blame";
import { entryOf } from "../../model/collections";
import { UserError } from "../../model/errors";
import type { App } from "../app";
import { LiveBlame } from "./live-blame";

const NOTHING: FileBlame = { path: "", ranges: [], sessions: [] };
const AGES_MOVE_MS = 60_000;

export const isBlamable = ({ uri }: vscode.TextDocument): boolean => uri.scheme === "file";

/** The blame of open documents, shared by all that show it. A document is blamed only while something looks at it. */
export class DocumentBlames implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Time to look again. Often nothing has changed, so a listener draws only what differs. */
  readonly onDidChange = this.changed.event;
  private readonly blames = new Map<vscode.TextDocument, LiveBlame>();
  private readonly clock = setInterval(() => this.changed.fire(), AGES_MOVE_MS);
  private readonly owned: vscode.Disposable;

  constructor(private readonly app: App) {
    this.owned = vscode.Disposable.from(
      this.changed,
      app.onDidChange(() => {
        for (const blame of this.blames.values()) blame.indexChanged();
        this.changed.fire();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.blames.get(document)?.textChanged(contentChanges);
      }),
      vscode.workspace.onDidSaveTextDocument((document) => {
        this.blames.get(document)?.saved();
        this.changed.fire();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        this.blames.get(document)?.dispose();
        this.blames.delete(document);
      }),
    );
  }

  /**
   * A look-up: undefined while an answer is on its way, and empty for a file that cannot be blamed. While the user types
   * it gives a stand-in, unless only a `settled` answer will do.
   */
  peek(document: vscode.TextDocument, { settled = false } = {}): FileBlame | undefined {
    if (!isBlamable(document) || document.isClosed) return NOTHING;
    const blame = this.of(document);
    blame.update();
    if (settled && !blame.isSettled) return undefined;
    return blame.known instanceof Error ? NOTHING : blame.known;
  }

  /** Of the unsaved text if the file is open. Rejects with a UserError if it cannot be blamed. */
  answer(path: string): Promise<FileBlame> {
    const document = this.documentAt(path);
    return document ? this.of(document).answer() : this.app.service.blame(path);
  }

  documentAt(path: string): vscode.TextDocument | undefined {
    return vscode.workspace.textDocuments.find((document) => isBlamable(document) && document.uri.fsPath === path);
  }

  dispose(): void {
    clearInterval(this.clock);
    for (const blame of this.blames.values()) blame.dispose();
    this.owned.dispose();
  }

  private of(document: vscode.TextDocument): LiveBlame {
    const ask = () =>
      this.app.service.blame(document.uri.fsPath, { text: document.getText() }).catch((error: unknown) => {
        if (!(error instanceof UserError)) this.app.log.error("Could not blame a file", error);
        throw error;
      });
    return entryOf(this.blames, document, () => new LiveBlame(ask, () => this.changed.fire()));
  }
}
