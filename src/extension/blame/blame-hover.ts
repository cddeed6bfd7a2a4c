import * as vscode from "vscode";
import type { BlameRange } from "../../model/blame";
import { splitLines } from "../../model/changes";
import { inContext } from "../../model/why/excerpt";
import { Sections } from "../../model/why/sections";
import { paragraphs } from "../../report/joined";
import type { App } from "../app";
import { setting } from "../settings";
import { answerAt, hoverText, LINKED_COMMANDS, warningsText } from "./blame-text";
import type { DocumentBlames } from "./document-blames";
import type { FileAnnotations } from "./file-annotations";

/** How long after "Who Wrote This Line?" the editor may take to ask for the hover. */
const SUMMONS_MS = 2000;

export function linkedMarkdown(text: string): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString(text);
  markdown.isTrusted = { enabledCommands: LINKED_COMMANDS };
  return markdown;
}

/** A line's story. It shows on Backstory's own annotations, and on code only where no other hover has anything to say. */
export class BlameHover implements vscode.HoverProvider, vscode.Disposable {
  // The least specific selector ranks below a language's own hovers.
  private readonly registration = vscode.languages.registerHoverProvider("*", this);
  private readonly consulting = new Set<string>();
  private summons: { document: vscode.TextDocument; line: number; until: number } | undefined;

  constructor(
    private readonly app: App,
    private readonly blames: DocumentBlames,
    private readonly annotations: FileAnnotations,
  ) {}

  /** Shows it at the cursor, whatever the settings say. */
  async summon(editor: vscode.TextEditor): Promise<void> {
    const { document, selection, viewColumn } = editor;
    // Showing one side of a diff would open it in a tab of its own.
    const isInDiff = vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTextDiff;
    if (!isInDiff) await vscode.window.showTextDocument(document, viewColumn);
    editor.revealRange(new vscode.Range(selection.active, selection.active));
    this.summons = { document, line: selection.active.line, until: Date.now() + SUMMONS_MS };
    await vscode.commands.executeCommand("editor.action.showHover", { focus: "autoFocusImmediately" });
  }

  async provideHover(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.Hover | undefined> {
    const positionKey = JSON.stringify([document.uri.toString(), position.line, position.character]);
    if (this.consulting.has(positionKey)) return undefined;
    const isAskedFor = this.isAskedFor(document, position);
    if (!isAskedFor && !this.isOffered(document, position)) return undefined;
    const blame = this.blames.peek(document) ?? (await this.blames.answerFor(document).catch(() => undefined));
    const blamed = blame && answerAt(blame, position.line + 1);
    if (!blamed) return undefined;
    if (!isAskedFor && (await this.isTaken(document, position, positionKey))) return undefined;
    const story = "range" in blamed ? await this.storyOf(blamed.range, document, position.line) : undefined;
    const target = { uri: document.uri.toString(), line: position.line + 1 };
    const text = paragraphs(hoverText(blamed, target, Date.now(), story), warningsText(blame));
    return new vscode.Hover(linkedMarkdown(text), new vscode.Range(position, position));
  }

  dispose(): void {
    this.registration.dispose();
  }

  /** `line` counts from 0. */
  private storyOf(range: BlameRange, document: vscode.TextDocument, line: number) {
    const lines = splitLines(document.getText());
    const focus = new Sections(document.uri.path, lines).focusAt(range, line + 1);
    return this.app.service.editStory(range, focus, inContext(lines, line)).catch((error: unknown) => {
      this.app.log.error("Could not read an edit from its transcript", error);
      return undefined;
    });
  }

  /** The editor reports a pointer on an annotation as one at that end of the line. */
  private isAskedFor(document: vscode.TextDocument, position: vscode.Position): boolean {
    const { summons } = this;
    this.summons = undefined;
    if (summons?.document === document && summons.line === position.line && Date.now() < summons.until) return true;
    if (setting("backstory.blame.hover") === "off") return false;
    if (position.character === 0 && this.annotations.has(document)) return true;
    const isOnNote = hasCursor(document, position) && position.isEqual(document.lineAt(position).range.end);
    return isOnNote && setting("backstory.blame.lineNote");
  }

  private isOffered(document: vscode.TextDocument, position: vscode.Position): boolean {
    const hover = setting("backstory.blame.hover");
    return hover === "everyLine" || (hover === "currentLine" && hasCursor(document, position));
  }

  private async isTaken(
    { uri }: vscode.TextDocument,
    position: vscode.Position,
    positionKey: string,
  ): Promise<boolean> {
    if (vscode.languages.getDiagnostics(uri).some(({ range }) => range.contains(position))) return true;
    // The command asks this provider too.
    this.consulting.add(positionKey);
    try {
      const others = await vscode.commands.executeCommand<vscode.Hover[]>("vscode.executeHoverProvider", uri, position);
      return others.length > 0;
    } finally {
      this.consulting.delete(positionKey);
    }
  }
}

function hasCursor(document: vscode.TextDocument, { line }: vscode.Position): boolean {
  const editor = vscode.window.activeTextEditor;
  return editor?.document === document && editor.selection.active.line === line;
}
