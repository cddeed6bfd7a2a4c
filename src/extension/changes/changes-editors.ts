import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import { baseName, slashed } from "../../model/paths";
import type { ChangedFile } from "../../model/rebuild/rebuild";
import { dotted } from "../../report/joined";
import { isStillChanged } from "../../report/wording";
import type { App } from "../app";
import type { ChangesTarget } from "../invoke";
import { oneLine } from "../rows/wording";
import { type Comparison, comparisonOf } from "./comparisons";

const SCHEME = "backstory-changes";
const TITLE_LENGTH = 40;

/** All that it takes to make a document's text again, as after a reload. */
interface Address {
  target: ChangesTarget;
  /** Editors keep a document's text, so a session that has gone on needs new documents. */
  asOf: string;
  file: string;
  side: "before" | "after";
}

/**
 * The multi-file editor shows nothing of a document but its name and folder, so one of them bears the caveat. On an
 * excerpt's name it also hides the extension, or a language server would fill the Problems view.
 */
function shownPath({ file, caveat, isExcerpt }: Comparison, side: Address["side"]): string {
  const label = slashed((side === "before" && file.fromLabel) || file.label).replace(/^\/+/, "");
  if (!caveat) return `/${label}`;
  if (isExcerpt) return `/${label} (${caveat})`;
  return `/${`${label.replace(/\/?[^/]*$/, "")} (${caveat})`.trimStart()}/${baseName(label)}`;
}

const lastingFirst = (a: ChangedFile, b: ChangedFile) => Number(isStillChanged(b)) - Number(isStillChanged(a));

/** Shows a session's changes in VS Code's diff editors, as read-only documents. */
export class ChangesEditors implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  private latest?: { key: string; comparisons: Promise<Comparison[]> };

  constructor(private readonly app: App) {}

  async show(row: ChangesTarget | undefined): Promise<void> {
    // VS Code passes no row for a click that comes while a tree is redrawn.
    if (!row) throw new UserError("The list was being updated. Choose Show Changes again.");
    const { sessionId, path, eventId } = row;
    const target = { sessionId, path, eventId };
    const { title, modifiedTime: asOf } = await this.app.service.requireSession(sessionId);
    const comparisons = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Rebuilding files" },
      () => this.load(target, asOf),
    );
    const [first] = comparisons;
    if (!first) {
      const subject = eventId ? "This call" : "This session";
      throw new UserError(
        `${subject} left ${path ? oneLine(baseName(path)) : "every file"} as it was. Choose Open Timeline to see what it tried.`,
      );
    }
    const uriOf = (comparison: Comparison, side: Address["side"]) => {
      const address: Address = { target, asOf, file: comparison.file.path, side };
      return vscode.Uri.from({ scheme: SCHEME, path: shownPath(comparison, side), query: JSON.stringify(address) });
    };
    const about = oneLine(title, TITLE_LENGTH);

    if (comparisons.length === 1 && (path ?? eventId)) {
      const name = `${oneLine(baseName(first.file.label))} (${dotted(eventId && "one edit", first.caveat, about)})`;
      await vscode.commands.executeCommand("vscode.diff", uriOf(first, "before"), uriOf(first, "after"), name);
    } else {
      const resources = comparisons.map((one) => [
        uriOf(one, "after"),
        ...(["before", "after"] as const).map((side) => (one[side] === null ? undefined : uriOf(one, side))),
      ]);
      const name = path ? oneLine(baseName(path)) : eventId ? "One edit" : "Changes";
      await vscode.commands.executeCommand("vscode.changes", `${name}: ${about}`, resources);
    }
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { target, asOf, file, side } = JSON.parse(uri.query) as Address;
    const comparison = (await this.load(target, asOf)).find((one) => one.file.path === file);
    if (!comparison)
      throw new UserError("The session's transcript no longer has this change. Choose Show Changes again.");
    return comparison[side] ?? "";
  }

  dispose(): void {
    this.registration.dispose();
  }

  /** An editor asks for each of its documents by itself, so the last answer is kept. */
  private load({ sessionId, ...scope }: ChangesTarget, asOf: string): Promise<Comparison[]> {
    const key = JSON.stringify([sessionId, scope.path, scope.eventId, asOf]);
    if (this.latest?.key !== key) {
      const comparisons = this.app.service
        .changes(sessionId, scope)
        .then((files) => files.toSorted(lastingFirst).map(comparisonOf));
      comparisons.catch(() => (this.latest = undefined));
      this.latest = { key, comparisons };
    }
    return this.latest.comparisons;
  }
}
