import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import type { SharePreview } from "../../model/team";
import { plural } from "../../report/format";
import { paragraphs } from "../../report/joined";
import { sentOf } from "../../report/team-wording";
import { terminalLine } from "../../report/terminal-text";
import type { App } from "../app";
import { notify } from "../notify";
import { nothingToShare, shareDetail, shareQuestion } from "./share-wording";
import { withRemote } from "./with-remote";

const SCHEME = "backstory-share";
const SHARE = "Share";
const READ = "Read What Leaves";
const EXPIRED = "This preview is no longer valid. Choose Share… on the session again.";
const WIDTH = 100;

async function documentText(preview: SharePreview): Promise<string> {
  const { previewText, leavingText } = await import("../../report/terminal/sharing");
  const { idShortener } = await import("../../report/terminal/short-ids");
  const ids = [...preview.sessions, ...preview.skipped].map(({ id }) => id);
  return paragraphs(
    `Nothing has left yet. To go on, choose "Share This…" at the top right. To give up, close this tab.`,
    previewText(preview, { width: WIDTH, shortId: idShortener(ids, []) }),
    `──── What leaves is exactly the text below ────`,
    leavingText(preview, false),
  );
}

const tabsOf = (uri: vscode.Uri) =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());

/** Asks for the yes. The text can be read first, in a document, and it is that very text which is then sent. */
export class SharePreviews implements vscode.Disposable {
  /** Only the latest is kept, since one can be large, and an older one compares with a remote that may have moved on. */
  private open: { uri: vscode.Uri; preview: SharePreview } | undefined;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) =>
      uri.query === this.open?.uri.query ? documentText(this.open.preview) : EXPIRED,
  });

  constructor(private readonly app: App) {}

  async ask(preview: SharePreview): Promise<void> {
    await this.close();
    if (sentOf(preview).length === 0) {
      notify("info", terminalLine(nothingToShare(preview)));
      return;
    }
    // The first button is the default, and one Enter too many must not send anything.
    const choice = await this.choose(preview, READ, SHARE);
    if (choice === SHARE) await this.send(preview);
    if (choice !== READ) return;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Share Preview", query: randomUUID() });
    this.open = { uri, preview };
    // Not openTextDocument, which refuses a text of 50 MB.
    await vscode.commands.executeCommand("vscode.open", uri, { preview: false });
  }

  /** For the button of the document. */
  async askAgain(uri?: vscode.Uri): Promise<void> {
    const { open } = this;
    if (!open || (uri && uri.query !== open.uri.query)) throw new UserError(EXPIRED);
    if (await this.choose(open.preview, SHARE)) await this.send(open.preview);
  }

  /** What was forgotten or redacted since must not leave in a text that was made before. */
  async close(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    if (open) await vscode.window.tabGroups.close(tabsOf(open.uri));
  }

  dispose(): void {
    this.provider.dispose();
  }

  private choose(preview: SharePreview, ...buttons: string[]) {
    return vscode.window.showWarningMessage(
      shareQuestion(preview),
      { modal: true, detail: shareDetail(preview) },
      ...buttons,
    );
  }

  private async send(preview: SharePreview): Promise<void> {
    const { sessions } = await withRemote(this.app, "Sharing", (service) => service.share(preview));
    await this.close();
    const shared = `Shared ${plural(sessions.length, "session")} to ${terminalLine(preview.remote.name)}.`;
    notify("info", `${shared} Colleagues get it with Fetch Colleagues' Sessions.`);
  }
}
